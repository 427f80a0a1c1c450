keys:
  config: object
  config.apiVersion: is patchbay.k8s/v1
  config.kind: is Config
  config.annotate: boolean; default true; optional
  config.workloads: object; optional
  config.workloads.feedback: is warn; is deny; is off; is false; default "warn"; optional
  config.workloads.kinds: array; default []; object; optional
  config.workloads.kinds.apiResource: string
  config.workloads.kinds.kind: string
  config.workloads.kinds.templates: array; string
  config.tenants: object; optional
  config.tenants.mutators: array; is disruption-budget; is eviction-hold; is images; is labels; is node-selector; is patch; is pod-security; is privileged; is protect; is require; is resources; is sidecar; is storage-class; is tolerations
  config.tenants.match: object; array; optional
  config.tenants.users: array; default []; string; optional
  config.tenants.groups: array; default []; string; optional
  config.exceptions: object; optional
  config.exceptions.namespace: string
  config.values: object; optional
  config.except: object; array; optional
  config.steps: array; object; optional
  config.steps.mutator: string; is disruption-budget; is eviction-hold; is images; is labels; is node-selector; is patch; is pod-security; is privileged; is protect; is require; is resources; is sidecar; is storage-class; is tolerations
  config.steps.name: string; optional
  config.steps.mode: is enforce; is audit; default "enforce"; optional
  config.steps.enforceIn: object; array; optional
  config.steps.onError: is deny; is skip; default "deny"; optional
  config.steps.match: object; array; optional
  config.steps.match.namespaces: array; string; optional
  config.steps.match.namespaceSelector: object; optional
  config.steps.match.objectSelector: object; optional
  config.steps.match.annotations: object; optional
  config.steps.match.annotations.*: string
  config.steps.match.users: array; string; optional
  config.steps.match.groups: array; string; optional
  config.steps.match.when: string; optional
  config.steps.except: object; array; optional
  config.steps.except.namespaces: array; string; optional
  config.steps.except.namespaceSelector: object; optional
  config.steps.except.objectSelector: object; optional
  config.steps.except.annotations: object; optional
  config.steps.except.annotations.*: string
  config.steps.except.users: array; string; optional
  config.steps.except.groups: array; string; optional
  config.steps.except.when: string; optional
  config.steps.except.reason: string; optional
  config.steps.except.until: string; optional
  config.steps.options: optional
  config.steps(disruption-budget).options: object; optional
  config.steps(disruption-budget).options.unhealthyPodEvictionPolicy: default "AlwaysAllow"; is AlwaysAllow; is IfHealthyBudget; optional
  config.steps(eviction-hold).options: object; optional
  config.steps(eviction-hold).options.maxDuration: string; default "1h"; optional
  config.steps(images).options: object; optional
  config.steps(images).options.rewrite: array; object; optional
  config.steps(images).options.rewrite.from: string
  config.steps(images).options.rewrite.to: string
  config.steps(images).options.skipNeverPulled: default true; boolean; optional
  config.steps(images).options.allowed: array; string; optional
  config.steps(images).options.pullSecrets: array; string; object; optional
  config.steps(images).options.pullSecrets.name: string
  config.steps(labels).options: object; optional
  config.steps(labels).options.labels: object; optional
  config.steps(labels).options.labels.*: string
  config.steps(labels).options.annotations: object; optional
  config.steps(labels).options.annotations.*: string
  config.steps(labels).options.fromNamespace: array; string; optional
  config.steps(labels).options.overwrite: default false; boolean; optional
  config.steps(labels).options.apiResources: array; default ["pods"]; string; optional
  config.steps(labels).options.operations: array; is CREATE; is UPDATE; optional
  config.steps(node-selector).options: object; optional
  config.steps(node-selector).options.default: object; string; optional
  config.steps(node-selector).options.default.*: string
  config.steps(node-selector).options.byNamespace: object; optional
  config.steps(node-selector).options.byNamespace.*: object; string
  config.steps(node-selector).options.byNamespace.*.*: string
  config.steps(node-selector).options.namespaceAnnotation: default true; boolean; optional
  config.steps(node-selector).options.allowedByNamespace: object; optional
  config.steps(node-selector).options.allowedByNamespace.*: object; string
  config.steps(node-selector).options.allowedByNamespace.*.*: string
  config.steps(node-selector).options.allowedKeys: default []; array; string; optional
  config.steps(node-selector).options.affinity: default []; array; object; optional
  config.steps(node-selector).options.affinity.key: string
  config.steps(node-selector).options.affinity.operator: is In; is NotIn; is Exists; is DoesNotExist; is Gt; is Lt
  config.steps(node-selector).options.affinity.values: array; string; optional
  config.steps(node-selector).options.daemonSets: default true; boolean; optional
  config.steps(patch).options: object; optional
  config.steps(patch).options.apiResources: array; default ["pods"]; string; optional
  config.steps(patch).options.operations: array; default ["CREATE"]; is CREATE; is UPDATE; optional
  config.steps(patch).options.defaults: object; optional
  config.steps(patch).options.overrides: object; optional
  config.steps(patch).options.remove: array; string; optional
  config.steps(patch).options.lists: default "merge"; is merge; is ifAbsent; optional
  config.steps(patch).options.containerTypes: array; is app; is init; is sidecar; is ephemeral; optional
  config.steps(patch).options.addContainers: is first; is last; optional
  config.steps(patch).options.podTemplate: default false; boolean; optional
  config.steps(pod-security).options: object; optional
  config.steps(pod-security).options.runAsUser: number; optional
  config.steps(pod-security).options.runAsGroup: number; optional
  config.steps(pod-security).options.fsGroup: number; optional
  config.steps(pod-security).options.fsGroupChangePolicy: is OnRootMismatch; is Always; optional
  config.steps(privileged).options: object; optional
  config.steps(privileged).options.onViolation: default "fix"; is fix; is deny; optional
  config.steps(protect).options: object
  config.steps(protect).options.apiResources: array; string
  config.steps(protect).options.operations: array; default ["DELETE"]; is DELETE; is UPDATE; optional
  config.steps(protect).options.fields: array; string; optional
  config.steps(require).options: object
  config.steps(require).options.that: boolean
  config.steps(require).options.message: string
  config.steps(require).options.apiResources: array; default ["pods"]; string; optional
  config.steps(require).options.operations: array; is CREATE; is UPDATE; optional
  config.steps(resources).options: object; optional
  config.steps(resources).options.requests: object; optional
  config.steps(resources).options.requests.*: string; number
  config.steps(resources).options.limits: object; optional
  config.steps(resources).options.limits.*: string; number
  config.steps(resources).options.min: object; optional
  config.steps(resources).options.min.*: string; number
  config.steps(resources).options.max: object; optional
  config.steps(resources).options.max.*: string; number
  config.steps(resources).options.maxLimitRequestRatio: object; optional
  config.steps(resources).options.maxLimitRequestRatio.*: string; number
  config.steps(resources).options.onViolation: default "deny"; is deny; is fix; optional
  config.steps(sidecar).options: object; optional
  config.steps(sidecar).options.containers: default []; array; object; optional
  config.steps(sidecar).options.initContainers: default []; array; object; optional
  config.steps(sidecar).options.volumes: default []; array; object; optional
  config.steps(sidecar).options.imagePullSecrets: array; string; object; optional
  config.steps(sidecar).options.imagePullSecrets.name: string
  config.steps(sidecar).options.env: default []; array; object; optional
  config.steps(sidecar).options.appendEnv: default []; array; object; optional
  config.steps(sidecar).options.appendEnv.name: string
  config.steps(sidecar).options.appendEnv.value: string
  config.steps(sidecar).options.appendEnv.separator: string; default " "; optional
  config.steps(sidecar).options.envFrom: default []; array; object; optional
  config.steps(sidecar).options.volumeMounts: default []; array; object; optional
  config.steps(sidecar).options.targets: default ["*"]; array; string; optional
  config.steps(sidecar).options.targetTypes: array; is app; is init; is sidecar; is ephemeral; optional
  config.steps(sidecar).options.files: default {}; object; optional
  config.steps(sidecar).options.files.*: string
  config.steps(sidecar).options.native: default true; boolean; optional
  config.steps(sidecar).options.position: is last; is first; object; optional
  config.steps(sidecar).options.position.after: array; string; optional
  config.steps(sidecar).options.position.before: array; string; optional
  config.steps(sidecar).options.required: default false; boolean; optional
  config.steps(sidecar).options.onVolumeConflict: default "rename"; is rename; is reuse; optional
  config.steps(sidecar).options.needsToken: default false; boolean; optional
  config.steps(sidecar).options.safeToEvict: default true; boolean; optional
  config.steps(storage-class).options: object; optional
  config.steps(storage-class).options.default: string; optional
  config.steps(storage-class).options.byNamespace: object; optional
  config.steps(storage-class).options.byNamespace.*: string
  config.steps(storage-class).options.namespaceAnnotation: default true; boolean; optional
  config.steps(storage-class).options.dataSources: default "replace"; is replace; is keep; optional
  config.steps(storage-class).options.allowed: array; string; optional
  config.steps(tolerations).options: object; optional
  config.steps(tolerations).options.add: default []; array; object; optional
  config.steps(tolerations).options.add.key: string; optional
  config.steps(tolerations).options.add.operator: is Equal; is Exists; is Gt; is Lt; is ; optional
  config.steps(tolerations).options.add.value: string; optional
  config.steps(tolerations).options.add.effect: is NoSchedule; is PreferNoSchedule; is NoExecute; is ; optional
  config.steps(tolerations).options.add.tolerationSeconds: number; optional
  config.steps(tolerations).options.notReadySeconds: number; optional
  config.steps(tolerations).options.unreachableSeconds: number; optional
  config.steps(tolerations).options.allowed: array; object; optional
  config.steps(tolerations).options.allowed.key: string; optional
  config.steps(tolerations).options.allowed.operator: is Equal; is Exists; is Gt; is Lt; is ; optional
  config.steps(tolerations).options.allowed.value: string; optional
  config.steps(tolerations).options.allowed.effect: is NoSchedule; is PreferNoSchedule; is NoExecute; is ; optional
  config.steps(tolerations).options.allowed.tolerationSeconds: number; optional
  config.steps(tolerations).options.namespaceAnnotation: default true; boolean; optional
