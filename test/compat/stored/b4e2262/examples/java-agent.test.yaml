apiVersion: patchbay.k8s/v1
kind: Test
name: the app and its migration get the agent beside their own options
config: java-agent.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: orders, annotations: { example.com/java-agent: 'true' } }
  spec:
    initContainers: [{ name: migrate, image: orders }]
    containers:
      - { name: app, image: orders, env: [{ name: JAVA_TOOL_OPTIONS, value: -Xmx1g }] }
expect:
  warnings: []
  contains:
    metadata:
      annotations: { cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: java-agent }
    spec:
      initContainers:
        - name: copy-java-agent
        - name: migrate
          env: [{ name: JAVA_TOOL_OPTIONS, value: '-javaagent:/java-agent/agent.jar' }]
      containers:
        - name: app
          env: [{ name: JAVA_TOOL_OPTIONS, value: '-Xmx1g -javaagent:/java-agent/agent.jar' }]
          volumeMounts: [{ name: java-agent, mountPath: /java-agent }]
---
apiVersion: patchbay.k8s/v1
kind: Test
name: options from an optional key are left alone, with a warning
config: java-agent.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: orders, annotations: { example.com/java-agent: 'true' } }
  spec:
    containers:
      - name: app
        image: orders
        env:
          - name: JAVA_TOOL_OPTIONS
            valueFrom: { configMapKeyRef: { name: orders, key: jvm, optional: true } }
expect:
  warnings: [its source is optional]
---
apiVersion: patchbay.k8s/v1
kind: Test
name: a pod that does not ask gets nothing
config: java-agent.yaml
input:
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    containers: [{ name: app, image: web }]
expect:
  unchanged: true
