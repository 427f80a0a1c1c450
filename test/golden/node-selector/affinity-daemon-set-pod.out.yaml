steps:
  node-selector: changed
warnings:
  - "patchbay: node-selector: this DaemonSet's pod stays Pending if its node does not meet \"pool!=gpu\"; remove daemonSets: false"
patch:
  - op: add
    path: /spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchExpressions
    value:
      - key: pool
        operator: NotIn
        values:
          - gpu
