// What a scan's report comes to when the cluster's webhook serves another config.
import type { InstalledConfig } from '../cluster/installed-config.ts';
import type { Missed, ScanReport } from './report.ts';

const INSTALL_FIRST = 'Install this config first: the webhook serves another one, and may give the same result again.';

/** `objects` is for `sync` alone. Any other key, such as `values` or `except`, may bear on every step. */
export function differsForAllSteps({ keys }: InstalledConfig): boolean {
  return keys.some((key) => key !== 'objects');
}

/** A restart or a sync fixes nothing for certain unless the webhook has one of the steps just as the scan has it. */
export function withInstalledConfig(report: ScanReport, installedConfig: InstalledConfig | undefined): ScanReport {
  if (!installedConfig) return report;
  const revised = (entry: Missed): Missed =>
    differsForAllSteps(installedConfig) || entry.steps.every(({ name }) => installedConfig.steps.includes(name))
      ? { ...entry, remedy: INSTALL_FIRST, command: null }
      : entry;
  return {
    ...report,
    installedConfig,
    missed: report.missed.map(revised),
    outdated: report.outdated?.map(revised),
  };
}
