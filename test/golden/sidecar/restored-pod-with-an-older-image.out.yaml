steps:
  sidecar: 'skipped: the pod has its own container "agent", which runs "agent:1" and not "agent:2"'
warnings:
  - 'patchbay: sidecar: nothing was added: the pod has its own container "agent", which runs "agent:1" and not "agent:2"'
