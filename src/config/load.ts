// From a config's files to a `Config`. Each file is a part, and some keys only one of them may set.
import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import { CUSTOM_KINDS } from '../custom-resources/index.ts';
import { settingsOf, type CustomKind } from '../custom-resources/kind.ts';
import type { Config, VersionedField } from '../engine/config.ts';
import { loadCel } from '../engine/expression.ts';
import type { ConfigRead, ConfigReads } from '../engine/reader.ts';
import type { Step } from '../engine/step.ts';
import { isRecord, type JsonRecord, type Path } from '../kube/json.ts';
import type { Report } from '../kube/schemas.ts';
import { messageOf, quote } from '../kube/text.ts';
import { isPastModel } from '../kube/version.ts';
import { isModulePath } from '../steps/built-ins.ts';
import { compileExcept, compileStep, type Shared } from '../steps/compile.ts';
import { requirementsOfKinds, requirementsOfOptions } from '../steps/requirements.ts';
import { withUnknownFieldsUnchecked } from '../steps/unknown-fields.ts';
import { examine, findingsError, problemsIn, type Finding } from '../yaml/findings.ts';
import { collecting, InputError, type Problem } from '../yaml/input-error.ts';
import { bytesOf, reserve } from '../yaml/memory.ts';
import { parseYaml, type YamlDocument } from '../yaml/read.ts';
import { conflictingStepsIn } from './conflicting-steps.ts';
import { reportEndlessChains } from './endless-chains.ts';
import { reportFailingExpressions } from './failing-expressions.ts';
import { readConfigFiles, type ConfigPaths, type SourceFile } from './files.ts';
import { findMutator } from './find-mutator.ts';
import { reportInvalidLabels } from './invalid-labels.ts';
import { misspeltVolumesIn } from './misspelt-volumes.ts';
import { compileObjects } from './objects.ts';
import { compileReads, MAX_READS, reportUndeclaredReads, undeclaredReadIn } from './reads.ts';
import { configSchema, JOINED_KEYS, workloadsOf } from './schema.ts';
import { reportUnsettledPolicy } from './unsettled-policies.ts';
import { respeltKeys, respeltValues, unreadValues } from './value-uses.ts';
import { inexactNumbers, mergeValues, readValuesFiles, valuesIn, type ValuesSource } from './values.ts';

interface Part {
  readonly file: string;
  readonly document: YamlDocument;
  /** As written, whether or not they fit the schema. */
  readonly fields: JsonRecord;
  readonly findings: Finding[];
  /** The findings that hold only on a cluster that the model knows. */
  readonly unknownFields: Finding[];
}

/** Reports at paths that start from `root` in this file. */
function reporter({ findings }: Pick<Part, 'findings'>, ...root: Path): Report {
  return (path, message) => findings.push({ path: [...root, ...path], message });
}

/** For a message about another file. */
function placeIn({ file, document }: Part, path: Path): string {
  return `${file}:${document.problemAt(path, '').line}`;
}

function parsePart({ file, text }: SourceFile, isAlone: boolean): Part {
  const [document, second] = parseYaml(text, file);
  if (!document) {
    const remedy = isAlone ? 'a config needs apiVersion, kind and steps' : 'give it apiVersion and kind, or remove it';
    throw new InputError([{ file, message: `is empty; ${remedy}` }]);
  }
  const fields = isRecord(document.value) ? document.value : {};
  if (!isAlone && fields.kind !== 'Config') {
    const message = 'this file is read as a part of the config; give it kind: Config, or move it';
    throw findingsError(document, [{ path: [], message }]);
  }
  if (second)
    throw findingsError(second, [{ path: [], message: 'a config is one document; put all steps in one list' }]);
  reserve('command', bytesOf(fields, 'compiled'));
  const findings = [...examine(configSchema, document.value).findings, ...inexactNumbers(fields.values, ['values'])];
  return { file, document, fields, findings, unknownFields: [] };
}

