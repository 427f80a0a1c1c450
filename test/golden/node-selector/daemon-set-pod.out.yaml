steps:
  node-selector: changed
warnings:
  - "patchbay: node-selector: this DaemonSet's pod stays Pending if its node lacks \"pool=general\"; add that to the DaemonSet's nodeSelector, or restart its rollout"
patch:
  - op: add
    path: /spec/nodeSelector
    value:
      pool: general
