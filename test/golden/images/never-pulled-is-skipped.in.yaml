options: {rewrite: [{from: docker.io, to: cache.example.com/docker}]}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    containers:
      - {name: local, image: tool, imagePullPolicy: Never}
      - {name: app, image: nginx}
    volumes: [{name: model, image: {reference: model, pullPolicy: Never}}]
