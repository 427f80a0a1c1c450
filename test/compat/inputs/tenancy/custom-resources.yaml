apiVersion: patchbay.k8s/v1
kind: NamespaceConfig
metadata: { name: tracing, namespace: shop }
spec:
  steps:
    - mutator: sidecar
      name: otel
      except: [{ annotations: { example.com/tracing: 'off' }, reason: opted out, until: '2999-01-01' }]
      options:
        containers: [{ name: otel, image: 'registry.example.com/otel:1', ports: [{ containerPort: 4318 }] }]
        env: [{ name: SERVICE, value: '${{ request.namespace }}-${{ size(object.spec.containers) }}' }]
    - mutator: labels
      match:
        - { objectSelector: { matchExpressions: [{ key: untraced, operator: DoesNotExist }] } }
        - { when: 'size(object.spec.containers) > 1' }
      options:
        labels: { traced: 'yes' }
        annotations: { example.com/ports: "${{ cel.bind(port, 4318, [port, 'http'].map(x, string(x)).join('/')) }}" }
    - mutator: patch
      onError: skip
      options: { defaults: { spec: { hostAliases: [{ ip: 192.0.2.1, hostnames: [collector] }] } } }
    - mutator: resources
      mode: audit
      options: { requests: { cpu: 20m } }
---
apiVersion: patchbay.k8s/v1
kind: NamespaceConfig
metadata: { name: not-a-tenant, namespace: agents }
spec:
  steps: [{ mutator: labels, options: { labels: { never: added } } }]
---
apiVersion: patchbay.k8s/v1
kind: StepException
metadata: { name: incident, namespace: platform }
spec:
  steps: [priv*]
  match:
    - { namespaces: [shop], annotations: { example.com/logs: 'false' } }
    - { namespaces: [team-*], when: "object.metadata.name == 'debug'" }
  reason: incident 4711
  until: '2999-01-01T18:00:00Z'
---
apiVersion: patchbay.k8s/v1
kind: StepException
metadata: { name: ended, namespace: platform }
spec:
  steps: [no-critical]
  match: { namespaces: [data] }
  until: '2020-01-01'
