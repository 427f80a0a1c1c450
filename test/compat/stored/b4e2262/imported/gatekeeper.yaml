# Gatekeeper acts on every namespace.
# Patchbay acts only on the namespaces that opt in:
# kubectl label namespace NAME patchbay.k8s/mode=enforce
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  # From Assign non-root (import/gatekeeper.yaml:2).
  - mutator: patch
    name: non-root
    except:
      namespaces:
        - agent*
    options:
      overrides:
        spec:
          containers: "${{ object.spec.containers.map(container, !has(container.securityContext), {'name': container.name, 'securityContext': dyn({'runAsNonRoot': true})}) }}"

  # From AssignImage mirror (import/gatekeeper.yaml:23).
  - mutator: patch
    name: mirror
    options:
      overrides:
        spec:
          containers: "${{ object.spec.containers.map(container, {'name': container.name, 'image': dyn('mirror.example/' + container.image.substring(size(container.image.find('^([^/]*[.:][^/]*|localhost)/'))).find('^[^:@]*') + ':stable')}) }}"

  # From AssignMetadata origin (import/gatekeeper.yaml:13).
  - mutator: patch
    name: origin
    match:
      namespaceSelector:
        matchLabels:
          team: checkout
    options:
      apiResources:
        - pods
        - persistentvolumeclaims
      operations:
        - CREATE
        - UPDATE
      defaults:
        metadata:
          labels:
            origin: "${{ request.namespace }}"

  # From ModifySet verbose (import/gatekeeper.yaml:31).
  - mutator: patch
    name: verbose
    options:
      overrides:
        spec:
          containers:
            - name: app
              args: "${{ object.spec.containers.filter(c, c.name == 'app')[?0].?args.orValue([]) + ['--verbose'].filter(m, !(m in object.spec.containers.filter(c, c.name == 'app')[?0].?args.orValue([]))) }}"
