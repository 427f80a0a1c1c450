# A cluster that several teams share. This folder is one config:
#   patchbay preview -c config --values clusters/us-1.yaml tracing.yaml web.yaml
apiVersion: patchbay.k8s/v1
kind: Config
values:
  region: eu-1
except:
  - { namespaces: [legacy], reason: to be switched off }
tenants:
  mutators: [sidecar, labels]
  match: { namespaces: [team-*] }
exceptions:
  namespace: patchbay
steps:
  - mutator: labels
    options:
      labels:
        example.com/region: ${{ values.region }}
  - mutator: resources
    options:
      requests: { cpu: 100m, memory: 128Mi }
