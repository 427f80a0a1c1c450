steps:
  pod-security: changed
patch:
  - op: add
    path: /spec/securityContext/fsGroup
    value: 10001
  - op: add
    path: /spec/securityContext/fsGroupChangePolicy
    value: Always
