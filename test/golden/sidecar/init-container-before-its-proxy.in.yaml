options:
  position: last
  containers: [{name: proxy, image: proxy}]
  env: [{name: HTTPS_PROXY, value: 'http://127.0.0.1:3128'}]
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    initContainers: [{name: migrate, image: app}]
    containers: [{name: app, image: app}]
