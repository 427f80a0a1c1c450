steps:
  sidecar: changed
  resources: changed
warnings:
  - 'patchbay: sidecar: the pod loses its Guaranteed QoS class, unless a LimitRange gives container "agent" both cpu and memory'
  - 'patchbay: resources: container "agent": requests.memory was changed from 0 to 4Mi, to be within bounds'
patch:
  - op: add
    path: /spec/initContainers
    value:
      - name: agent
        image: agent
        resources:
          requests:
            memory: 4Mi
            cpu: "0"
        restartPolicy: Always
