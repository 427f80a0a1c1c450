apiVersion: patchbay.k8s/v1
kind: Test
name: a good size becomes the volume
config: guarded-annotation.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: web, annotations: { example.com/scratch: 5Gi } }
  spec:
    containers: [{ name: app, image: web }]
expect:
  contains:
    spec:
      volumes: [{ name: scratch, emptyDir: { sizeLimit: 5Gi } }]
---
apiVersion: patchbay.k8s/v1
kind: Test
name: what is no size never reaches the later step
config: guarded-annotation.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: web, annotations: { example.com/scratch: lots } }
  spec:
    containers: [{ name: app, image: web }]
expect:
  denial: must be a size of at most 20Gi, not "lots"
  steps: { scratch-size: denied, scratch: skipped }
---
apiVersion: patchbay.k8s/v1
kind: Test
name: too large a size is refused
config: guarded-annotation.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: web, annotations: { example.com/scratch: 1Ti } }
  spec:
    containers: [{ name: app, image: web }]
expect:
  denial: at most 20Gi
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a pod without the annotation passes
config: guarded-annotation.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    containers: [{ name: app, image: web }]
expect:
  unchanged: true
