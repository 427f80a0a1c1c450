apiVersion: v1
kind: List
items:
  - apiVersion: patchbay.k8s/v1
    kind: NamespaceConfig
    metadata:
      creationTimestamp: "2026-12-31T09:25:37Z"
      generation: 1
      name: tracing
      namespace: shop
      resourceVersion: "215"
      uid: 71433047-e690-419b-b4e2-a07859bcadd3
    spec:
      steps:
        - except:
            - annotations:
                example.com/tracing: "off"
              reason: opted out
              until: "2999-01-01"
          mutator: sidecar
          name: otel
          options:
            containers:
              - image: registry.example.com/otel:1
                name: otel
                ports:
                  - containerPort: 4318
            env:
              - name: SERVICE
                value: ${{ request.namespace }}-${{ size(object.spec.containers) }}
        - match:
            - objectSelector:
                matchExpressions:
                  - key: untraced
                    operator: DoesNotExist
            - when: size(object.spec.containers) > 1
          mutator: labels
          options:
            annotations:
              example.com/ports: ${{ cel.bind(port, 4318, [port, 'http'].map(x, string(x)).join('/')) }}
            labels:
              traced: "yes"
        - mutator: patch
          onError: skip
          options:
            defaults:
              spec:
                hostAliases:
                  - hostnames:
                      - collector
                    ip: 192.0.2.1
        - mode: audit
          mutator: resources
          options:
            requests:
              cpu: 20m
    status:
      conditions:
        - lastTransitionTime: "2026-12-31T09:25:38Z"
          message: its steps run on new pods, if the namespace has opted in
          observedGeneration: 1
          reason: InEffect
          status: "True"
          type: Ready
      observedGeneration: 1
  - apiVersion: patchbay.k8s/v1
    kind: NamespaceConfig
    metadata:
      creationTimestamp: "2026-12-31T09:25:37Z"
      generation: 1
      name: not-a-tenant
      namespace: agents
      resourceVersion: "218"
      uid: 65c37ab6-bd14-4523-af98-708df897a8dc
    spec:
      steps:
        - mutator: labels
          options:
            labels:
              never: added
    status:
      conditions:
        - lastTransitionTime: "2026-12-31T09:25:39Z"
          message: the config's tenants.match leaves out the namespace "agents"
          observedGeneration: 1
          reason: NoEffect
          status: "False"
          type: Ready
      observedGeneration: 1
  - apiVersion: patchbay.k8s/v1
    kind: StepException
    metadata:
      creationTimestamp: "2026-12-31T09:25:37Z"
      generation: 1
      name: incident
      namespace: platform
      resourceVersion: "216"
      uid: 36ebfb54-c9f3-4d15-b715-8eb9646660bc
    spec:
      match:
        - annotations:
            example.com/logs: "false"
          namespaces:
            - shop
        - namespaces:
            - team-*
          when: object.metadata.name == 'debug'
      reason: incident 4711
      steps:
        - priv*
      until: "2999-01-01T18:00:00Z"
    status:
      conditions:
        - lastTransitionTime: "2026-12-31T09:25:38Z"
          message: it counts until 2999-01-01T18:00:00Z
          observedGeneration: 1
          reason: InEffect
          status: "True"
          type: Ready
      observedGeneration: 1
  - apiVersion: patchbay.k8s/v1
    kind: StepException
    metadata:
      creationTimestamp: "2026-12-31T09:25:37Z"
      generation: 1
      name: ended
      namespace: platform
      resourceVersion: "217"
      uid: 74a78918-89fc-4b76-b4f5-287d65283d05
    spec:
      match:
        namespaces:
          - data
      steps:
        - no-critical
      until: "2020-01-01"
    status:
      conditions:
        - lastTransitionTime: "2026-12-31T09:25:38Z"
          message: it ended at 2020-01-01
          observedGeneration: 1
          reason: Expired
          status: "False"
          type: Ready
      observedGeneration: 1
