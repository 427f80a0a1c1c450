steps:
  sidecar: changed
patch:
  - op: add
    path: /spec/initContainers
    value:
      - name: setup
        image: setup
        resizePolicy:
          - resourceName: cpu
            restartPolicy: NotRequired
      - name: native
        image: native
        resizePolicy:
          - resourceName: memory
            restartPolicy: RestartContainer
        restartPolicy: Always
      - name: agent
        image: agent
        resizePolicy:
          - resourceName: memory
            restartPolicy: RestartContainer
        restartPolicy: Always