function reportKeysSetTwice(parts: readonly Part[]): void {
  for (const key of Object.keys(configSchema.shape).filter((name) => !JOINED_KEYS.includes(name))) {
    const [first, ...others] = parts.filter(({ fields }) => key in fields);
    if (!first) continue;
    for (const part of others) reporter(part)([key], `is set in ${placeIn(first, [key])} too; set it in one file only`);
  }
}

/** Moves the problems of files that cannot be parsed to `problems`, so that the others are still examined. */
async function parseParts(sources: readonly SourceFile[], problems: Problem[]): Promise<Part[]> {
  const parts: Part[] = [];
  for (const source of sources) {
    const part = await collecting(problems, () => parsePart(source, sources.length === 1));
    if (part) parts.push(part);
  }
  reportKeysSetTwice(parts);
  // One file of several may hold only settings.
  const [first] = parts;
  if (
    problems.length === 0 &&
    first &&
    isRecord(first.document.value) &&
    !parts.some(({ fields }) => 'steps' in fields)
  )
    reporter(first)(['steps'], 'is missing; give it a list');
  return parts;
}

function problemsOf(parts: readonly Part[]): Problem[] {
  return parts.flatMap(({ document, findings }) => problemsIn(document, findings));
}

const MAY_HOLD_EXPRESSION = /\$\{\{|"(when|expression)":/;

/** Makes the step that names a module, without importing it. Without a result, the step is left out. */
type ModuleStepCompiler = (path: string, fields: JsonRecord, shared: Shared) => Step | undefined;

interface ParseOptions extends Pick<ConfigPaths, 'kubeVersion'> {
  /** Merged over the config's own `values`, in this order. */
  readonly values?: readonly ValuesSource[];
  /** Other replicas serve it already, so what it does counts, whether or not its author meant that. */
  readonly isServed?: boolean;
  readonly compileModuleStep?: ModuleStepCompiler;
}

/** A step's `match` is always a list once compiled, but may be written as one entry. */
function stepReporter(findings: Finding[], index: number, { match }: JsonRecord): Report {
  const report = reporter({ findings }, 'steps', index);
  const hasExtraIndex = (path: Path): boolean =>
    path[0] === 'match' && typeof path[1] === 'number' && !Array.isArray(match);
  return (path, message) => report(hasExtraIndex(path) ? path.toSpliced(1, 1) : path, message);
}

/** Where one step's mistakes go. */
interface StepReporters {
  readonly report: Report;
  /** Given if the cluster may be newer than the model. */
  readonly reportUnknownField?: Report;
}

/**
 * Runs a check of one step. Where unknown fields may pass, a check that objects runs again and lets them. If it then
 * reports nothing, all that it had objected to was unknown fields; if it does, the config is refused anyway.
 */
function checkStep<T>(
  { report, reportUnknownField }: StepReporters,
  check: (report: Report, passesUnknownFields: boolean) => T,
): T {
  if (!reportUnknownField) return check(report, false);
  let isSound = true;
  const result = check((path, message) => {
    isSound = false;
    reportUnknownField(path, message);
  }, false);
  return isSound ? result : check(report, true);
}

async function compileSteps(
  parts: readonly Part[],
  shared: Shared,
  { compileModuleStep, kubeVersion }: ParseOptions,
): Promise<{ steps: Step[]; versionedFields: VersionedField[]; reporters: Map<Step, StepReporters> }> {
  const mayBeNewer = kubeVersion === 'unknown' || isPastModel(kubeVersion);
  const steps: Step[] = [];
  const reporters = new Map<Step, StepReporters>();
  const versionedFields: VersionedField[] = [];
  const firstByName = new Map<unknown, { part: Part; index: number }>();
  const written = parts.flatMap((part) =>
    Array.isArray(part.fields.steps)
      ? part.fields.steps.map((fields: unknown, index) => ({ part, index, fields }))
      : [],
  );
  for (const { part, index, fields } of written) {
    if (!isRecord(fields) || typeof fields.mutator !== 'string') continue;
    if (compileModuleStep && isModulePath(fields.mutator)) {
      const step = compileModuleStep(fields.mutator, fields, shared);
      if (step) steps.push(step);
      continue;
    }
    const report = stepReporter(part.findings, index, fields);
    const reportUnknownField = mayBeNewer ? stepReporter(part.unknownFields, index, fields) : undefined;
    const mutator = await findMutator(fields.mutator, dirname(part.file)).catch((error: unknown) => {
      report(['mutator'], messageOf(error));
      return undefined;
    });

    const name = fields.name ?? mutator?.name;
    const earlier = name === undefined ? undefined : firstByName.get(name);
    if (earlier) {
      const elsewhere = earlier.part === part ? '' : ` of ${placeIn(earlier.part, ['steps', earlier.index])}`;
      report(['name'], `steps[${earlier.index}]${elsewhere} is called ${quote(name)} too; give each a name of its own`);
    } else firstByName.set(name, { part, index });

    const step = checkStep({ report, reportUnknownField }, (reportHere, passesUnknownFields) => {
      const options =
        passesUnknownFields && mutator?.optionTypes
          ? withUnknownFieldsUnchecked(mutator, fields.options, shared.values)
          : fields.options;
      return compileStep({ ...fields, options }, mutator, reportHere, shared);
    });
    if (!step) continue;
    // The spread comes last, so that in Node 20 all steps share one hidden class.
    const placed = { file: part.file, ...step };
    steps.push(placed);
    reporters.set(placed, { report, reportUnknownField });
    const root = ['steps', index, 'options'];
    for (const field of [...requirementsOfOptions(step, root), ...requirementsOfKinds(fields.options, root)])
      versionedFields.push({ ...field, place: part.document.problemAt(field.path, '') });
  }
  return { steps, versionedFields, reporters };
}

function sharedBy(parts: readonly Part[], overrides: readonly JsonRecord[]): Required<Shared> {
  const values = [...parts.map(({ fields }) => fields.values).filter(isRecord), ...overrides].reduce(mergeValues, {});
  const except = parts.flatMap((part) =>
    compileExcept(part.fields, values, reporter(part)).map((entry, index) => ({
      ...entry,
      origin: { file: part.file, index },
    })),
  );
  return { values, except };
}

async function compileCustomKinds(parts: readonly Part[], shared: Shared): Promise<Config['extensions']> {
  const extensions = new Map<CustomKind, unknown>();
  for (const kind of CUSTOM_KINDS) {
    for (const part of parts) {
      const written = part.fields[kind.configKey];
      if (!isRecord(written)) continue;
      // The kind's objects are compiled in the middle of a request.
      await loadCel();
      extensions.set(kind, kind.compileSettings(written, shared, reporter(part, kind.configKey)));
    }
  }
  return extensions;
}

function joinReads(parts: readonly Part[]): ConfigReads {
  const reads: Record<string, ConfigRead> = {};
  const owners = new Map<string, Part>();
  for (const part of parts) {
    for (const [name, read] of compileReads(part.fields.reads)) {
      const [report, earlier] = [reporter(part, 'reads'), owners.get(name)];
      if (earlier)
        report([name], `is set in ${placeIn(earlier, ['reads', name])} too; give each read a name of its own`);
      else if (owners.size === MAX_READS)
        report([name], `a config has at most ${MAX_READS} reads; join some in a list`);
      owners.set(name, part);
      reads[name] = read;
    }
  }
  return reads;
}

/** For the conditions that are no one step's. */
function reportUndeclaredOutsideSteps(parts: readonly Part[], config: Config): void {
  for (const part of parts) {
    const excepts = (config.except ?? []).flatMap(({ when, origin }) => (origin?.file === part.file && when) || []);
    const conditions = new Map([['except', excepts]]);
    for (const kind of CUSTOM_KINDS.filter(({ configKey }) => isRecord(part.fields[configKey])))
      conditions.set(kind.configKey, [...(kind.checkSettings?.(settingsOf(kind, config)).expressions ?? [])]);
    for (const [key, expressions] of conditions) {
      for (const problem of expressions.flatMap((when) => undeclaredReadIn(when, config.reads ?? {}) ?? []))
        reporter(part)([key], problem);
    }
  }
}

/** File names play no part, since a ReplicaSet's files have other names than the mounted ones. */
function digestOf(maps: readonly JsonRecord[]): string {
  const text = maps.map((map) => JSON.stringify(map)).join();
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

function throwIfAny(problems: Problem[]): void {
  if (problems.length > 0) throw new InputError(problems);
}

/** Joins the files in their order. Throws an `InputError` that lists every problem. */
export async function parseConfigFiles(sources: readonly SourceFile[], options: ParseOptions = {}): Promise<Config> {
  const { values: overrides = [], isServed } = options;
  const problems: Problem[] = [];
  const parts = await parseParts(sources, problems);
  const written = parts.map(({ fields }) => fields);
  if (MAY_HOLD_EXPRESSION.test(JSON.stringify(written))) await loadCel();
  const values = overrides.map(valuesIn);
  const shared = sharedBy(parts, values);
  const { steps, versionedFields, reporters } = await compileSteps(parts, shared, options);
  for (const [step, { report }] of reporters) reportInvalidLabels(step, report);
  const extensions = await compileCustomKinds(parts, shared);
  const objects = compileObjects(
    parts.map((part) => ({ written: part.fields.objects, report: reporter(part, 'objects') })),
    shared,
  );
  throwIfAny([...problems, ...problemsOf(parts)]);

  // For the keys that one file sets.
  const data = configSchema.parse(Object.assign({}, ...written));
  const config = {
    steps,
    ...shared,
    reads: joinReads(parts),
    versionedFields,
    annotate: data.annotate,
    workloads: workloadsOf(data.workloads),
    extensions,
    written,
    objects,
    digest: digestOf([...written, ...values]),
  };
  for (const [step, { report }] of reporters) reportUndeclaredReads(step, config.reads, report);
  reportUndeclaredOutsideSteps(parts, config);
  throwIfAny(problemsOf(parts));
  const ownValues = parts.map(({ document }) => ({ document, root: ['values'] }));
  if (!isServed) throwIfAny(respeltValues(config, [...ownValues, ...overrides]));
  // The steps are tried last, since any other mistake may be why one fails.
  for (const [step, both] of reporters)
    checkStep(both, (report, passesUnknownFields) =>
      reportFailingExpressions(step, { values: shared.values, passesUnknownFields }, report),
    );
  for (const [step, { report }] of reporters) reportUnsettledPolicy(step, report);
  reportEndlessChains([...reporters.keys()], (step, message) => reporters.get(step)?.report([], message));
  throwIfAny(problemsOf(parts));
  for (const { step, message, isCertain } of [...conflictingStepsIn(config), ...misspeltVolumesIn(steps)])
    if (isCertain) reporters.get(step)?.report([], message);
  throwIfAny(problemsOf(parts));
  const unknownFields = parts.flatMap((part) => problemsIn(part.document, part.unknownFields));
  return {
    ...config,
    suspectKeys: [...ownValues.flatMap(respeltKeys), ...unreadValues(config, overrides)],
    ...(unknownFields.length > 0 && { unknownFields }),
  };
}

/**
 * Throws an `InputError` that lists every problem.
 *
 * @param file names the text in messages; the paths of modules start from its folder
 */
export function parseConfig(text: string, file: string): Promise<Config> {
  return parseConfigFiles([{ file, text }]);
}

/**
 * What `--config` and `--values` name. Throws an `InputError`.
 *
 * @param lastValues merge over all others
 */
export async function loadConfigFrom(paths: ConfigPaths, lastValues?: ValuesSource): Promise<Config> {
  const sources = await readConfigFiles(paths);
  const values = await readValuesFiles(paths);
  return parseConfigFiles(sources, {
    kubeVersion: paths.kubeVersion,
    values: lastValues ? [...values, lastValues] : values,
  });
}

/** Reads a config file, or a folder of them, and imports the modules that it names. Throws an error that lists every problem. */
export function loadConfig(path: string): Promise<Config> {
  return loadConfigFrom({ config: path });
}
