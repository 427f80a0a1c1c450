steps:
  sidecar: changed
warnings:
  - 'patchbay: sidecar: the pod loses its Guaranteed QoS class, unless a LimitRange gives container "agent" both cpu and memory'
patch:
  - op: add
    path: /spec/initContainers
    value:
      - name: agent
        image: registry.example/platform/agent:1
        restartPolicy: Always
        resources:
          requests:
            cpu: "0"
            memory: "0"
