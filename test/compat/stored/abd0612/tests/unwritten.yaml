# Tests with no expectations, which `--update` wrote.
apiVersion: patchbay.k8s/v1
kind: Test
name: a pod from a file
namespace: { name: shop, labels: { team: checkout }, annotations: { example.com/owner: ann } }
user: { name: ann, groups: [dev] }
input: pod.yaml
expect:
  object:
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels:
        team: checkout
        creator: ann
      annotations:
        patchbay.k8s/applied: "resources,sidecar,labels,tolerations,images"
    spec:
      containers:
        - name: app
          image: cache.example/hub/library/nginx
          resources:
            requests:
              cpu: 50m
              memory: 256Mi
            limits:
              memory: 256Mi
      tolerations:
        - key: node.kubernetes.io/not-ready
          operator: Exists
          effect: NoExecute
          tolerationSeconds: 60
      initContainers:
        - name: agent
          image: cache.example/hub/fluent/fluent-bit:3.1
          args:
            - "no"
            - "0755"
            - "a: b"
            - |-
              two
              lines
            - ""
          restartPolicy: Always
          resources:
            requests:
              cpu: 50m
              memory: 256Mi
            limits:
              memory: 256Mi
  warnings:
    - "patchbay audit: node-selector: would add /spec/nodeSelector"
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a workload with values that are awkward to write
namespace: data
input:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    annotations: { answer: 'yes', mode: '0644', script: "a\n  b\n", quote: 'it''s "so" # not a comment', city: Zürich }
  spec:
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers:
          [{ name: app, image: nginx, securityContext: { privileged: true }, resources: { limits: { cpu: 0.5 } } }]
        volumes: [{ name: key, secret: { secretName: key, defaultMode: 0400 } }]
expect:
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      annotations:
        answer: "yes"
        mode: "0644"
        script: |
          a
            b
        quote: "it's \"so\" # not a comment"
        city: "Zürich"
    spec:
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
            creator: system-serviceaccount-kube-system-replicaset-controller
          annotations:
            patchbay.k8s/applied: "privileged,resources,sidecar,labels,node-selector,tolerations,images"
        spec:
          containers:
            - name: app
              image: cache.example/hub/library/nginx
              securityContext:
                privileged: false
              resources:
                limits:
                  cpu: 0.5
                  memory: 256Mi
                requests:
                  memory: 256Mi
          volumes:
            - name: key
              secret:
                secretName: key
                defaultMode: 256
          tolerations:
            - key: node.kubernetes.io/not-ready
              operator: Exists
              effect: NoExecute
              tolerationSeconds: 60
          initContainers:
            - name: agent
              image: cache.example/hub/fluent/fluent-bit:3.1
              args:
                - "no"
                - "0755"
                - "a: b"
                - |-
                  two
                  lines
                - ""
              restartPolicy: Always
              resources:
                requests:
                  cpu: 50m
                  memory: 256Mi
                limits:
                  cpu: 50m
                  memory: 256Mi
          nodeSelector:
            pool: apps
  warnings:
    - "patchbay: privileged: container \"app\": securityContext.privileged was set to false"
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a denial
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: greedy }
  spec: { containers: [{ name: app, image: nginx, resources: { limits: { memory: 8Gi } } }] }
expect:
  denial: "step resources: container \"app\" has requests.memory 8Gi (lower it to the maximum, 4Gi)"
  warnings:
    - "patchbay audit: node-selector: would add /spec/nodeSelector"
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a step that fails and is skipped
user: admin
input: { apiVersion: v1, kind: Pod, metadata: { name: fragile }, spec: { containers: [{ name: app, image: nginx }] } }
expect:
  object:
    apiVersion: v1
    kind: Pod
    metadata:
      name: fragile
      labels:
        creator: admin
      annotations:
        patchbay.k8s/applied: "resources,sidecar,labels,tolerations,images"
    spec:
      containers:
        - name: app
          image: cache.example/hub/library/nginx
          resources:
            requests:
              cpu: 50m
              memory: 256Mi
            limits:
              memory: 256Mi
      tolerations:
        - key: node.kubernetes.io/not-ready
          operator: Exists
          effect: NoExecute
          tolerationSeconds: 60
      initContainers:
        - name: agent
          image: cache.example/hub/fluent/fluent-bit:3.1
          args:
            - "no"
            - "0755"
            - "a: b"
            - |-
              two
              lines
            - ""
          restartPolicy: Always
          resources:
            requests:
              cpu: 50m
              memory: 256Mi
            limits:
              memory: 256Mi
  warnings:
    - "patchbay audit: node-selector: would add /spec/nodeSelector"
    - "patchbay: owner: failed and was skipped: the expression object.metadata.labels.absent failed: No such key: absent"
---
apiVersion: patchbay.k8s/v1
kind: Test
name: no change
input: { apiVersion: v1, kind: ConfigMap, metadata: { name: settings } }
expect:
  unchanged: true
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a deletion
operation: DELETE
input: { apiVersion: v1, kind: ConfigMap, metadata: { name: settings, labels: { keep: 'true' } } }
expect:
  denial: "step protect: configmaps \"settings\" is protected, and it may not be deleted; ask for an exception"
---
apiVersion: patchbay.k8s/v1
kind: Test
name: an update
oldObject: pod.yaml
input: { apiVersion: v1, kind: Pod, metadata: { name: web }, spec: { containers: [{ name: app, image: 'nginx:2' }] } }
expect:
  object:
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        patchbay.k8s/applied: images
    spec:
      containers:
        - name: app
          image: cache.example/hub/library/nginx:2
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a debug container
subresource: ephemeralcontainers
oldObject: pod.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    containers: [{ name: app, image: nginx }]
    ephemeralContainers: [{ name: debug, image: busybox, securityContext: { privileged: true } }]
expect:
  object:
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
    spec:
      containers:
        - name: app
          image: nginx
      ephemeralContainers:
        - name: debug
          image: cache.example/hub/library/busybox
          securityContext:
            privileged: false
  warnings:
    - "patchbay: privileged: container \"debug\": securityContext.privileged was set to false"
---
apiVersion: patchbay.k8s/v1
kind: Test
name: an eviction, with a config of its own
config: ../examples/safe-drains.yaml
subresource: eviction
now: 2027-01-01T00:00:00Z
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: leader, annotations: { patchbay.k8s/hold-eviction-until: '2027-01-01T00:10:00Z' } }
  spec: { containers: [{ name: app, image: nginx }] }
expect:
  denial: "step eviction-hold: pod \"leader\" is held until 2027-01-01T00:10:00Z; wait, or remove its annotation patchbay.k8s/hold-eviction-until"
