steps:
  sidecar: changed
warnings:
  - 'patchbay: sidecar: container "copy" is not at its position: it cannot pass "migrate", since one fills a volume for the other'
patch:
  - op: add
    path: /metadata/annotations
    value:
      cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: agent
