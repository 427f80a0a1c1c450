steps:
  sidecar: changed
patch:
  - op: add
    path: /spec/volumes/1
    value:
      name: settings-patchbay
      emptyDir: {}
  - op: add
    path: /spec/containers/0/env
    value:
      - name: A
        valueFrom:
          fileKeyRef:
            volumeName: settings-patchbay
            path: env
            key: A
  - op: add
    path: /metadata/annotations
    value:
      cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: settings-patchbay
