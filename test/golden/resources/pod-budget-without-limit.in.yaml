options: {max: {cpu: 1}}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    resources: {requests: {cpu: 1m}}
    containers: [{name: app, image: app}]
