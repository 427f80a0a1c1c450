options: {affinity: [{key: pool, operator: NotIn, values: [gpu]}], daemonSets: false}
object:
  apiVersion: v1
  kind: Pod
  metadata: {generateName: agent-, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent}]}
  spec:
    containers: [{name: app, image: app}]
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchFields: [{key: metadata.name, operator: In, values: [node-a]}]
