steps:
  images: changed
patch:
  - op: replace
    path: /spec/volumes/0/image/reference
    value: cache.example.com/docker/library/model
  - op: replace
    path: /spec/containers/1/image
    value: cache.example.com/docker/library/nginx
  - op: replace
    path: /spec/containers/0/image
    value: cache.example.com/docker/library/tool
