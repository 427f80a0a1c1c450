steps:
  disruption-budget: changed
patch:
  - op: add
    path: /spec/unhealthyPodEvictionPolicy
    value: AlwaysAllow
