steps:
  sidecar: changed
warnings:
  - 'patchbay: sidecar: containers "agent" and "app" both have a port named "metrics"; a Service reaches only one'
  - 'patchbay: sidecar: containers "agent" and "app" both ask for hostPort 9090; "agent" goes without it'
patch:
  - op: add
    path: /spec/containers/1
    value:
      name: agent
      image: agent
      ports:
        - containerPort: 9090
          name: metrics
        - containerPort: 53
          protocol: UDP
