options:
  onVolumeConflict: reuse
  volumes: [{name: logs, emptyDir: {}}, {name: theirs, emptyDir: {}}]
object:
  apiVersion: v1
  kind: Pod
  metadata:
    name: app
    managedFields: [{manager: kubectl, fieldsV1: {"f:spec": {"f:containers": {'k:{"name":"app"}': {}}}}}]
  spec:
    containers: [{name: app, image: app}]
    volumes: [{name: logs, emptyDir: {}}, {name: theirs, hostPath: {path: /data}}]
