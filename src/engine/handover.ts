// Later stages get a stage's result as if the client had sent it: decoded, with the API server's defaults and without
// the zeros that it drops. Otherwise a missing default could make a step fail, and an empty list could pre-empt one.
import { isRecord, jsonEqual, own, setOwn, type JsonRecord } from '../kube/json.ts';
import { keyOfEntry } from '../kube/list-alignment.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { KubeVersion } from '../kube/version.ts';
import { cached } from './cached.ts';
import type { Edit } from './outcome.ts';

/** Makes the edit that led from `decoded` to `edited` in `written`, of which `decoded` is the decoded form. */
function carryOver(written: unknown, decoded: unknown, edited: unknown): unknown {
  if (decoded === edited) return written;
  if (Array.isArray(written) && Array.isArray(decoded) && Array.isArray(edited)) {
    // Not `alignLists`: an entry that a step has moved must lose its defaults too.
    const identityOf = (entry: unknown): unknown => keyOfEntry(entry) ?? entry;
    const positions = new Map(decoded.map((entry, index) => [identityOf(entry), index]));
    return edited.map((entry: unknown) => {
      const index = positions.get(identityOf(entry));
      return index === undefined ? entry : carryOver(written[index], decoded[index], entry);
    });
  }
  if (!isRecord(written) || !isRecord(decoded) || !isRecord(edited)) return edited;
  const result: JsonRecord = {};
  for (const key of new Set([...Object.keys(written), ...Object.keys(edited)])) {
    const value = carryOver(own(written, key), own(decoded, key), own(edited, key));
    if (value !== undefined) setOwn<unknown>(result, key, value);
  }
  return result;
}

/** The defaults are taken out of the later results again, so that the patch has only what steps did. */
export class Handover {
  readonly decoded: KubeObject;
  /** One edit's `after` has to remain the next one's `before`. */
  private readonly writtenVersions = new WeakMap<KubeObject, KubeObject>();

  constructor(
    private readonly written: KubeObject,
    private readonly kubeVersion: KubeVersion,
  ) {
    this.decoded = withDefaults(written, kubeVersion);
  }

  readonly editAsWritten = ({ before, after }: Edit): Edit => ({
    before: this.asWritten(before),
    after: this.asWritten(after),
  });

  /** A default may have come from a value that a step has since changed, as a request comes from its limit. It then stays. */
  resultAsWritten(result: KubeObject): KubeObject {
    const written = this.asWritten(result);
    if (result === this.decoded) return written;
    return jsonEqual(withDefaults(written, this.kubeVersion), withDefaults(result, this.kubeVersion))
      ? written
      : result;
  }

  private asWritten(version: KubeObject): KubeObject {
    return cached(this.writtenVersions, version, () => carryOver(this.written, this.decoded, version) as KubeObject);
  }
}
