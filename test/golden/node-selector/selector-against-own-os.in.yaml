options: {default: kubernetes.io/os=linux}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    containers: [{name: app, image: app}]
    os: {name: windows}
