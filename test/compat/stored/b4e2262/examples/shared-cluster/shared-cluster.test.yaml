apiVersion: patchbay.k8s/v1
kind: Test
name: a team's sidecar gets the platform's defaults
config: config
values: clusters/us-1.yaml
customResources: [tracing.yaml]
input: web.yaml
expect:
  steps: { tracing/otel: changed }
  contains:
    spec:
      template:
        metadata: { labels: { example.com/region: us-1 } }
        spec:
          initContainers: [{ name: otel, resources: { requests: { cpu: 100m } } }]
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a team cannot use a mutator that is not on the list
config: config
input:
  apiVersion: patchbay.k8s/v1
  kind: NamespaceConfig
  metadata: { name: host, namespace: team-a }
  spec:
    steps: [{ mutator: patch, options: { defaults: { spec: { hostname: mine } } } }]
expect:
  denial: tenants may not use patch
---
apiVersion: patchbay.k8s/v1
kind: Test
name: the exception spares the debugging pod
config: config
customResources: [incident.yaml]
now: 2027-03-01T17:59:00Z
input: debug-pod.yaml
expect:
  steps: { privileged: exempt }
  warnings: [incident-4711]
---
apiVersion: patchbay.k8s/v1
kind: Test
name: the exception ends at its time
config: config
customResources: [incident.yaml]
now: 2027-03-01T18:00:00Z
input: debug-pod.yaml
expect:
  denial: privileged
---
apiVersion: patchbay.k8s/v1
kind: Test
name: the top-level except holds for another file's step
config: config
namespace: legacy
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: old }
  spec:
    containers: [{ name: app, image: old, securityContext: { privileged: true } }]
expect:
  unchanged: true
