steps:
  patch: changed
warnings:
  - "patchbay: patch: the claim is a clone, and stays Pending unless the new class has its source's driver; its source was not found"
patch:
  - op: replace
    path: /spec/storageClassName
    value: fast
