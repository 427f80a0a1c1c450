import * as z from 'zod';
import { claimCreation, type Handle } from '../src/engine/handles.ts';
import { defineMutator, type Context } from '../src/engine/mutator.ts';
import { BETA_CLASS_ANNOTATION } from '../src/kube/annotations.ts';
import { suppliedByAdmission } from '../src/kube/authorship.ts';
import { isFromController } from '../src/kube/controllers.ts';
import { matchesAnyGlob } from '../src/kube/glob.ts';
import { own, valueAt } from '../src/kube/json.ts';
import { isDnsSubdomain } from '../src/kube/names.ts';
import type { Claim } from '../src/kube/objects.ts';
import { crossFieldCheck, namespaceGlob, textThatIs } from '../src/kube/schemas.ts';
import { listSome, quote } from '../src/kube/text.ts';
import { isFieldFromAdmission } from './shared/authorship.ts';
import { entryForNamespace } from './shared/by-namespace.ts';
import { betaClassOf, classForClaim, sourceReads } from './shared/data-source.ts';

const NAMESPACE_ANNOTATION = 'patchbay.k8s/default-storage-class';

const CLASS_RULE = 'use lower-case letters, digits, "-" or "."';
const className = textThatIs(`a class name: ${CLASS_RULE}`, (name) => name === '' || isDnsSubdomain(name));
const classGlob = textThatIs(`a class name or glob: ${CLASS_RULE}`, (glob) =>
  isDnsSubdomain(glob.replaceAll('*', 'x')),
);

function isAllowed(name: string, allowed: readonly string[] | undefined): boolean {
  return name === '' || !allowed || matchesAnyGlob(allowed, name);
}

const options = z
  .strictObject({
    default: className.optional().describe('The class for a claim that names none.'),
    byNamespace: z
      .record(namespaceGlob, className)
      .optional()
      .describe('The class by namespace name or glob. It wins over `default`; `""` leaves the choice to the cluster.'),
    namespaceAnnotation: z
      .boolean()
      .default(true)
      .describe(`Whether the namespace's annotation \`${NAMESPACE_ANNOTATION}\` wins over both.`),
    dataSources: z
      .enum(['replace', 'keep'])
      .default('replace')
      .describe('Whether a clone or a restored claim whose source is not found gets the class too, or keeps its own.'),
    allowed: z.array(classGlob).optional().describe('The classes that claims may use, as names or globs.'),
  })
  .check(
    crossFieldCheck((settings, report) => {
      const { allowed } = settings;
      // An entry that is no glob has been reported already.
      if (!allowed?.every((glob) => classGlob.safeParse(glob).success)) return;
      const check = (name: string, ...path: string[]): void => {
        if (isAllowed(name, allowed)) return;
        report(path, `${quote(name)} is not in allowed [${listSome(allowed, allowed.length)}]; add it there`);
      };
      check(settings.default ?? '', 'default');
      for (const [namespace, name] of Object.entries(settings.byNamespace ?? {})) check(name, 'byNamespace', namespace);
    }),
  );

function classFor(settings: z.infer<typeof options>, context: Context<Claim>): string | undefined {
  const annotated = settings.namespaceAnnotation
    ? own(context.namespace.metadata.annotations, NAMESPACE_ANNOTATION)?.trim()
    : undefined;
  if (annotated && !isDnsSubdomain(annotated)) {
    context.deny(
      `the annotation ${NAMESPACE_ANNOTATION} of namespace ${quote(context.namespaceName)} is not a class name; ` +
        'have it corrected, or set spec.storageClassName',
    );
  }
  return annotated ?? entryForNamespace(settings.byNamespace, context.namespaceName) ?? settings.default;
}

/** Whether the client named no class. It reads the request and not the draft, so that of two steps the later wins. */
function isLeftToDefault({ request, oldObject }: Context<Claim>): boolean {
  const sent = request.object as Claim;
  const named = sent.spec?.storageClassName != null;
  if (!oldObject) return !named || suppliedByAdmission(sent, ['spec', 'storageClassName']);
  // The controller gives waiting claims the cluster's default once there is one.
  return named && oldObject.spec.storageClassName == null && isFromController(request, ['persistent-volume-binder']);
}

const claimUpdate: Handle<Claim> = { ...claimCreation, operations: ['UPDATE'] };
const restricting = { phase: 'validate', onlyIf: [{ anyOf: ['allowed'] }] } as const;
const GIVES_CLASS = [{ anyOf: ['default', 'byNamespace'] }, { anyOf: ['namespaceAnnotation'], orUnset: true }];
const GAINS_CLASS = '!has(oldObject.spec.storageClassName) && has(object.spec.storageClassName)';
const CHANGES_CLASS = ['spec.?storageClassName', `metadata.?annotations[?'${BETA_CLASS_ANNOTATION}']`]
  .map((field) => `object.${field}.orValue('') != oldObject.${field}.orValue('')`)
  .join(' || ');

export default defineMutator({
  name: 'storage-class',
  handles: [
    { ...claimCreation, phase: 'mutate' },
    { ...claimUpdate, phase: 'mutate', callIf: GAINS_CLASS },
    { ...claimCreation, ...restricting },
    { ...claimUpdate, ...restricting, callIf: CHANGES_CLASS },
  ],
  needs: ['namespace'],
  reads: GIVES_CLASS.flatMap((test) => sourceReads.map((read) => ({ ...read, onlyIf: [test] }))),
  options,

  mutate(claim, settings, context) {
    if (!claim.spec || !isLeftToDefault(context) || betaClassOf(claim) !== undefined) return;
    if (claim.spec.volumeName || claim.spec.selector) {
      context.skip('the claim is for an existing volume, and would not bind to it with another class');
    }
    const wanted = classFor(settings, context);
    if (!wanted) return;
    const present = claim.spec.storageClassName;
    const keep = settings.dataSources === 'keep';
    const allows = (name: string): boolean => isAllowed(name, settings.allowed);
    const name = classForClaim(claim, { present, wanted, keep, isAllowed: allows }, context);
    if (name !== present) claim.spec.storageClassName = name;
  },

  validate(claim, { allowed }, context) {
    const { oldObject } = context;
    const inUse = betaClassOf(oldObject) ?? oldObject?.spec.storageClassName;
    const problemsAt = (field: string, path: string[]): string[] => {
      const name = valueAt(claim, path) as string | undefined;
      if (!name || name === valueAt(oldObject, path) || name === inUse || isAllowed(name, allowed)) return [];
      const remedy = allowed?.length ? `set it to one of ${listSome(allowed, 20)}` : 'no class is';
      const origin = isFieldFromAdmission(context.request, path)
        ? ' (the claim named none, so admission chose this one)'
        : '';
      return [`${field} is ${quote(name)}, which is not allowed here; ${remedy}${origin}`];
    };
    const problems = [
      ...problemsAt('spec.storageClassName', ['spec', 'storageClassName']),
      ...problemsAt(`the annotation ${BETA_CLASS_ANNOTATION}`, ['metadata', 'annotations', BETA_CLASS_ANNOTATION]),
    ];
    if (problems.length > 0) context.deny(problems.join('; '));
  },
});
