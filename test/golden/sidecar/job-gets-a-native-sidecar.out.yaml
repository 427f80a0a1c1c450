steps:
  sidecar: changed
patch:
  - op: add
    path: /spec/imagePullSecrets/1
    value:
      name: platform
  - op: add
    path: /spec/initContainers/1
    value:
      name: fetch-config
      image: registry.example/platform/fetch:1
  - op: add
    path: /spec/initContainers/2
    value:
      name: agent
      image: registry.example/platform/agent:1
      volumeMounts:
        - name: logs
          mountPath: /logs
      readinessProbe:
        httpGet:
          port: 9090
      restartPolicy: Always
  - op: add
    path: /spec/containers/0/volumeMounts
    value:
      - name: logs
        mountPath: /var/log/app
  - op: add
    path: /spec/initContainers/0/volumeMounts
    value:
      - name: logs
        mountPath: /var/log/app
  - op: add
    path: /spec/volumes
    value:
      - name: logs
        emptyDir: {}
  - op: add
    path: /metadata/annotations
    value:
      cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: logs
