# Kyverno acts on every namespace.
# Kyverno also writes a rule for pods into their controllers' templates. A step for pods changes only
# the pods.
# `values` is a copy of what the ConfigMaps hold now, and does not follow them.
# Patchbay acts only on the namespaces that opt in:
# kubectl label namespace NAME patchbay.k8s/mode=enforce
apiVersion: patchbay.k8s/v1
kind: Config
values:
  settings:
    region: eu-1
steps:
  # From rule anchors of ClusterPolicy pods (import/kyverno.yaml:12).
  # anchors reads spec.containers[*].image, and sees there what mirror writes.
  - mutator: patch
    name: anchors
    except:
      namespaces:
        - agent*
    options:
      overrides:
        spec:
          containers: "${{ object.spec.containers.map(container, container.image.contains(':1'), {'name': container.name, 'terminationMessagePolicy': dyn('FallbackToLogsOnError')}) }}"
      defaults:
        spec:
          dnsConfig:
            $patch: replace
            options:
              - name: ndots
                value: "2"

  # From rule json-patch of ClusterPolicy pods (import/kyverno.yaml:20).
  - mutator: patch
    name: json-patch
    options:
      operations:
        - CREATE
        - UPDATE
      remove:
        - /metadata/annotations/example.com~1logs
      defaults:
        spec:
          tolerations:
            - key: spot
              operator: Exists

  # From rule quantities of ClusterPolicy pods (import/kyverno.yaml:26).
  - mutator: patch
    name: quantities
    options:
      overrides:
        spec:
          containers: "${{ object.spec.containers.map(container, quantity(container.?resources.?limits.?memory.orValue('0')).compareTo(quantity('1Gi')) > 0 && (container.name == 'db' || container.name.startsWith('app')), {'name': container.name, 'env': dyn([{'name': 'LARGE', 'value': 'true'}])}) }}"

  # From rule functions of ClusterPolicy pods (import/kyverno.yaml:37).
  # functions reads spec.containers, and sees there what mirror writes.
  - mutator: patch
    name: functions
    options:
      overrides:
        spec:
          subdomain: "${{ values.settings.?region }}"
          activeDeadlineSeconds: "${{ (size(object.spec.containers) + 1) * 60 }}"
          hostAliases:
            - ip: 192.0.2.1
              hostnames:
                - $patch: replace
                - "${{ object.spec.containers.map(c, c.name).join('-') }}"
                - "${{ size(request.namespace.replace('a', 'B').lowerAscii()) > 3 ? request.namespace.replace('a', 'B').lowerAscii().substring(0, 3) : request.namespace.replace('a', 'B').lowerAscii() }}"
                - "n${{ string(size(object.spec.containers)) }}-${{ object.spec.?priorityClassName.orValue('') != '' ? object.spec.priorityClassName : 'none' }}"
                - "${{ (request.namespace.startsWith('s') ? request.namespace.substring(size('s')) : request.namespace).split('o')[?0] }}"

  # From rule mirror of ClusterPolicy images (import/kyverno.yaml:60).
  - mutator: patch
    name: mirror
    options:
      overrides:
        spec:
          containers: "${{ object.spec.containers.map(container, {'name': container.name, 'image': container.image.matches('^quay.io/(.*)$') ? 'mirror.example/' + container.image.substring(size(container.image.find('^quay.io/'))) : container.image}) }}"
          initContainers: "${{ object.spec.?initContainers.orValue([]).map(container, {'name': container.name, 'image': dyn('mirror.example/' + container.image.substring(size(container.image.find('^([^/]*[.:A-Z][^/]*|localhost)/'))).find('^[^:@]*') + ':stable')}) }}"

  # From rule numbers of Policy workloads (import/kyverno.yaml:82).
  - mutator: patch
    name: numbers
    match:
      namespaces:
        - data
      when: "(oldObject == null || request.operation == 'UPDATE') && (isQuantity(string(!(object.spec.?minAvailable.orValue(false) in [dyn(''), dyn(false), dyn([]), dyn({})]) ? object.spec.minAvailable : 0)) && quantity(string(!(object.spec.?minAvailable.orValue(false) in [dyn(''), dyn(false), dyn([]), dyn({})]) ? object.spec.minAvailable : 0)).compareTo(quantity('2')) >= 0 || object.spec.replicas == 1)"
    options:
      apiResources:
        - statefulsets.apps
      operations:
        - CREATE
        - UPDATE
      overrides:
        metadata:
          annotations:
            example.com/kind: "${{ has(object.kind) ? optional.of(object.kind.upperAscii()) : optional.none() }}"

  # From rule numbers of Policy workloads (import/kyverno.yaml:82).
  - mutator: patch
    name: numbers-2
    match:
      namespaces:
        - data
      when: "(oldObject == null || request.operation == 'UPDATE') && (isQuantity(string(!(object.spec.?minAvailable.orValue(false) in [dyn(''), dyn(false), dyn([]), dyn({})]) ? object.spec.minAvailable : 0)) && quantity(string(!(object.spec.?minAvailable.orValue(false) in [dyn(''), dyn(false), dyn([]), dyn({})]) ? object.spec.minAvailable : 0)).compareTo(quantity('2')) >= 0 || (!(object.spec.?replicas.orValue(false) in [dyn(''), dyn(false), dyn([]), dyn({})]) ? object.spec.replicas : 1) == 1)"
    options:
      apiResources:
        - poddisruptionbudgets.policy
      operations:
        - CREATE
        - UPDATE
      overrides:
        metadata:
          annotations:
            example.com/kind: "${{ has(object.kind) ? optional.of(object.kind.upperAscii()) : optional.none() }}"
