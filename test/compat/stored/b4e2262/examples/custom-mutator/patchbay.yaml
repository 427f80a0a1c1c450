# The module is listed first, and still sees the limits that the later step fills in.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: ./go-memory-limit.js
    options: { percent: 75 }
  - mutator: resources
    options:
      limits: { memory: 1Gi }
