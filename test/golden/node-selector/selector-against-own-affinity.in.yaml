options: {default: pool=general}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: router}
  spec:
    containers: [{name: app, image: app}]
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions: [{key: pool, operator: In, values: [infra]}]
