# The Patchbay config, as a map or as the text of a file: --set-file config=patchbay.yaml
# It applies only in namespaces labelled patchbay.k8s/mode=enforce or audit.
config:
  apiVersion: patchbay.k8s/v1
  kind: Config
  steps:
    # Copies these labels from a namespace to its pods, for cost reports.
    - mutator: labels
      options:
        fromNamespace: [team, cost-center]
    # Warns of privileged containers, and changes nothing.
    - mutator: privileged
      mode: audit

# More config files by name, each a map or a text. They are read after `config`, in name order, so that a second
# values file can add steps: --set-file configs.team-a=team-a.yaml
configs: {}

# Custom mutators' source by file name, for `mutator: ./my-step.js`: --set-file 'modules.my-step\.js=my-step.js'
modules: {}
# The `handles` of those modules, which Helm cannot read from their source:
#   - { resources: [pods], operations: [CREATE], phase: mutate }
extraRules: []

# Enforce in every namespace that is not labelled patchbay.k8s/mode=audit or disabled.
optOut: false
# Never sent to Patchbay, like kube-system and the release's own namespace. Add those of your CNI and DNS.
excludeNamespaces: []
# What happens in enforcing namespaces while no replica answers: Fail refuses requests, Ignore admits them unchanged.
failurePolicy: Fail
reinvocationPolicy: IfNeeded
timeoutSeconds: 10
webhookAnnotations:
  # Keeps AKS from rewriting the namespaceSelector.
  admissions.enforcer/disabled: 'true'

# Replaces outdated pods by itself, in namespaces labelled patchbay.k8s/restart=allowed.
restart:
  # A cron schedule, such as '0 3 * * 1-4'. Without one, nothing is installed.
  schedule: ''
  timeZone: ''
  # Also restarts Deployments of one replica. That takes the right to patch every Deployment.
  rollouts: false
  # More flags for `patchbay restart`, such as --max=20.
  extraArgs: []

# Runs `patchbay sync --watch`, which keeps the config's `objects` in each enforcing namespace. It has an account of its
# own, with rights to just the names in `objects`.
sync:
  enabled: false
  # Also delete its objects where they are no longer wanted, or cannot be updated. It may then list pods, to keep what they use.
  prune: false
  # The most writes a second.
  rate: 20

certificates:
  # self: Patchbay makes and renews them. cert-manager: cert-manager does. secret: you do.
  source: self
  # For self and cert-manager.
  lifetime: 2160h
  caLifetime: 87600h
  # For cert-manager: an issuer of yours, which must fill in ca.crt. By default the chart makes a CA.
  issuerRef: {}
  # For secret: a Secret with tls.crt and tls.key, and the PEM certificates that vouch for it.
  secretName: ''
  caBundle: ''
  # PEM. Only clients with a certificate from this CA may call the webhook.
  clientCa: ''
  # With clientCa: the common names that such a certificate may have. By default any.
  clientNames: []

image:
  # Build the repository's Dockerfile, and push it where your nodes can pull it.
  repository: patchbay
  # By default the chart's appVersion.
  tag: ''
  digest: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicaCount: 2
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  targetCPUUtilizationPercentage: 200
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
  # When set, it takes the place of maxUnavailable.
  # minAvailable: 1

# No CPU limit: a throttled webhook delays every pod.
resources:
  requests: { cpu: 100m, memory: 128Mi }
  limits: { memory: 512Mi }

# Private GKE clusters let the control plane reach only ports 443 and 10250.
port: 10250
metricsPort: 9090
# For control planes that cannot reach pod addresses. Needs another port, since 10250 is the kubelet's.
hostNetwork: false
logLevel: info
# How long a stopping replica keeps accepting requests, while the Service's endpoints catch up.
shutdownDelaySeconds: 5

nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
# A constraint without a labelSelector gets the one for Patchbay's pods.
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    matchLabelKeys: [pod-template-hash]
priorityClassName: ''

podSecurityContext:
  runAsNonRoot: true
  # On OpenShift, set both to null.
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }

nameOverride: ''
fullnameOverride: ''
commonLabels: {}
podLabels: {}
podAnnotations: {}
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

service:
  annotations: {}
serviceAccount:
  create: true
  name: ''
  annotations: {}
rbac:
  create: true

networkPolicy:
  enabled: false
  # NetworkPolicy peers. An empty list admits anyone, since the API server's address differs between clusters.
  webhookFrom: []
  metricsFrom: []
  # Patchbay talks only to the API server.
  egress:
    - ports: [{ port: 443, protocol: TCP }, { port: 6443, protocol: TCP }]

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
prometheusRule:
  enabled: false
  # Where your people read docs/runbooks.md. Each alert links to its section there.
  runbookUrl: ''
  labels: {}
# A ConfigMap for Grafana's dashboard sidecar.
grafanaDashboard:
  enabled: false
  labels:
    grafana_dashboard: '1'
  annotations: {}
