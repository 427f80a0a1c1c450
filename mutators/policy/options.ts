// The options of `policy`, as a MutatingAdmissionPolicy spells them, and what each of their expressions must be.
import * as z from 'zod';
import type { BareExpressions } from '../../src/engine/template.ts';
import { valueAt, type Path } from '../../src/kube/json.ts';
import { crossFieldCheck } from '../../src/kube/schemas.ts';
import { quote, suggest } from '../../src/kube/text.ts';
import { chosenResourceOptions, NOT_EMPTY } from '../shared/chosen-resources.ts';

const expression = z.string().describe('CEL, without `${{ }}`.');

const FIELD_OF_TYPE = { ApplyConfiguration: 'applyConfiguration', JSONPatch: 'jsonPatch' } as const;

const mutation = z
  .strictObject({
    patchType: z.enum(['ApplyConfiguration', 'JSONPatch']).describe('Which of the two other fields it has.'),
    applyConfiguration: z.strictObject({ expression }).optional().describe('Gives an `Object{…}` to merge.'),
    jsonPatch: z.strictObject({ expression }).optional().describe('Gives a list of `JSONPatch{…}`.'),
  })
  .check(
    crossFieldCheck((fields, report) => {
      for (const [patchType, field] of Object.entries(FIELD_OF_TYPE)) {
        if (patchType === fields.patchType && !fields[field])
          report([], `has patchType ${patchType}; give it ${field}`);
        if (patchType !== fields.patchType && fields[field]) report([field], `needs patchType ${patchType}`);
      }
    }),
  );

const variable = z.strictObject({
  name: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, { error: 'cannot follow "variables." in an expression; write it like podSpec' })
    .describe('Later expressions read it as `variables.NAME`.'),
  expression,
});

export const optionsSchema = z
  .strictObject({
    ...chosenResourceOptions,
    ephemeralContainers: z
      .boolean()
      .default(false)
      .describe('Also acts on the containers that `kubectl debug` adds to a pod.'),
    dialect: z
      .enum(['kubernetes', 'kyverno'])
      .default('kubernetes')
      .describe('Whose semantics hold where a MutatingAdmissionPolicy and a MutatingPolicy differ.'),
    useServerSideApply: z
      .boolean()
      .default(false)
      .describe('Lets an ApplyConfiguration replace an atomic list, map or struct.'),
    params: z
      .strictObject({
        expression: expression.describe('Gives an object or a list of them, as `reads.?settings` does.'),
        parameterNotFoundAction: z
          .enum(['Allow', 'Deny'])
          .default('Deny')
          .describe('Without any object, the step does nothing, or fails.'),
      })
      .optional()
      .describe('The policy runs once for each of these objects, with it as the variable `params`.'),
    failurePolicy: z
      .enum(['Fail', 'Ignore'])
      .default('Fail')
      .describe('Whether a mutation that fails is the failure of the step, or leaves the others to apply.'),
    reinvocationPolicy: z
      .enum(['IfNeeded', 'Never'])
      .default('IfNeeded')
      .describe("With `Never`, it runs once for a request, and does not see other webhooks' containers and volumes."),
    matchConditions: z
      .array(z.strictObject({ name: z.string().describe('For messages.'), expression }))
      .default([])
      .describe('The mutations run only if all of these are true.'),
    variables: z.array(variable).default([]).describe('Named expressions, each evaluated when it is first read.'),
    mutations: z
      .array(mutation)
      .min(1, NOT_EMPTY)
      .describe('Run in this order. Each sees the result of the one before.'),
  })
  .check(
    crossFieldCheck(({ variables }, report) => {
      for (const [index, { name }] of variables.entries()) {
        if (variables.findIndex((other) => other.name === name) < index)
          report(['variables', index, 'name'], `another variable is called ${quote(name)} too; give each its own name`);
      }
    }),
  );

export type Options = z.output<typeof optionsSchema>;

export function pathOfMutation({ patchType }: Options['mutations'][number], index: number): Path {
  return ['mutations', index, FIELD_OF_TYPE[patchType], 'expression'];
}

/** The types that an expression may have besides `dyn`, by its option or its mutation's field. The first is named. */
const RESULT_TYPES = new Map<unknown, readonly string[]>([
  ['matchConditions', ['bool']],
  ['applyConfiguration', ['Object']],
  ['jsonPatch', ['list<JSONPatch>', 'list<dyn>']],
]);

export const bareExpressions: BareExpressions = {
  isAt: (path) => path.at(-1) === 'expression',
  problemOf({ type, reads }, [option, index, field], written) {
    const types = RESULT_TYPES.get(option === 'mutations' ? field : option);
    if (types && type !== 'dyn' && !types.includes(type)) return `its type is ${type}, not ${types[0]}`;
    const names = [valueAt(written, ['variables']) ?? []].flat().map((one) => String(valueAt(one, ['name'])));
    const known = option === 'variables' ? names.slice(0, Number(index)) : names;
    const [, name] = reads.find(([root, key]) => root === 'variables' && key && !known.includes(String(key))) ?? [];
    if (typeof name !== 'string') return undefined;
    if (names.includes(name)) return `a variable can read only those before it, and ${name} is not one`;
    return `there is no variable called ${quote(name)}; ${known.length > 0 ? suggest(name, known) : 'add it to variables'}`;
  },
};
