# A priority class, a spread over zones and fewer DNS lookups, each only where the pod has made no choice.
# The PriorityClass business must exist.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: patch
    name: priority-and-ndots
    options:
      defaults:
        spec:
          priorityClassName: business
          dnsConfig:
            options: [{ name: ndots, value: '2' }]
  - mutator: patch
    name: spread-over-zones
    match:
      objectSelector:
        matchExpressions: [{ key: app.kubernetes.io/name, operator: Exists }]
    options:
      lists: ifAbsent
      defaults:
        spec:
          topologySpreadConstraints:
            - topologyKey: topology.kubernetes.io/zone
              maxSkew: 1
              whenUnsatisfiable: ScheduleAnyway
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: ${{ object.metadata.labels['app.kubernetes.io/name'] }}
