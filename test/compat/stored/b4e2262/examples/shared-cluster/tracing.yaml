# A team's own sidecar, for the new pods of its namespace.
apiVersion: patchbay.k8s/v1
kind: NamespaceConfig
metadata: { name: tracing, namespace: team-a }
spec:
  steps:
    - mutator: sidecar
      name: otel
      options:
        containers: [{ name: otel, image: 'registry.example.com/otel:1' }]
