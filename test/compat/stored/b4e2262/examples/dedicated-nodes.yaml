# Each customer's pods run on that customer's nodes, and cannot ask for another's.
# Nodes are labelled and tainted example.com/customer=NAME, and namespaces carry the same label.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: node-selector
    match: &customers
      namespaceSelector:
        matchExpressions: [{ key: example.com/customer, operator: Exists }]
    options:
      namespaceAnnotation: false
      default:
        example.com/customer: ${{ namespaceObject.metadata.labels['example.com/customer'] }}
  - mutator: tolerations
    match: *customers
    options:
      namespaceAnnotation: false
      add:
        - &own
          key: example.com/customer
          value: ${{ namespaceObject.metadata.labels['example.com/customer'] }}
          effect: NoSchedule
      allowed: [*own]
