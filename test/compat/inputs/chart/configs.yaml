configs:
  20-tenants: { tenants: { mutators: [labels] }, exceptions: { namespace: patchbay } }
  30-text: |
    apiVersion: patchbay.k8s/v1
    kind: Config
    steps: [{ mutator: disruption-budget }]
