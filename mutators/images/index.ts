import * as z from 'zod';
import { ephemeralContainers, podCreation, podUpdate } from '../../src/engine/handles.ts';
import { defineMutator } from '../../src/engine/mutator.ts';
import {
  isImageId,
  looksLikeRegistry,
  parseImagePrefix,
  parseImageReference,
  PLACEHOLDER_IMAGE,
  withHubName,
} from '../../src/kube/image-reference.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import { crossFieldCheck, textThatIs, uniqueBy } from '../../src/kube/schemas.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import { addedByAdmission, ASK_ADMINISTRATOR } from '../shared/authorship.ts';
import { addPullSecrets, pullSecretNames } from '../shared/secrets.ts';
import { ANY_REGISTRY, findCycle, isUnder, rewriteImage, withOneHubName } from './rewrite.ts';

/** The schema of an image prefix. Its output is the prefix in full. */
function prefix(text: z.ZodString, wildcard?: string): z.ZodString {
  const parse = (written: string): ReturnType<typeof parseImagePrefix> =>
    written === wildcard ? written : parseImagePrefix(written);
  return text
    .superRefine((written, context) => {
      const parsed = parse(written);
      if (typeof parsed !== 'string') context.addIssue(`${quote(written)} is not an image prefix: ${parsed.problem}`);
    })
    .overwrite((written) => {
      const parsed = parse(written);
      return typeof parsed === 'string' ? parsed : written;
    });
}

// `to: mirror` would send every pull to a stranger's account on Docker Hub.
const withRegistry = textThatIs('on a registry: start it with a host, like mirror.example.com or docker.io', (text) =>
  looksLikeRegistry(text.split('/', 1).join()),
);

const rewriteRules = z
  .array(
    z.strictObject({
      from: prefix(z.string(), ANY_REGISTRY).describe('A registry or a path on one, or "*" for any registry.'),
      to: prefix(withRegistry).describe('What takes its place.'),
    }),
  )
  .check(
    uniqueBy('from'),
    z.overwrite(withOneHubName),
    crossFieldCheck((rules, report) => {
      const cycle = findCycle(rules);
      if (!cycle) return;
      const moves = cycle.map(({ from, to }) => `${quote(from)} to ${quote(to)}`);
      report([rules.findIndex((one) => one === cycle[0])], `is part of a cycle: ${listSome(moves)}; remove one rule`);
    }),
  );

/** A container or a volume that names an image. */
interface ImageUse {
  readonly kind: 'container' | 'volume';
  readonly name: string;
  readonly image: string;
  isNeverPulled(): boolean;
  replace(image: string): void;
}

function imagesOf(pod: Pod): ImageUse[] {
  const uses: ImageUse[] = [];
  for (const container of [...runningContainers(pod), ...(pod.spec.ephemeralContainers ?? [])]) {
    const { name, image } = container;
    const isNeverPulled = (): boolean => container.imagePullPolicy === 'Never';
    if (image)
      uses.push({ kind: 'container', name, image, isNeverPulled, replace: (next) => (container.image = next) });
  }
  for (const { name, image: source } of pod.spec.volumes ?? []) {
    if (!source?.reference) continue;
    uses.push({
      kind: 'volume',
      name,
      image: source.reference,
      isNeverPulled: () => source.pullPolicy === 'Never',
      replace: (next) => (source.reference = next),
    });
  }
  return uses;
}

/** An image that a stored pod already has is neither moved, which would restart its container, nor checked. */
function newImages(pod: Pod, oldPod: Pod | undefined): ImageUse[] {
  if (!oldPod) return imagesOf(pod);
  const stored = new Map(imagesOf(oldPod).map(({ kind, name, image }) => [`${kind} ${name}`, image]));
  return imagesOf(pod).filter(({ kind, name, image }) => stored.get(`${kind} ${name}`) !== image);
}

function isPlaceholder({ kind, image }: ImageUse): boolean {
  return kind === 'container' && image === PLACEHOLDER_IMAGE;
}

function problemWith(use: ImageUse): string | undefined {
  if (isPlaceholder(use)) return 'no injector has replaced this placeholder';
  if (isImageId(use.image)) return 'an image ID names no registry';
  const parsed = parseImageReference(use.image);
  return 'problem' in parsed ? parsed.problem : undefined;
}

function isAllowed(text: string, allowed: readonly string[]): boolean {
  const image = parseImageReference(text);
  return 'name' in image && !isImageId(text) && allowed.some((entry) => isUnder(image.name, entry));
}

export default defineMutator({
  name: 'images',
  handles: [
    { ...podCreation, phase: 'mutate' as const, onlyIf: [{ anyOf: ['rewrite', 'pullSecrets'] }] },
    ...[podUpdate, ephemeralContainers].map((handle) => ({
      ...handle,
      phase: 'mutate' as const,
      onlyIf: [{ anyOf: ['rewrite'] }],
    })),
    ...[podCreation, podUpdate, ephemeralContainers].map((handle) => ({
      ...handle,
      phase: 'validate' as const,
      onlyIf: [{ anyOf: ['allowed'] }],
    })),
  ],
  options: z.strictObject({
    rewrite: rewriteRules.optional().describe('Prefixes to replace. The longest `from` that matches wins.'),
    skipNeverPulled: z
      .boolean()
      .default(true)
      .describe('Whether `rewrite` skips an image whose pull policy is `Never`.'),
    allowed: z
      .array(prefix(z.string()).overwrite(withHubName))
      .min(1, 'is empty, which would refuse every pod; list a registry, or remove it')
      .optional()
      .describe('The prefixes that images must have, after rewriting.'),
    pullSecrets: pullSecretNames.optional().describe("Secrets to add to a new pod's `imagePullSecrets`."),
  }),
  mutate(pod, { rewrite, skipNeverPulled, pullSecrets = [] }, context) {
    if (!context.oldObject) addPullSecrets(pod, pullSecrets, context);
    if (!rewrite) return;
    for (const use of newImages(pod, context.oldObject)) {
      if (isPlaceholder(use) || (skipNeverPulled && use.isNeverPulled())) continue;
      const result = rewriteImage(use.image, rewrite);
      if (typeof result !== 'string') {
        context.warn(`${use.kind} ${quote(use.name)}: ${quote(use.image)} was not rewritten: ${result.problem}`);
      } else if (result !== use.image) {
        use.replace(result);
      }
    }
  },

  validate(pod, { allowed, rewrite = [] }, context) {
    if (!allowed) return;
    const refused = newImages(pod, context.oldObject).filter(({ image }) => !isAllowed(image, allowed));
    if (refused.length === 0) return;
    const added = addedByAdmission(pod, context.request);
    const isAdded = ({ kind, name }: ImageUse): boolean => kind === 'container' && added.has(name);
    const targets = rewrite.map(({ to }) => to);
    const described = refused.map((use) => {
      const problem = problemWith(use) ?? (isAllowed(use.image, targets) && 'admission may have rewritten its image');
      const place = `${use.kind} ${quote(use.name)}${isAdded(use) ? ', which admission added' : ''}`;
      return `${quote(use.image)} (${place}${problem ? `: ${problem}` : ''})`;
    });
    const prefixes = listSome(allowed, 10);
    const remedy = refused.every(isAdded)
      ? `${ASK_ADMINISTRATOR} for one under ${prefixes}`
      : `use one under ${prefixes}, or ask for an exception`;
    context.deny(`image ${listSome(described)} is not allowed; ${remedy}`);
  },
});
