options: {default: pool=general}
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    template:
      spec:
        nodeSelector: {pool: gpu}
        containers: [{name: app, image: app}]
