// A webhook under an account of its own, so that real RBAC decides what it can read.
import { randomUUID } from 'node:crypto';
import { rbacObjects } from '../../src/cluster/rights.ts';
import { eventually } from './processes.ts';
import { configOf } from './requests.ts';
import { installWebhook } from './webhook.ts';

/** As `installWebhook`, with just the rights that the steps declare, less those to the resources in `without`. */
export async function installWithOwnAccount(cluster, steps, without = []) {
  const [namespace, name] = [await cluster.namespace(), randomUUID()];
  const [role, binding] = rbacObjects(await configOf(steps), name, { namespace, name: 'default' });
  await cluster.create({ ...role, rules: role.rules.filter(({ resources }) => !without.includes(resources[0])) });
  await cluster.create(binding);
  const { status } = await cluster.must('POST', `/api/v1/namespaces/${namespace}/serviceaccounts/default/token`, {});
  const headers = { authorization: `Bearer ${status.token}` };
  await eventually('the role', () => cluster.must('GET', '/api/v1/namespaces', undefined, headers));
  return installWebhook(cluster, steps, {
    args: ['--kubeconfig', cluster.kubeconfigFor(status.token), '--log-level', 'debug'],
  });
}
