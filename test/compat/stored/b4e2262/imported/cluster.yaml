# The built-in plugins act on every namespace.
# The API server runs its plugins and LimitRanges before any webhook. Remove them only once the
# namespaces have opted in.
# Patchbay acts only on the namespaces that opt in:
# kubectl label namespace NAME patchbay.k8s/mode=enforce
#
# AlwaysPullImages was not imported. A `patch` step can do its job: override `imagePullPolicy` for the
# containers named `"*"`, with `ephemeral` among the `containerTypes` for debug containers.
#
# EventRateLimit stays in the API server: it counts requests to shield the API server from a flood,
# while a webhook keeps no count and would add a call for every event.
#
# NodeRestriction stays in the API server: it confines kubelets in every namespace, and on their Node
# objects.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  # From PodNodeSelector (import/cluster.yml:21).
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

  # From DefaultTolerationSeconds (import/cluster.yml:11).
  - mutator: tolerations
    options:
      namespaceAnnotation: false
      notReadySeconds: 30
