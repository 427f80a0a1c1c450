apiVersion: v1
kind: Pod
metadata: { name: debug, namespace: shop, labels: { app: debug } }
spec:
  containers: [{ name: shell, image: 'registry.example.com/tools:1', securityContext: { privileged: true } }]
