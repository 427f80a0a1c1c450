# A database proxy for pods that name their database. As the first init container, with a startup probe,
# it is accepting connections before a migration starts, and it does not keep a Job from finishing.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: sidecar
    name: sql-proxy
    match:
      annotations: { example.com/database: '*' }
    options:
      position: first
      containers:
        - name: sql-proxy
          image: registry.example.com/sql-proxy:2.14
          args: [--port=5432, "--instance=${{ object.metadata.annotations['example.com/database'] }}"]
          startupProbe:
            tcpSocket: { port: 5432 }
            periodSeconds: 1
            failureThreshold: 60
      env:
        - { name: PGHOST, value: 127.0.0.1 }
