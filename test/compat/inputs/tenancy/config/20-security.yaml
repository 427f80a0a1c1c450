apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: privileged
    options: { onViolation: deny }
  - mutator: require
    name: no-critical
    options:
      that: ${{ object.spec.?priorityClassName.orValue('') != 'critical' }}
      message: use another priority class
