steps:
  sidecar: changed
warnings:
  - 'patchbay: sidecar: container "migrate" does not get "HTTPS_PROXY", which would lead to a sidecar that starts after it'
patch:
  - op: add
    path: /spec/initContainers/1
    value:
      name: proxy
      image: proxy
      restartPolicy: Always
  - op: add
    path: /spec/containers/0/env
    value:
      - name: HTTPS_PROXY
        value: http://127.0.0.1:3128
