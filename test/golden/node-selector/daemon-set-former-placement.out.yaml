steps:
  node-selector: changed
warnings:
  - 'patchbay: node-selector: its pods leave "pool=gpu", "zone=a", which namespace "shop" no longer allows'
patch:
  - op: replace
    path: /spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchExpressions/0/values/0
    value: b
  - op: replace
    path: /spec/template/spec/nodeSelector/pool
    value: general
