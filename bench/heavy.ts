// What the objects that are most expensive for the steps cost a replica, and the other namespaces.
import { HEAVY_REQUESTS } from '../test/support/heavy-requests.ts';
import { reviewOf } from '../test/support/service.ts';
import { cpuMicroseconds } from './measure.ts';
import { BYSTANDERS, peakResidentMib, startPodProbe, TARGETS, withStressedReplica } from './stressed-replica.ts';

const AT_ONCE = 8;
const SHOWN = 5;
const CPU_LIMIT_MS = 1000;

/** The replica is fresh, so the first route pays for code that V8 has not compiled yet. */
function measure(name, { steps, object, oldObject }) {
  const body = JSON.stringify(reviewOf(object(), oldObject && { oldObject: oldObject() }));
  return withStressedReplica(name, steps, async (webhook) => {
    const post = async (route, accepted) => {
      const { status } = await webhook.post(route, body);
      if (!accepted.includes(status)) throw new Error(`${route} answered ${status}`);
    };
    const { pid } = webhook.child;
    let cpu = 0;
    for (const route of ['/mutate', '/validate', '/mutate/audit']) {
      const before = cpuMicroseconds(pid);
      await post(route, [200]);
      cpu = Math.max(cpu, (cpuMicroseconds(pid) - before) / 1000);
    }
    const endProbe = await startPodProbe(webhook, { ...BYSTANDERS.small, mayBeDenied: true });
    // Eight reviews of 24 MB do not fit the pool.
    await Promise.all(Array.from({ length: AT_ONCE }, () => post('/mutate', [200, 429])));
    const { failed, cpuMs: wait } = await endProbe();
    return { cpu, failed, wait, memory: peakResidentMib(webhook) };
  });
}

export default async function heavy() {
  const costs = [];
  for (const [name, heavy] of Object.entries(HEAVY_REQUESTS)) costs.push({ name, ...(await measure(name, heavy)) });
  const worst = (field, count, what, unit, limit) =>
    costs
      .toSorted((a, b) => b[field] - a[field])
      .slice(0, count)
      .map((cost) => ({ name: `${cost.name}: ${what}`, value: cost[field], unit, limit }));
  return [
    { name: 'heavy requests', value: costs.length, unit: '' },
    {
      name: 'of them, over 1 s of CPU',
      value: costs.filter(({ cpu }) => cpu > CPU_LIMIT_MS).length,
      unit: '',
      limit: 0,
    },
    ...worst('cpu', SHOWN, 'CPU', 'ms', CPU_LIMIT_MS),
    {
      name: 'ordinary pods that failed',
      value: costs.reduce((sum, { failed }) => sum + failed, 0),
      unit: '',
      limit: 0,
    },
    ...worst('wait', 1, 'CPU while an ordinary pod waits', 'ms', TARGETS.waitCpuMs),
    ...worst('memory', 1, 'peak resident memory', 'MiB', TARGETS.peakMib),
  ];
}
