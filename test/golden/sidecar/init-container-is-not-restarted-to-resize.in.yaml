options:
  initContainers:
    - {name: setup, image: setup, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: RestartContainer}]}
    - {name: native, image: native, restartPolicy: Always, resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}
  containers:
    - {name: agent, image: agent, resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    containers: [{name: app, image: app}]
