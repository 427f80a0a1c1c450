steps:
  labels: changed
patch:
  - op: add
    path: /metadata/labels
    value:
      team: shop
      toolkit.fluxcd.io/tenant: shop
      helm.toolkit.fluxcd.io/name: spelt-out
