# Jobs, and pods labelled example.com/interruptible=true, tolerate spot nodes and prefer them.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: tolerations
    name: tolerate-spot
    match: &interruptible
      - objectSelector:
          matchLabels: { example.com/interruptible: 'true' }
      - when: object.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'Job')
    options:
      namespaceAnnotation: false
      add: [{ key: example.com/capacity, value: spot, effect: NoSchedule }]
  - mutator: patch
    name: prefer-spot
    match: *interruptible
    options:
      defaults:
        spec:
          affinity:
            nodeAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  preference:
                    matchExpressions: [{ key: example.com/capacity, operator: In, values: [spot] }]
