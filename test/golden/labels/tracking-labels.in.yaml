options: {fromNamespace: ['*', app.kubernetes.io/*, applyset.kubernetes.io/*, helm.toolkit.fluxcd.io/name]}
namespace:
  labels:
    team: shop
    toolkit.fluxcd.io/tenant: shop
    app.kubernetes.io/instance: tenants
    applyset.kubernetes.io/part-of: applyset-tenants-v1
    argocd.argoproj.io/instance: tenants
    kustomize.toolkit.fluxcd.io/name: tenants
    kustomize.toolkit.fluxcd.io/namespace: flux-system
    helm.toolkit.fluxcd.io/name: spelt-out
    helm.toolkit.fluxcd.io/namespace: flux-system
    resourceset.fluxcd.controlplane.io/name: tenants
    kapp.k14s.io/app: '1700000000'
    objectset.rio.cattle.io/hash: 0a1b
    tanka.dev/environment: 0a1b
object: {apiVersion: v1, kind: Pod, metadata: {name: app}}
