// What the readers have found so far, over all files.
import { jsonEqual, type JsonRecord } from '../kube/json.ts';
import type { CustomKind } from './custom-kinds.ts';
import { Reads } from './reads.ts';
import type { SourceNode } from './source.ts';

/** An engine that has exclusions of its own. */
export type Engine = 'gatekeeper' | 'kyverno' | 'kyverno-cel';

/** Where an entry of the config comes from. */
export interface Provenance {
  readonly engine?: Engine;
  /** What it was made from, for the comment above it. The entries of one rule have the same. */
  readonly origin: string;
  /** What the user should know about it. */
  readonly notes: readonly string[];
}

export interface ImportedStep extends Provenance {
  readonly mutator: string;
  readonly name?: string;
  readonly onError?: 'skip';
  readonly match?: unknown;
  readonly except?: unknown;
  readonly options: JsonRecord;
}

/** An entry of the config's `objects`. */
export interface ImportedObject extends Provenance {
  readonly name: string;
  readonly match?: unknown;
  readonly except?: unknown;
  readonly createOnly?: boolean;
  readonly copy?: JsonRecord;
  readonly manifest?: JsonRecord;
  readonly apiResource?: string;
}

export interface Imported {
  readonly steps: readonly ImportedStep[];
  readonly objects: readonly ImportedObject[];
  readonly reads: JsonRecord;
  /** One line for each thing that was found and has no step. */
  readonly leftOut: readonly string[];
  /** One line for each rule of another engine that mutates, and has no step. */
  readonly failures: readonly string[];
  /** How the steps differ by design from what they were made of, and how to hand over to them. */
  readonly differences: readonly string[];
}

/** An entry of `failures`. */
export function leftOutLine(title: string, reason: string): string {
  return `Left out: ${title}: ${reason}${reason.endsWith('?') ? '' : '.'}`;
}

/** What several importers found, in their order. */
export function combined(parts: readonly Partial<Imported>[]): Imported {
  return {
    steps: parts.flatMap(({ steps = [] }) => steps),
    objects: parts.flatMap(({ objects = [] }) => objects),
    reads: Object.fromEntries(parts.flatMap(({ reads = {} }) => Object.entries(reads))),
    leftOut: parts.flatMap(({ leftOut = [] }) => leftOut),
    failures: parts.flatMap(({ failures = [] }) => failures),
    differences: [...new Set(parts.flatMap(({ differences = [] }) => differences))],
  };
}

/** A step's options, and the part of a file that gave them. */
export interface Settings {
  readonly source: SourceNode;
  readonly options: JsonRecord;
  readonly notes: readonly string[];
}

export interface LimitRangeSettings extends Omit<Settings, 'notes'> {
  readonly name: string;
  readonly namespace: string | undefined;
}

type ImportedPlugin = 'PodNodeSelector' | 'PodTolerationRestriction' | 'DefaultTolerationSeconds';

export class Inventory {
  readonly plugins = new Map<ImportedPlugin, Settings>();
  readonly limitRanges: LimitRangeSettings[] = [];
  /** One line for each thing that was found and has no step. */
  readonly leftOut = new Set<string>();
  readonly reads = new Reads();
  /** From the cluster, flags, and then the CRDs among the inputs. */
  readonly customKinds: CustomKind[] = [];

  /** @param files all that the command was given */
  constructor(readonly files: readonly string[]) {}

  /** A plugin may turn up several times: enabled here, configured there, and its file given as well. */
  addPlugin(name: ImportedPlugin, settings: Settings): void {
    const known = this.plugins.get(name);
    const saysNothing = ({ options, notes }: Settings): boolean => jsonEqual(options, {}) && notes.length === 0;
    if (!known || saysNothing(known)) this.plugins.set(name, settings);
    else if (!saysNothing(settings) && !jsonEqual(known.options, settings.options)) {
      throw settings.source.error(
        `${name} has other settings at ${known.source.place}; import the files of one cluster at a time`,
      );
    }
  }
}

/** A name that no other step has: the stem, or the stem with a number. It is added to `taken`. */
export function takeName(stem: string, taken: Set<string>): string {
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  taken.add(name);
  return name;
}
