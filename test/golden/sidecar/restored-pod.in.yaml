options:
  containers: [{name: agent, image: agent:2, volumeMounts: [{name: logs, mountPath: /logs}]}]
  volumes: [{name: logs, emptyDir: {}}]
  volumeMounts: [{name: logs, mountPath: /var/log/app}]
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    containers:
      - {name: app, image: app, volumeMounts: [{name: logs, mountPath: /var/log/app}]}
      - {name: agent, image: agent:2, volumeMounts: [{name: logs, mountPath: /logs}]}
    volumes: [{name: logs, emptyDir: {sizeLimit: 1Gi}}]
