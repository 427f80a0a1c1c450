# The security team's file.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: privileged
    options: { onViolation: deny }
