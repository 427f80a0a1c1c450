steps:
  sidecar: changed
patch:
  - op: add
    path: /spec/volumes
    value:
      - name: queue
        emptyDir: {}
