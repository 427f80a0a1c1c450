# Nearly every value, set to something other than its default.
config:
  apiVersion: patchbay.k8s/v1
  kind: Config
  annotate: false
  steps: [{ mutator: ./step.js }, { mutator: eviction-hold }, { mutator: storage-class, options: { default: fast } }]
modules: { step.js: 'export default {};' }
extraRules: [{ resources: [deployments.apps], operations: [CREATE, UPDATE], phase: mutate }]
optOut: true
excludeNamespaces: [cni]
failurePolicy: Ignore
reinvocationPolicy: Never
timeoutSeconds: 3
webhookAnnotations: { admissions.enforcer/disabled: 'false', example.com/webhook: a }
certificates:
  {
    lifetime: 100h,
    caLifetime: 1000h,
    clientCa: "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----\n",
    clientNames: [apiserver],
  }
image:
  repository: registry.example/patchbay
  tag: other
  digest: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
  pullPolicy: Always
imagePullSecrets: [{ name: login }]
replicaCount: 3
podDisruptionBudget: { maxUnavailable: 2 }
resources: { requests: { cpu: 200m, memory: 200Mi }, limits: { memory: 1Gi } }
port: 10260
metricsPort: 9191
hostNetwork: true
logLevel: debug
shutdownDelaySeconds: 9
nodeSelector: { kubernetes.io/os: other, pool: system }
tolerations: [{ key: system, operator: Exists }]
affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: rack }] } }
topologySpreadConstraints: [{ maxSkew: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule }]
priorityClassName: critical
podSecurityContext: { runAsNonRoot: false, runAsUser: 2000, runAsGroup: 3000, seccompProfile: { type: Unconfined } }
securityContext: { allowPrivilegeEscalation: true, readOnlyRootFilesystem: false, capabilities: { drop: [NET_RAW] } }
nameOverride: renamed
commonLabels: { common: a }
podLabels: { pod: b }
podAnnotations: { example.com/pod: c }
extraArgs: [--host=0.0.0.0]
extraEnv: [{ name: TZ, value: UTC }]
extraVolumes: [{ name: extra, emptyDir: {} }]
extraVolumeMounts: [{ name: extra, mountPath: /extra }]
service: { annotations: { example.com/service: d } }
serviceAccount: { name: account, annotations: { example.com/account: e } }
networkPolicy:
  enabled: true
  webhookFrom: [{ ipBlock: { cidr: 192.0.2.0/24 } }]
  metricsFrom: [{ namespaceSelector: { matchLabels: { name: monitoring } } }]
  egress: [{ ports: [{ port: 8443, protocol: TCP }] }]
serviceMonitor: { enabled: true, labels: { monitor: f }, interval: 1m }
prometheusRule: { enabled: true, labels: { rule: g }, runbookUrl: 'https://wiki.example/runbooks' }
grafanaDashboard: { enabled: true, labels: { grafana_dashboard: '2' }, annotations: { folder: h } }
