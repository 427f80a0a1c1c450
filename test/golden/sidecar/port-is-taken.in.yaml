options:
  containers: [{name: agent, image: agent, ports: [{containerPort: 8080}]}]
  env: [{name: AGENT, value: 'on'}]
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    containers: [{name: app, image: app, ports: [{containerPort: 8080, protocol: TCP}]}]
