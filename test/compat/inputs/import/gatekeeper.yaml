# One mutator of each kind that `import` reads.
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata: { name: non-root }
spec:
  applyTo: [{ groups: [''], versions: [v1], kinds: [Pod] }]
  match: { excludedNamespaces: [agent*] }
  location: 'spec.containers[name: *].securityContext.runAsNonRoot'
  parameters:
    pathTests: [{ subPath: 'spec.containers[name: *].securityContext', condition: MustNotExist }]
    assign: { value: true }
---
apiVersion: mutations.gatekeeper.sh/v1
kind: AssignMetadata
metadata: { name: origin }
spec:
  match:
    kinds: [{ apiGroups: [''], kinds: [Pod, PersistentVolumeClaim] }]
    namespaceSelector: { matchLabels: { team: checkout } }
  location: metadata.labels.origin
  parameters: { assign: { fromMetadata: { field: namespace } } }
---
apiVersion: mutations.gatekeeper.sh/v1alpha1
kind: AssignImage
metadata: { name: mirror }
spec:
  applyTo: [{ groups: [''], versions: [v1], kinds: [Pod] }]
  location: 'spec.containers[name: *].image'
  parameters: { assignDomain: mirror.example, assignTag: ':stable' }
---
apiVersion: mutations.gatekeeper.sh/v1
kind: ModifySet
metadata: { name: verbose }
spec:
  applyTo: [{ groups: [''], versions: [v1], kinds: [Pod] }]
  location: 'spec.containers[name: app].args'
  parameters: { operation: merge, values: { fromList: [--verbose] } }
