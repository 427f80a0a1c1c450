# A telemetry collector that brings its own config file, so no namespace needs a ConfigMap. It starts after the mesh's
# proxy, which it needs to reach its backend, and before the app's init containers, which send to it.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: sidecar
    name: collector
    options:
      position: { after: [istio-*, linkerd-*] }
      containers:
        - name: collector
          image: registry.example.com/otel-collector:0.140
          args: [--config=/etc/collector/config.yaml]
          resources:
            requests: { cpu: 20m, memory: 64Mi }
            limits: { memory: 128Mi }
      files:
        /etc/collector/config.yaml: |
          receivers:
            otlp: { protocols: { http: { endpoint: 'localhost:4318' } } }
          exporters:
            otlphttp:
              endpoint: http://gateway.telemetry:4318
              headers: { x-tenant: '${{ request.namespace }}' }
          service:
            pipelines:
              traces: { receivers: [otlp], exporters: [otlphttp] }
      targets: ['!istio-*', '!linkerd-*']
      env:
        - { name: OTEL_EXPORTER_OTLP_ENDPOINT, value: 'http://localhost:4318' }
