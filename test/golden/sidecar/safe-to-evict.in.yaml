options:
  containers:
    - name: agent
      image: agent
      volumeMounts:
        - {name: logs, mountPath: /logs}
        - {name: node, mountPath: /node}
        - {name: memory, mountPath: /memory}
        - {name: shared, mountPath: /shared}
  volumes:
    - {name: logs, emptyDir: {}}
    - {name: node, hostPath: {path: /var/log}}
    - {name: memory, emptyDir: {medium: Memory}}
    - {name: shared, emptyDir: {}}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app, annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: cache}}
  spec:
    containers: [{name: app, image: app}]
    volumes: [{name: logs, emptyDir: {sizeLimit: 1Gi}}, {name: shared, emptyDir: {}}, {name: cache, emptyDir: {}}]
