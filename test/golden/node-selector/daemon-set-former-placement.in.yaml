options:
  default: pool=general
  affinity: [{key: zone, operator: In, values: [b]}]
oldObject:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: &metadata {name: agent, annotations: {patchbay.k8s/applied: node-selector}}
  spec:
    template:
      spec:
        nodeSelector: &selector {pool: gpu, disk: ssd}
        affinity: &affinity
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]
        containers: [{name: app, image: app}]
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: *metadata
  spec:
    template:
      spec:
        nodeSelector: *selector
        affinity: *affinity
        containers: [{name: app, image: "app:2"}]
