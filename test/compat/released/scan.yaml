-c every-mutator.yaml -A:
  status: 1
  namespaces:
    - name: default
      mode: none
      reason: string
      objects: 0
      pods: 0
    - name: shop
      mode: enforce
      reason: string
      objects: 2
      pods: 1
  recreated:
    - namespace: shop
      kind: Deployment
      name: greedy
      allowed: false
      steps: resources denied
    - namespace: shop
      kind: Pod
      name: app
      allowed: true
      steps: resources changed, sidecar changed, labels changed, node-selector audited, tolerations changed, images changed
  missed:
    - namespace: shop
      kind: Pod
      name: app
      pods:
        - app
      steps: resources changed, sidecar changed, labels changed, tolerations changed, images changed
      remedy: string
      command: null
  missingReferences: []
  neededSecrets: []
  unread: []
  notes: true
-c every-mutator.yaml -n shop --pod app --explain --context test:
  status: 1
  namespaces:
    - name: shop
      mode: enforce
      reason: string
      objects: 1
      pods: 1
  recreated:
    - namespace: shop
      kind: Pod
      name: app
      allowed: true
      steps: resources changed, sidecar changed, labels changed, node-selector audited, tolerations changed, images changed
  missed:
    - namespace: shop
      kind: Pod
      name: app
      pods:
        - app
      steps: resources changed, sidecar changed, labels changed, tolerations changed, images changed
      remedy: string
      command: null
  missingReferences: []
  neededSecrets: []
  unread: []
  notes: true
  pod:
    namespace: shop
    name: app
    created: string
    steps: resources changed, sidecar changed, labels changed, node-selector audited, tolerations changed, images changed
-c examples/ca-bundle-and-proxy.yaml -n shop --outdated --baseline examples/quickstart.yaml:
  status: 1
  namespaces:
    - name: shop
      mode: enforce
      reason: string
      objects: 2
      pods: 1
  recreated:
    - namespace: shop
      kind: Deployment
      name: greedy
      allowed: true
      steps: ca-and-proxy changed
    - namespace: shop
      kind: Pod
      name: app
      allowed: true
      steps: ca-and-proxy changed
  missed:
    - namespace: shop
      kind: Pod
      name: app
      pods:
        - app
      steps: ca-and-proxy changed
      remedy: string
      command: null
  outdated:
    - namespace: shop
      kind: Pod
      name: app
      pods:
        - app
      steps: ca-and-proxy changed
      remedy: string
      command: null
  differences:
    - namespace: shop
      kind: Deployment
      name: greedy
      paths: true
      allowed: true
      baseline:
        allowed: true
    - namespace: shop
      kind: Pod
      name: app
      paths: true
      allowed: true
      baseline:
        allowed: true
  missingReferences:
    - namespace: shop
      kind: ConfigMap
      name: company-ca
      steps:
        - ca-and-proxy
      neededBy:
        - kind: Deployment
          name: greedy
        - kind: Pod
          name: app
  neededSecrets: []
  unread: []
  notes: true
-c every-mutator.yaml -n default:
  status: 0
  namespaces:
    - name: default
      mode: none
      reason: string
      objects: 0
      pods: 0
  recreated: []
  missed: []
  missingReferences: []
  neededSecrets: []
  unread: []
  notes: true
with rights to pods only:
  status: 1
  namespaces:
    - name: shop
      mode: unknown
      reason: string
      objects: 1
      pods: 1
  deployments:
    resource: deployments.apps
    namespace: shop
    reason: string
