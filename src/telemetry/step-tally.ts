// Counts by namespace, step and outcome, in a bounded number of series.
import { isDnsLabel } from '../kube/names.ts';

const MAX_SERIES = 20_000;
const IDLE_MS = 3_600_000;
/** Stands for the namespaces past the limit. No real one can have this name. */
const OTHER = '_other';

interface NamespaceTally<Outcome> {
  readonly steps: Map<string, Map<Outcome, number>>;
  lastUsed: number;
}

type Sample<Outcome> = [labels: { step: string; namespace: string; outcome: Outcome }, count: number];

export class StepTally<Outcome> {
  private readonly namespaces = new Map<string, NamespaceTally<Outcome>>();
  private series = 0;

  constructor(private readonly maxSeries = MAX_SERIES) {}

  add(namespace: string, step: string, outcome: Outcome, now: number): void {
    const tally = this.namespaces.get(namespace);
    const outcomes = tally?.steps.get(step);
    const count = outcomes?.get(outcome);
    if (tally && outcomes && count) {
      outcomes.set(outcome, count + 1);
      tally.lastUsed = now;
    } else if (namespace === OTHER || (this.series < this.maxSeries && (namespace === '' || isDnsLabel(namespace)))) {
      const steps = tally?.steps ?? new Map<string, Map<Outcome, number>>();
      steps.set(step, (outcomes ?? new Map<Outcome, number>()).set(outcome, 1));
      this.namespaces.set(namespace, { steps, lastUsed: now });
      this.series++;
    } else {
      this.add(OTHER, step, outcome, now);
    }
  }

  /** Short-lived namespaces must not use up the room for good. While there is room, no counter is ever reset. */
  private makeRoom(now: number): void {
    if (this.series < this.maxSeries) return;
    for (const [namespace, { steps, lastUsed }] of this.namespaces) {
      if (now - lastUsed < IDLE_MS) continue;
      this.namespaces.delete(namespace);
      for (const outcomes of steps.values()) this.series -= outcomes.size;
    }
  }

  /** The counts so far. Once they have been read, idle ones may go. */
  scrape(now: number): Sample<Outcome>[] {
    const samples: Sample<Outcome>[] = [];
    for (const [namespace, { steps }] of this.namespaces)
      for (const [step, outcomes] of steps)
        for (const [outcome, count] of outcomes) samples.push([{ step, namespace, outcome }, count]);
    this.makeRoom(now);
    return samples;
  }
}
