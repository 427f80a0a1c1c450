steps:
  node-selector: denied
denied:
  code: 403
  message: 'step node-selector: no node can fit: spec.affinity asks for "pool=infra", which conflicts with "pool=general" of namespace "shop"; choose other nodes, or ask for an exception'
