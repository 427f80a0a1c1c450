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
      - name: B
        valueFrom:
          fileKeyRef:
            volumeName: settings-patchbay
            path: env
            key: B
  - op: add
    path: /spec/initContainers
    value:
      - name: fetch
        image: fetch
        volumeMounts:
          - name: settings-patchbay
            mountPath: /out
      - name: agent
        image: agent
        env:
          - name: A
            valueFrom:
              fileKeyRef:
                volumeName: settings-patchbay
                path: env
                key: A
        restartPolicy: Always
  - op: add
    path: /metadata/annotations
    value:
      cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: settings-patchbay
