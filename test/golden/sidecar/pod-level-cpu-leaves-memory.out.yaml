steps:
  sidecar: changed
  resources: changed
patch:
  - op: add
    path: /spec/containers/0/resources
    value:
      requests:
        memory: 128Mi
      limits:
        memory: 512Mi
  - op: add
    path: /spec/initContainers
    value:
      - name: agent
        image: agent
        resources:
          limits:
            memory: 64Mi
        restartPolicy: Always
