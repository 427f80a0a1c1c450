steps:
  sidecar: changed
warnings:
  - 'patchbay: sidecar: container "app" does not get the mount at "/data": it has its own use for that path or volume'
  - 'patchbay: sidecar: container "disk" does not get the mount at "/data": it has its own use for that path or volume'
patch:
  - op: add
    path: /spec/volumes/2
    value:
      name: data-patchbay-2
      emptyDir: {}
  - op: add
    path: /spec/containers/2/volumeMounts
    value:
      - name: data-patchbay-2
        mountPath: /data
  - op: add
    path: /spec/initContainers
    value:
      - name: agent
        image: agent
        volumeMounts:
          - name: data-patchbay-2
            mountPath: /data
        restartPolicy: Always
  - op: add
    path: /metadata/annotations
    value:
      cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: data-patchbay-2
