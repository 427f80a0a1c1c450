# Rules for which `import` writes many kinds of CEL, all of which a later release must still evaluate.
apiVersion: v1
kind: ConfigMap
metadata: { name: settings, namespace: kyverno }
data: { region: eu-1 }
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: { name: pods }
spec:
  rules:
    - name: anchors
      match: &pods { any: [{ resources: { kinds: [Pod] } }] }
      exclude: { any: [{ resources: { namespaces: [agent*] } }] }
      mutate:
        patchStrategicMerge:
          spec:
            +(dnsConfig): { options: [{ name: ndots, value: '2' }] }
            containers: [{ (image): '*:1*', terminationMessagePolicy: FallbackToLogsOnError }]
    - name: json-patch
      match: *pods
      mutate:
        patchesJson6902: |
          - { op: add, path: /spec/tolerations/-, value: { key: spot, operator: Exists } }
          - { op: remove, path: /metadata/annotations/example.com~1logs }
    - name: quantities
      match: *pods
      mutate:
        foreach:
          - list: request.object.spec.containers
            preconditions:
              all:
                - { key: "{{ element.resources.limits.memory || '0' }}", operator: GreaterThan, value: 1Gi }
                - { key: '{{ element.name }}', operator: AnyIn, value: [app*, db] }
            patchStrategicMerge:
              spec: { containers: [{ name: '{{ element.name }}', env: [{ name: LARGE, value: 'true' }] }] }
    - name: functions
      match: *pods
      context:
        - { name: settings, configMap: { name: settings, namespace: kyverno } }
        - { name: count, variable: { jmesPath: 'length(request.object.spec.containers)' } }
      mutate:
        patchStrategicMerge:
          spec:
            subdomain: '{{ settings.data.region }}'
            activeDeadlineSeconds: '{{ multiply(add(count, `1`), `60`) }}'
            hostAliases:
              - ip: 192.0.2.1
                hostnames:
                  - "{{ join('-', request.object.spec.containers[].name) }}"
                  - "{{ truncate(to_lower(replace_all(request.namespace, 'a', 'B')), `3`) }}"
                  - "n{{ to_string(count) }}-{{ request.object.spec.priorityClassName || 'none' }}"
                  - "{{ split(trim_prefix(request.namespace, 's'), 'o')[0] }}"
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: { name: images }
spec:
  rules:
    - name: mirror
      match: { any: [{ resources: { kinds: [Pod] } }] }
      mutate:
        foreach:
          - list: request.object.spec.containers
            patchStrategicMerge:
              spec:
                containers:
                  - name: '{{ element.name }}'
                    image: "{{ regex_replace_all('^quay.io/(.*)$', element.image, 'mirror.example/$1') }}"
          - list: request.object.spec.initContainers
            patchStrategicMerge:
              spec:
                initContainers:
                  - name: '{{ element.name }}'
                    image: 'mirror.example/{{ images.initContainers."{{ element.name }}".path }}:stable'
---
apiVersion: kyverno.io/v1
kind: Policy
metadata: { name: workloads, namespace: data }
spec:
  rules:
    - name: numbers
      match: { any: [{ resources: { kinds: [StatefulSet, PodDisruptionBudget] } }] }
      preconditions:
        any:
          - { key: '{{ request.object.spec.minAvailable || `0` }}', operator: GreaterThanOrEquals, value: 2 }
          - { key: '{{ request.object.spec.replicas || `1` }}', operator: Equals, value: 1 }
      mutate:
        patchStrategicMerge:
          metadata: { annotations: { example.com/kind: '{{ to_upper(request.object.kind) }}' } }
