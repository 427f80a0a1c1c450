# The built-in plugins act on every namespace. Patchbay acts only on those that opt in:
# kubectl label namespace NAME patchbay.k8s/mode=enforce
# The API server runs its plugins and LimitRanges before any webhook. Remove them only once those
# namespaces have opted in.
#
# EventRateLimit stays in the API server: it counts requests to shield the API server from a flood,
# while a webhook keeps no count and would add a call for every event.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  # From PodNodeSelector (import/podnodeselector.yaml:1).
  # PodNodeSelector's entries for namespaces are whitelists, not defaults, so they became
  # `allowedByNamespace`: they add nothing to a pod. A namespace's own default comes from its annotation
  # scheduler.alpha.kubernetes.io/node-selector, or from `byNamespace`.
  # The cluster's default is not on the whitelist of acme, globex. As with the plugin, every pod there is
  # denied until the namespace has a default of its own.
  - mutator: node-selector
    options:
      default:
        cust: none
      allowedByNamespace:
        acme:
          cust: acme
        globex:
          cust: globex
          disk: ssd

  # From PodTolerationRestriction (import/admission.yaml:15).
  # PodTolerationRestriction also lets pods that are not BestEffort tolerate
  # node.kubernetes.io/memory-pressure. The `tolerations` step does not.
  - mutator: tolerations
    options:
      add:
        - key: pool
          operator: Equal
          value: shared
          effect: NoSchedule
      allowed:
        - key: pool
          operator: Exists
          effect: NoSchedule
        - key: spot
          operator: Equal
          value: "yes"
          effect: NoExecute
          tolerationSeconds: 60
        - key: node.kubernetes.io/not-ready
          operator: Exists
          effect: NoExecute
        - key: node.kubernetes.io/unreachable
          operator: Exists
          effect: NoExecute
        - key: node.kubernetes.io/memory-pressure
          operator: Exists
          effect: NoSchedule
