options:
  native: false
  containers: [{name: agent, image: agent, ports: [{name: metrics, containerPort: 9090, hostPort: 9090}, {containerPort: 53, protocol: UDP}]}]
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    containers: [{name: app, image: app, ports: [{name: metrics, containerPort: 8080, hostPort: 9090}, {containerPort: 53}]}]
