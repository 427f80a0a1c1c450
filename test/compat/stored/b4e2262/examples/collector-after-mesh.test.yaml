apiVersion: patchbay.k8s/v1
kind: Test
name: the collector starts between the mesh and the migration, with its file
config: collector-after-mesh.yaml
namespace: shop
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: orders }
  spec:
    initContainers:
      - { name: istio-validation, image: mesh }
      - { name: istio-proxy, image: mesh, restartPolicy: Always }
      - { name: migrate, image: orders }
    containers: [{ name: app, image: orders }]
expect:
  warnings: []
  contains:
    metadata:
      annotations:
        collector.files.patchbay.k8s/e26d9331a15b: |
          receivers:
            otlp: { protocols: { http: { endpoint: 'localhost:4318' } } }
          exporters:
            otlphttp:
              endpoint: http://gateway.telemetry:4318
              headers: { x-tenant: 'shop' }
          service:
            pipelines:
              traces: { receivers: [otlp], exporters: [otlphttp] }
    spec:
      initContainers:
        - name: istio-proxy
        - name: collector
          restartPolicy: Always
          volumeMounts: [{ mountPath: /etc/collector/config.yaml }]
        - name: migrate
          env: [{ name: OTEL_EXPORTER_OTLP_ENDPOINT, value: 'http://localhost:4318' }]
---
apiVersion: patchbay.k8s/v1
kind: Test
name: without a mesh, it starts first
config: collector-after-mesh.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: orders }
  spec:
    initContainers: [{ name: migrate, image: orders }]
    containers: [{ name: app, image: orders }]
expect:
  contains:
    spec:
      initContainers: [{ name: collector }, { name: migrate }]
