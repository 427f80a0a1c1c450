steps:
  node-selector: denied
denied:
  code: 403
  message: 'step node-selector: no node can fit: spec.os.name asks for "kubernetes.io/os=windows", which conflicts with "kubernetes.io/os=linux" of namespace "shop"; choose other nodes, or ask for an exception'
