options: {default: pool=general}
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    template:
      spec:
        containers: [{name: app, image: app}]
