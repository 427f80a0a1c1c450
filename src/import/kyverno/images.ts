// Kyverno's variable `images`: the parts of each container's image reference.
import { podTemplatePathOf } from '../../../mutators/patch/options.ts';
import { looksLikeRegistry } from '../../kube/image-reference.ts';
import { own } from '../../kube/json.ts';
import { quote } from '../../kube/text.ts';
import { field, fieldAt, isContainerList, type Loop } from '../rules/access.ts';
import { childOf } from '../rules/edit.ts';
import { guarded, present } from '../rules/logic.ts';
import type { Target } from '../rules/target.ts';
import { BOOLEAN, cel, MAP, PRECEDENCE, STRING, textOf, Untranslatable, type Term } from '../rules/term.ts';

const REGISTRY = "'^([^/]*[.:A-Z][^/]*|localhost)/'";

const PARTS: Record<string, (image: Term) => Term> = {
  registry: (image) => ({
    ...cel(STRING, PRECEDENCE.choice)`${image}.matches(${REGISTRY}) ? ${image}.split('/')[0] : 'docker.io'`,
    ifStarting(name, head) {
      const [first = '', rest] = head.split('/');
      return name === image.text && rest !== undefined && looksLikeRegistry(first) ? first : undefined;
    },
  }),
  path: (image) => cel(STRING)`${image}.substring(size(${image}.find(${REGISTRY}))).find('^[^:@]*')`,
  name: (image) => cel(STRING)`${image}.find('[^/]*$').find('^[^:@]*')`,
  // An image that has only a digest has no tag, not even `latest`.
  tag: (image) =>
    guarded(
      cel(STRING)`(${image} + ':latest').find('[^/]*$').split('@')[0].split(':')[1]`,
      cel(BOOLEAN, PRECEDENCE.unary)`!${image}.matches('(^|/)[^/:]*@')`,
    ),
  digest: (image) => guarded(cel(STRING)`${image}.split('@')[1]`, cel(BOOLEAN)`${image}.contains('@')`),
};

function withMember(member: Term['member']): Term {
  return { ...cel(MAP)`images`, member };
}

export function imagesOf(object: Term, target: Target, foreach: readonly Loop[]): Term {
  const podSpec = fieldAt(object, [...((podTemplatePathOf(target.apiResource) as string[] | undefined) ?? []), 'spec']);
  return withMember((listName) =>
    withMember((name) => {
      const list = field(podSpec, listName);
      if (!isContainerList(list.type))
        throw new Untranslatable(`it reads images of ${quote(textOf(listName))}, which are no containers`);
      const loop = foreach.find((one) => one.list.text === list.text && field(one.variable, 'name').text === name.text);
      const container = loop?.variable ?? childOf(list, { entry: { name } });
      return withMember((key) => {
        const imagePart = textOf(key) ?? '';
        const part = own(PARTS, imagePart)?.(present(field(container, 'image')));
        if (!part) throw new Untranslatable(`it reads an image's ${quote(imagePart)}, which is not imported`);
        return { ...guarded(part, container.guard, part.guard), imagePart };
      });
    }),
  );
}

/** Whether an image that is put together from its own parts has the same parts afterwards. */
export function keepsImageParts(parts: readonly Term[]): boolean {
  const shape = parts.map((part) => textOf(part) ?? `<${part.imagePart}>`).join('');
  const [, registry] =
    /^([^<>/]+|<registry>)\/(?:<path>|(?:[\w.-]+\/)*<name>)(?::<tag>|:[\w.-]+)?(?:@<digest>)?$/.exec(shape) ?? [];
  return registry !== undefined && (registry === '<registry>' || looksLikeRegistry(registry));
}
