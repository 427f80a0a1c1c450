# A test with no expectations, which `--update` wrote.
apiVersion: patchbay.k8s/v1
kind: Test
name: a tenant's steps and other values
config: ../tenancy/config
values: { region: us-1 }
customResources: [../tenancy/custom-resources.yaml]
namespace: shop
user: { name: bot, groups: [ci] }
input: pod.yaml
expect:
  object:
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels:
        traced: "yes"
        region: us-1
      annotations:
        example.com/ports: 4318/http
        patchbay.k8s/applied: "tracing/otel,tracing/labels,tracing/patch,labels,resources"
    spec:
      containers:
        - name: app
          image: nginx
          resources:
            requests:
              memory: 128Mi
          env:
            - name: SERVICE
              value: shop-1
      initContainers:
        - name: otel
          image: registry.example.com/otel:1
          ports:
            - containerPort: 4318
          restartPolicy: Always
          resources:
            requests:
              memory: 128Mi
      hostAliases:
        - ip: 192.0.2.1
          hostnames:
            - collector
  warnings:
    - "patchbay audit: tracing/resources: would add /spec/initContainers/0/resources, add /spec/containers/0/resources/requests"
