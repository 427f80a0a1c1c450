# With 20-security.yaml: every top-level key of a config.
apiVersion: patchbay.k8s/v1
kind: Config
values: { region: eu-1, sizes: { memory: 128Mi } }
except: [{ namespaces: [agents], reason: node agents }]
workloads:
  feedback: deny
  kinds: [{ apiResource: trainers.example.com, kind: Trainer, templates: [/spec/workers/*/template] }]
tenants:
  mutators: [sidecar, labels, patch, tolerations, resources]
  match: { namespaces: [shop, data] }
  users: [admin]
  groups: [ci]
exceptions: { namespace: platform }
steps:
  - mutator: labels
    options: { labels: { region: '${{ values.region }}' } }
  - mutator: resources
    options: { requests: { memory: '${{ values.sizes.memory }}' } }
