import type { Pod } from '../kube/objects.ts';
import type { ApiClient } from './client.ts';
import { listAll } from './list.ts';

/** The first of a namespace's pods that has not finished, and passes the test. */
export async function findPod(
  client: ApiClient,
  namespace: string,
  test: (pod: Pod) => boolean,
): Promise<Pod | undefined> {
  const fieldSelector = 'status.phase!=Succeeded,status.phase!=Failed';
  for await (const pod of listAll(client, `/api/v1/namespaces/${namespace}/pods`, { fieldSelector }))
    if (test(pod as Pod)) return pod as Pod;
  return undefined;
}
