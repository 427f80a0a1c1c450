steps:
  pod-security: changed
patch:
  - op: add
    path: /spec/containers/0/securityContext/capabilities/drop/1
    value: ALL
  - op: add
    path: /spec/containers/0/securityContext/allowPrivilegeEscalation
    value: false
  - op: add
    path: /spec/containers/0/securityContext/seccompProfile
    value:
      type: RuntimeDefault
  - op: add
    path: /spec/containers/0/securityContext/runAsNonRoot
    value: true
  - op: add
    path: /spec/containers/0/securityContext/runAsGroup
    value: 10002
  - op: add
    path: /spec/initContainers/0/securityContext
    value:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
          - ALL
      seccompProfile:
        type: RuntimeDefault
      runAsNonRoot: true
      runAsUser: 10001
      runAsGroup: 10002
  - op: add
    path: /spec/securityContext
    value:
      fsGroup: 10003
      fsGroupChangePolicy: OnRootMismatch
