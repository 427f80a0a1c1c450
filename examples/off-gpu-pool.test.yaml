apiVersion: patchbay.k8s/v1
kind: Test
name: a pod keeps its zones, and stays off the pool in each
config: off-gpu-pool.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    containers: [{ name: app, image: web }]
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions: [&a { key: topology.kubernetes.io/zone, operator: In, values: [a] }]
            - matchExpressions: [&b { key: topology.kubernetes.io/zone, operator: In, values: [b] }]
expect:
  warnings: []
  contains:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [*a, &ours { key: example.com/pool, operator: NotIn, values: [gpu] }]
              - matchExpressions: [*b, *ours]
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a pod that selects the pool without asking for a GPU is denied
config: off-gpu-pool.yaml
namespace: { name: research, labels: { example.com/gpus: 'true' } }
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    nodeSelector: { example.com/pool: gpu }
    containers: [{ name: app, image: web, resources: { limits: { nvidia.com/gpu: 0 } } }]
expect:
  denial: no node can fit
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a pod that asks for a GPU may go there
config: off-gpu-pool.yaml
namespace: { name: research, labels: { example.com/gpus: 'true' } }
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: train }
  spec:
    containers: [{ name: app, image: train, resources: { limits: { nvidia.com/gpu: 1 } } }]
expect:
  unchanged: true
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a DaemonSet makes no pods for the pool
config: off-gpu-pool.yaml
input:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: { name: agent }
  spec:
    selector: { matchLabels: { app: agent } }
    template:
      metadata: { labels: { app: agent } }
      spec:
        containers: [{ name: agent, image: agent }]
expect:
  warnings: []
  contains:
    spec:
      template:
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{ key: example.com/pool, operator: NotIn, values: [gpu] }]
                    matchFields: null
