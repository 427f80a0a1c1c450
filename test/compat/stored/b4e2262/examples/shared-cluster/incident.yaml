# Lets one debugging pod be privileged, for one evening.
apiVersion: patchbay.k8s/v1
kind: StepException
metadata: { name: incident-4711, namespace: patchbay }
spec:
  steps: [privileged]
  match: { namespaces: [shop], objectSelector: { matchLabels: { app: debug } } }
  reason: incident 4711
  until: '2027-03-01T18:00:00Z'
