steps:
  eviction-hold: denied
denied:
  code: 429
  message: 'step eviction-hold: pod "db-0" is held until 2027-01-01T00:10:00Z; wait, or remove its annotation patchbay.k8s/hold-eviction-until'
