# Defaults and ceilings by the namespace label example.com/tier. A namespace without it is small.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: resources
    name: large
    match: &large
      namespaceSelector:
        matchLabels: { example.com/tier: large }
    options:
      requests: { cpu: 500m, memory: 1Gi }
      limits: { memory: 2Gi }
      max: { memory: 32Gi }
  - mutator: resources
    name: small
    except: *large
    options:
      requests: { cpu: 50m, memory: 64Mi }
      limits: { memory: 256Mi }
      max: { memory: 2Gi }
