# The built-in plugins act on every namespace.
# The API server runs its plugins and LimitRanges before any webhook. Remove them only once the
# namespaces have opted in.
# Patchbay acts only on the namespaces that opt in:
# kubectl label namespace NAME patchbay.k8s/mode=enforce
#
# LimitRange shop/defaults: max for the type "PersistentVolumeClaim" must stay in a LimitRange, since
# the `resources` step covers containers only.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  # From LimitRange shop/defaults (import/limitranges.yaml:1).
  - mutator: resources
    name: shop.defaults
    match:
      namespaces:
        - shop
    options:
      requests:
        cpu: "0.25"
        ephemeral-storage: 1Mi
        memory: 1Gi
      limits:
        cpu: 500m
        memory: 1Gi
      min:
        cpu: 50m
        ephemeral-storage: 1Mi
      max:
        cpu: "2"
        memory: 1Gi
      maxLimitRequestRatio:
        cpu: "4"

  # From LimitRange batch/floor (import/limitranges.yaml:15).
  - mutator: resources
    name: batch.floor
    match:
      namespaces:
        - batch
    options:
      requests:
        memory: 64Mi
      min:
        memory: 64Mi
