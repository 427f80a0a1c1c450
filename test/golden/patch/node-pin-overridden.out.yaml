steps:
  patch: changed
warnings:
  - "patchbay: patch: spec.nodeName was not set, since a DaemonSet's pod belongs to the node that its controller chose"
  - "patchbay: patch: this DaemonSet's pod keeps its node, and stays Pending if that does not meet the new node affinity; use node-selector's affinity, or exempt DaemonSets' pods"
patch:
  - op: add
    path: /spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/1
    value:
      matchFields:
        - key: metadata.name
          operator: In
          values:
            - node-a
        - key: metadata.name
          operator: In
          values:
            - node-b
  - op: add
    path: /spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchExpressions
    value:
      - key: pool
        operator: NotIn
        values:
          - gpu
