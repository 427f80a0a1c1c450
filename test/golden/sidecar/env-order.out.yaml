steps:
  sidecar: changed
warnings:
  - 'patchbay: sidecar: container "app" gets "HOST", "URL", "TAG", which would hide the same key of Secret "theirs", which Patchbay does not read; if it has one, name it under env'
patch:
  - op: add
    path: /spec/containers/0/env/1
    value:
      name: HOST
      value: localhost
  - op: add
    path: /spec/containers/0/env/2
    value:
      name: URL
      value: http://$(HOST)
  - op: add
    path: /spec/containers/0/env/5
    value:
      name: TAG
      value: $(OWN)-tag
  - op: add
    path: /spec/containers/0/envFrom/0
    value:
      configMapRef:
        name: platform
