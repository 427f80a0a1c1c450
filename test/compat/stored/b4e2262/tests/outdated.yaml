# Tests whose expectations were wrong, until `--update` corrected them.
apiVersion: patchbay.k8s/v1
kind: Test
name: parts of the result
input: pod.yaml
expect:
  allowed: true
  unchanged: false # A comment stays.
  warnings:
    - "patchbay audit: node-selector: would add /spec/nodeSelector"
  steps: { sidecar: changed, node-selector: audited }
  contains:
    metadata: { labels: { absent: null } }
    spec:
      containers:
        - { name: app, image: cache.example/hub/library/nginx, resources: { requests: { cpu: 0.05 } } }
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a denial that is none
input: pod.yaml
expect: { contains: {apiVersion: v1, kind: Pod, metadata: {name: web, annotations: {patchbay.k8s/applied: "resources,sidecar,labels,tolerations,images"}}, spec: {containers: [{name: app, image: cache.example/hub/library/nginx, resources: {requests: {cpu: 50m, memory: 256Mi}, limits: {memory: 256Mi}}}], tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 60}], initContainers: [{name: agent, image: cache.example/hub/fluent/fluent-bit:3.1, args: ["no", "0755", "a: b", "two\nlines", ""], restartPolicy: Always, resources: {requests: {cpu: 50m, memory: 256Mi}, limits: {memory: 256Mi}}}]}} }
