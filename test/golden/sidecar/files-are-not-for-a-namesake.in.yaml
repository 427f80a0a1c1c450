options:
  containers: [{name: app, image: app}]
  files: {/etc/agent.yaml: text}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    containers: [{name: app, image: app}]
