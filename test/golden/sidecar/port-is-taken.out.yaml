steps:
  sidecar: 'skipped: containers "agent" and "app" both use port 8080/TCP, and only one could listen on it'
warnings:
  - 'patchbay: sidecar: nothing was added: containers "agent" and "app" both use port 8080/TCP, and only one could listen on it'
