steps:
  node-selector: denied
denied:
  code: 403
  message: 'step node-selector: no node can fit: spec.affinity asks for "pool=gpu", which conflicts with "pool!=gpu" of namespace "shop"; choose other nodes, or ask for an exception'
