steps:
  - mutator: sidecar
    options:
      containers: [{name: agent, image: agent, resources: {requests: {cpu: 50m}, limits: {memory: 64Mi}}}]
  - mutator: resources
    options: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 512Mi}}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    resources: {requests: {cpu: '1'}}
    containers: [{name: app, image: app}]
