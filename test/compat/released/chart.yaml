defaults:
  values:
    config.apiVersion: patchbay.k8s/v1
    config.kind: Config
    config.steps:
      - mutator: labels
        options:
          fromNamespace:
            - team
            - cost-center
      - mutator: privileged
        mode: audit
    configs: {}
    modules: {}
    extraRules: []
    optOut: false
    excludeNamespaces: []
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    timeoutSeconds: 10
    webhookAnnotations.admissions.enforcer/disabled: "true"
    certificates.source: self
    certificates.lifetime: 2160h
    certificates.caLifetime: 87600h
    certificates.issuerRef: {}
    certificates.secretName: ""
    certificates.caBundle: ""
    certificates.clientCa: ""
    certificates.clientNames: []
    image.repository: patchbay
    image.tag: ""
    image.digest: ""
    image.pullPolicy: IfNotPresent
    imagePullSecrets: []
    replicaCount: 2
    autoscaling.enabled: false
    autoscaling.minReplicas: 2
    autoscaling.maxReplicas: 6
    autoscaling.targetCPUUtilizationPercentage: 200
    podDisruptionBudget.enabled: true
    podDisruptionBudget.maxUnavailable: 1
    resources.requests.cpu: 100m
    resources.requests.memory: 128Mi
    resources.limits.memory: 512Mi
    port: 10250
    metricsPort: 9090
    hostNetwork: false
    logLevel: info
    shutdownDelaySeconds: 5
    nodeSelector.kubernetes.io/os: linux
    tolerations: []
    affinity: {}
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        matchLabelKeys:
          - pod-template-hash
    priorityClassName: ""
    podSecurityContext.runAsNonRoot: true
    podSecurityContext.runAsUser: 1000
    podSecurityContext.runAsGroup: 1000
    podSecurityContext.seccompProfile.type: RuntimeDefault
    securityContext.allowPrivilegeEscalation: false
    securityContext.readOnlyRootFilesystem: true
    securityContext.capabilities.drop:
      - ALL
    nameOverride: ""
    fullnameOverride: ""
    commonLabels: {}
    podLabels: {}
    podAnnotations: {}
    extraArgs: []
    extraEnv: []
    extraVolumes: []
    extraVolumeMounts: []
    service.annotations: {}
    serviceAccount.create: true
    serviceAccount.name: ""
    serviceAccount.annotations: {}
    rbac.create: true
    networkPolicy.enabled: false
    networkPolicy.webhookFrom: []
    networkPolicy.metricsFrom: []
    networkPolicy.egress:
      - ports:
          - port: 443
            protocol: TCP
          - port: 6443
            protocol: TCP
    serviceMonitor.enabled: false
    serviceMonitor.labels: {}
    serviceMonitor.interval: 30s
    prometheusRule.enabled: false
    prometheusRule.runbookUrl: ""
    prometheusRule.labels: {}
    grafanaDashboard.enabled: false
    grafanaDashboard.labels.grafana_dashboard: "1"
    grafanaDashboard.annotations: {}
  objects:
    - ClusterRole patchbay
    - ClusterRoleBinding patchbay
    - Deployment patchbay
    - MutatingWebhookConfiguration patchbay
    - Pod patchbay-test
    - PodDisruptionBudget patchbay
    - Role patchbay
    - Role patchbay-rollout
    - RoleBinding patchbay
    - RoleBinding patchbay-rollout
    - Secret patchbay-tls
    - Service patchbay
    - ServiceAccount patchbay
    - ValidatingWebhookConfiguration patchbay
  selector: '{"matchLabels":{"app.kubernetes.io/name":"patchbay","app.kubernetes.io/instance":"patchbay","app.kubernetes.io/component":"webhook"}}'
cert-manager.yaml:
  sets:
    - PodDisruptionBudget.metadata.name=webhook
    - PodDisruptionBudget.spec.minAvailable=2
    - ServiceAccount.metadata.name=webhook
    - ClusterRole.metadata.name=webhook
    - ClusterRoleBinding.metadata.name=webhook
    - Role.metadata.name=webhook-rollout
    - RoleBinding.metadata.name=webhook-rollout
    - Service.metadata.name=webhook
    - Deployment.metadata.name=webhook
    - Deployment.spec.template.spec.serviceAccountName=webhook
    - Deployment.spec.template.spec.containers[patchbay].args[]=--replica-set=patchbay/webhook-$(PATCHBAY_POD_TEMPLATE_HASH)
    - Deployment.spec.template.spec.containers[patchbay].args[]=--tls-cert=/app/tls/tls.crt
    - Deployment.spec.template.spec.containers[patchbay].args[]=--tls-key=/app/tls/tls.key
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[tls].name=tls
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[tls].mountPath=/app/tls
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[tls].readOnly=true
    - Deployment.spec.template.spec.volumes[tls].name=tls
    - Deployment.spec.template.spec.volumes[tls].secret.secretName=webhook-serving
    - HorizontalPodAutoscaler.apiVersion=autoscaling/v2
    - HorizontalPodAutoscaler.metadata.labels.app.kubernetes.io/name=patchbay
    - HorizontalPodAutoscaler.metadata.name=webhook
    - HorizontalPodAutoscaler.spec.scaleTargetRef.apiVersion=apps/v1
    - HorizontalPodAutoscaler.spec.scaleTargetRef.kind=Deployment
    - HorizontalPodAutoscaler.spec.scaleTargetRef.name=webhook
    - HorizontalPodAutoscaler.spec.minReplicas=3
    - HorizontalPodAutoscaler.spec.maxReplicas=9
    - HorizontalPodAutoscaler.spec.metrics[].type=Resource
    - HorizontalPodAutoscaler.spec.metrics[].resource.name=cpu
    - HorizontalPodAutoscaler.spec.metrics[].resource.target.type=Utilization
    - HorizontalPodAutoscaler.spec.metrics[].resource.target.averageUtilization=80
    - MutatingWebhookConfiguration.metadata.annotations.cert-manager.io/inject-ca-from=patchbay/webhook
    - MutatingWebhookConfiguration.metadata.name=webhook
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].clientConfig.service.name=webhook
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].clientConfig.service.name=webhook
    - ValidatingWebhookConfiguration.metadata.annotations.cert-manager.io/inject-ca-from=patchbay/webhook
    - ValidatingWebhookConfiguration.metadata.name=webhook
    - ValidatingWebhookConfiguration.webhooks[validate.patchbay.k8s].clientConfig.service.name=webhook
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].clientConfig.service.name=webhook
    - ValidatingWebhookConfiguration.webhooks[opt-out.patchbay.k8s].clientConfig.service.name=webhook
    - ValidatingWebhookConfiguration.webhooks[feedback.patchbay.k8s].clientConfig.service.name=webhook
    - ValidatingWebhookConfiguration.webhooks[feedback-audit.patchbay.k8s].clientConfig.service.name=webhook
    - Certificate.apiVersion=cert-manager.io/v1
    - Certificate.metadata.labels.app.kubernetes.io/name=patchbay
    - Certificate.metadata.name=webhook
    - Certificate.spec.secretName=webhook-serving
    - Certificate.spec.dnsNames[]=webhook.patchbay.svc
    - Certificate.spec.duration=100h
    - Certificate.spec.privateKey.algorithm=ECDSA
    - Certificate.spec.privateKey.rotationPolicy=Always
    - Certificate.spec.usages[]=digital signature
    - Certificate.spec.usages[]=server auth
    - Certificate.spec.issuerRef.kind=Issuer
    - Certificate.spec.issuerRef.name=webhook-ca
    - Certificate.metadata.name=webhook-ca
    - Certificate.spec.isCA=true
    - Certificate.spec.commonName=Patchbay CA
    - Certificate.spec.secretName=webhook-ca
    - Certificate.spec.duration=1000h
    - Certificate.spec.privateKey.rotationPolicy=Never
    - Certificate.spec.issuerRef.name=webhook-self-signed
    - Issuer.apiVersion=cert-manager.io/v1
    - Issuer.metadata.labels.app.kubernetes.io/name=patchbay
    - Issuer.metadata.name=webhook-ca
    - Issuer.spec.ca.secretName=webhook-ca
    - Issuer.metadata.name=webhook-self-signed
  removes:
    - PodDisruptionBudget.spec.maxUnavailable
    - Secret
    - Deployment.spec.replicas
    - Deployment.spec.template.spec.securityContext.runAsGroup
    - Deployment.spec.template.spec.securityContext.runAsUser
configs.yaml:
  sets:
    - CustomResourceDefinition.apiVersion=apiextensions.k8s.io/v1
    - CustomResourceDefinition.metadata.annotations.argocd.argoproj.io/sync-options=Prune=false,Delete=false
    - CustomResourceDefinition.metadata.annotations.helm.sh/resource-policy=keep
    - CustomResourceDefinition.metadata.labels.app.kubernetes.io/name=patchbay
    - CustomResourceDefinition.metadata.name=stepexceptions.patchbay.k8s
    - CustomResourceDefinition.spec.group=patchbay.k8s
    - CustomResourceDefinition.spec.names.categories[]=patchbay
    - CustomResourceDefinition.spec.names.kind=StepException
    - CustomResourceDefinition.spec.names.listKind=StepExceptionList
    - CustomResourceDefinition.spec.names.plural=stepexceptions
    - CustomResourceDefinition.spec.names.singular=stepexception
    - CustomResourceDefinition.spec.scope=Namespaced
    - CustomResourceDefinition.metadata.name=namespaceconfigs.patchbay.k8s
    - CustomResourceDefinition.spec.names.kind=NamespaceConfig
    - CustomResourceDefinition.spec.names.listKind=NamespaceConfigList
    - CustomResourceDefinition.spec.names.plural=namespaceconfigs
    - CustomResourceDefinition.spec.names.singular=namespaceconfig
    - ClusterRole.metadata.labels.rbac.authorization.k8s.io/aggregate-to-admin=true
    - ClusterRole.metadata.name=patchbay-namespaceconfigs-admin
    - ClusterRole.metadata.labels.rbac.authorization.k8s.io/aggregate-to-edit=true
    - ClusterRole.metadata.name=patchbay-namespaceconfigs-edit
    - |
      Deployment.spec.template.metadata.annotations.configs.patchbay.k8s/20-tenants.yaml=apiVersion: patchbay.k8s/v1
      exceptions:
        namespace: patchbay
      kind: Config
      tenants:
        mutators:
        - labels
    - |
      Deployment.spec.template.metadata.annotations.configs.patchbay.k8s/30-text.yaml=apiVersion: patchbay.k8s/v1
      kind: Config
      steps: [{ mutator: disruption-budget }]
    - Deployment.spec.template.spec.containers[patchbay].args[]=--config=/app/config
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].rules[].apiGroups[]=policy
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].rules[].resources[]=poddisruptionbudgets
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].rules[].apiGroups[]=policy
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].rules[].resources[]=poddisruptionbudgets
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].name=custom-resources.patchbay.k8s
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].clientConfig.service.namespace=patchbay
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].clientConfig.service.name=patchbay
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].clientConfig.service.port=443
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].clientConfig.service.path=/validate/custom-resources
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].failurePolicy=Ignore
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].matchPolicy=Equivalent
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].sideEffects=None
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].timeoutSeconds=10
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].rules[].apiGroups[]=patchbay.k8s
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].rules[].apiVersions[]=*
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].rules[].operations[]=CREATE
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].rules[].operations[]=UPDATE
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].rules[].resources[]=namespaceconfigs
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].rules[].scope=Namespaced
    - ValidatingWebhookConfiguration.webhooks[custom-resources.patchbay.k8s].rules[].resources[]=stepexceptions
  removes: []
issuer.yaml:
  sets:
    - |
      Deployment.spec.template.metadata.annotations.patchbay.k8s/config=# As --set-file gives it.
      apiVersion: patchbay.k8s/v1
      kind: Config
      steps: [{ mutator: disruption-budget }]
    - Deployment.spec.template.spec.containers[patchbay].args[]=--tls-cert=/app/tls/tls.crt
    - Deployment.spec.template.spec.containers[patchbay].args[]=--tls-key=/app/tls/tls.key
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[tls].name=tls
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[tls].mountPath=/app/tls
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[tls].readOnly=true
    - Deployment.spec.template.spec.volumes[tls].name=tls
    - Deployment.spec.template.spec.volumes[tls].secret.secretName=patchbay-serving
    - MutatingWebhookConfiguration.metadata.annotations.cert-manager.io/inject-ca-from=patchbay/patchbay
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].rules[].apiGroups[]=policy
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].rules[].resources[]=poddisruptionbudgets
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].rules[].apiGroups[]=policy
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].rules[].resources[]=poddisruptionbudgets
    - ValidatingWebhookConfiguration.metadata.annotations.cert-manager.io/inject-ca-from=patchbay/patchbay
    - Certificate.apiVersion=cert-manager.io/v1
    - Certificate.metadata.labels.app.kubernetes.io/name=patchbay
    - Certificate.metadata.name=patchbay
    - Certificate.spec.secretName=patchbay-serving
    - Certificate.spec.dnsNames[]=patchbay.patchbay.svc
    - Certificate.spec.duration=2160h
    - Certificate.spec.privateKey.algorithm=ECDSA
    - Certificate.spec.privateKey.rotationPolicy=Always
    - Certificate.spec.usages[]=digital signature
    - Certificate.spec.usages[]=server auth
    - Certificate.spec.issuerRef.kind=ClusterIssuer
    - Certificate.spec.issuerRef.name=company
  removes:
    - Secret
most-values.yaml:
  sets:
    - NetworkPolicy.apiVersion=networking.k8s.io/v1
    - NetworkPolicy.metadata.labels.app.kubernetes.io/name=renamed
    - NetworkPolicy.metadata.labels.common=a
    - NetworkPolicy.metadata.name=patchbay-renamed
    - NetworkPolicy.spec.podSelector.matchLabels.app.kubernetes.io/name=renamed
    - NetworkPolicy.spec.podSelector.matchLabels.app.kubernetes.io/instance=patchbay
    - NetworkPolicy.spec.podSelector.matchLabels.app.kubernetes.io/component=webhook
    - NetworkPolicy.spec.policyTypes[]=Ingress
    - NetworkPolicy.spec.policyTypes[]=Egress
    - NetworkPolicy.spec.ingress[].ports[].port=https
    - NetworkPolicy.spec.ingress[].ports[].protocol=TCP
    - NetworkPolicy.spec.ingress[].from[].ipBlock.cidr=192.0.2.0/24
    - NetworkPolicy.spec.ingress[].from[].podSelector.matchLabels.app.kubernetes.io/component=test
    - NetworkPolicy.spec.ingress[].from[].podSelector.matchLabels.app.kubernetes.io/instance=patchbay
    - NetworkPolicy.spec.ingress[].from[].podSelector.matchLabels.app.kubernetes.io/name=renamed
    - NetworkPolicy.spec.ingress[].ports[].port=metrics
    - NetworkPolicy.spec.ingress[].from[].namespaceSelector.matchLabels.name=monitoring
    - NetworkPolicy.spec.egress[].ports[].port=8443
    - NetworkPolicy.spec.egress[].ports[].protocol=TCP
    - PodDisruptionBudget.metadata.labels.app.kubernetes.io/name=renamed
    - PodDisruptionBudget.metadata.labels.common=a
    - PodDisruptionBudget.metadata.name=patchbay-renamed
    - PodDisruptionBudget.spec.maxUnavailable=2
    - PodDisruptionBudget.spec.selector.matchLabels.app.kubernetes.io/name=renamed
    - ServiceAccount.metadata.annotations.example.com/account=e
    - ServiceAccount.metadata.labels.app.kubernetes.io/name=renamed
    - ServiceAccount.metadata.labels.common=a
    - ServiceAccount.metadata.name=account
    - Secret.metadata.labels.app.kubernetes.io/name=renamed
    - Secret.metadata.labels.common=a
    - Secret.metadata.name=patchbay-renamed-tls
    - ConfigMap.apiVersion=v1
    - ConfigMap.metadata.annotations.folder=h
    - ConfigMap.metadata.labels.app.kubernetes.io/name=renamed
    - ConfigMap.metadata.labels.common=a
    - ConfigMap.metadata.labels.grafana_dashboard=2
    - ConfigMap.metadata.name=patchbay-renamed-dashboard
    - ClusterRole.metadata.labels.app.kubernetes.io/name=renamed
    - ClusterRole.metadata.labels.common=a
    - ClusterRole.metadata.name=patchbay-renamed
    - ClusterRoleBinding.metadata.labels.app.kubernetes.io/name=renamed
    - ClusterRoleBinding.metadata.labels.common=a
    - ClusterRoleBinding.metadata.name=patchbay-renamed
    - Role.metadata.labels.app.kubernetes.io/name=renamed
    - Role.metadata.labels.common=a
    - Role.metadata.name=patchbay-renamed
    - Role.metadata.name=patchbay-renamed-rollout
    - RoleBinding.metadata.labels.app.kubernetes.io/name=renamed
    - RoleBinding.metadata.labels.common=a
    - RoleBinding.metadata.name=patchbay-renamed
    - RoleBinding.metadata.name=patchbay-renamed-rollout
    - Service.metadata.annotations.example.com/service=d
    - Service.metadata.labels.app.kubernetes.io/name=renamed
    - Service.metadata.labels.common=a
    - Service.metadata.name=patchbay-renamed
    - Service.spec.selector.app.kubernetes.io/name=renamed
    - Deployment.metadata.labels.app.kubernetes.io/name=renamed
    - Deployment.metadata.labels.common=a
    - Deployment.metadata.name=patchbay-renamed
    - Deployment.spec.replicas=3
    - Deployment.spec.selector.matchLabels.app.kubernetes.io/name=renamed
    - Deployment.spec.template.metadata.labels.app.kubernetes.io/name=renamed
    - Deployment.spec.template.metadata.labels.common=a
    - Deployment.spec.template.metadata.labels.pod=b
    - Deployment.spec.template.metadata.annotations.example.com/pod=c
    - Deployment.spec.template.metadata.annotations.modules.patchbay.k8s/step.js=export default {};
    - |
      Deployment.spec.template.metadata.annotations.patchbay.k8s/client-ca=-----BEGIN CERTIFICATE-----
      YQ==
      -----END CERTIFICATE-----
    - |
      Deployment.spec.template.metadata.annotations.patchbay.k8s/config=annotate: false
      apiVersion: patchbay.k8s/v1
      kind: Config
      steps:
      - mutator: ./step.js
      - mutator: eviction-hold
      - mutator: storage-class
        options:
          default: fast
    - Deployment.spec.template.spec.serviceAccountName=account
    - Deployment.spec.template.spec.securityContext.runAsGroup=3000
    - Deployment.spec.template.spec.securityContext.runAsNonRoot=false
    - Deployment.spec.template.spec.securityContext.runAsUser=2000
    - Deployment.spec.template.spec.securityContext.seccompProfile.type=Unconfined
    - Deployment.spec.template.spec.imagePullSecrets[login].name=login
    - Deployment.spec.template.spec.nodeSelector.kubernetes.io/os=other
    - Deployment.spec.template.spec.nodeSelector.pool=system
    - Deployment.spec.template.spec.tolerations[].key=system
    - Deployment.spec.template.spec.tolerations[].operator=Exists
    - Deployment.spec.template.spec.priorityClassName=critical
    - Deployment.spec.template.spec.terminationGracePeriodSeconds=34
    - Deployment.spec.template.spec.hostNetwork=true
    - Deployment.spec.template.spec.dnsPolicy=ClusterFirstWithHostNet
    - Deployment.spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[].topologyKey=rack
    - Deployment.spec.template.spec.topologySpreadConstraints[].labelSelector.matchLabels.app.kubernetes.io/name=renamed
    - Deployment.spec.template.spec.topologySpreadConstraints[].maxSkew=2
    - Deployment.spec.template.spec.topologySpreadConstraints[].topologyKey=zone
    - Deployment.spec.template.spec.topologySpreadConstraints[].whenUnsatisfiable=DoNotSchedule
    - Deployment.spec.template.spec.containers[patchbay].image=registry.example/patchbay:other@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    - Deployment.spec.template.spec.containers[patchbay].imagePullPolicy=Always
    - Deployment.spec.template.spec.containers[patchbay].securityContext.allowPrivilegeEscalation=true
    - Deployment.spec.template.spec.containers[patchbay].securityContext.capabilities.drop[]=NET_RAW
    - Deployment.spec.template.spec.containers[patchbay].securityContext.readOnlyRootFilesystem=false
    - Deployment.spec.template.spec.containers[patchbay].resources.limits.memory=1Gi
    - Deployment.spec.template.spec.containers[patchbay].resources.requests.cpu=200m
    - Deployment.spec.template.spec.containers[patchbay].resources.requests.memory=200Mi
    - Deployment.spec.template.spec.containers[patchbay].args[]=--replica-set=patchbay/patchbay-renamed-$(PATCHBAY_POD_TEMPLATE_HASH)
    - Deployment.spec.template.spec.containers[patchbay].args[]=--port=10260
    - Deployment.spec.template.spec.containers[patchbay].args[]=--metrics-port=9191
    - Deployment.spec.template.spec.containers[patchbay].args[]=--log-level=debug
    - Deployment.spec.template.spec.containers[patchbay].args[]=--shutdown-delay=9
    - Deployment.spec.template.spec.containers[patchbay].args[]=--tls-secret=patchbay/patchbay-renamed-tls
    - Deployment.spec.template.spec.containers[patchbay].args[]=--service=patchbay/patchbay-renamed
    - Deployment.spec.template.spec.containers[patchbay].args[]=--webhook-configuration=patchbay-renamed
    - Deployment.spec.template.spec.containers[patchbay].args[]=--cert-lifetime=100h
    - Deployment.spec.template.spec.containers[patchbay].args[]=--ca-lifetime=1000h
    - Deployment.spec.template.spec.containers[patchbay].args[]=--client-ca=/app/config/client-ca.crt
    - Deployment.spec.template.spec.containers[patchbay].args[]=--client-name=apiserver
    - Deployment.spec.template.spec.containers[patchbay].args[]=--host=0.0.0.0
    - Deployment.spec.template.spec.containers[patchbay].env[TZ].name=TZ
    - Deployment.spec.template.spec.containers[patchbay].env[TZ].value=UTC
    - Deployment.spec.template.spec.containers[patchbay].ports[https].containerPort=10260
    - Deployment.spec.template.spec.containers[patchbay].ports[metrics].containerPort=9191
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[extra].mountPath=/extra
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[extra].name=extra
    - Deployment.spec.template.spec.volumes[extra].name=extra
    - MutatingWebhookConfiguration.metadata.annotations.admissions.enforcer/disabled=false
    - MutatingWebhookConfiguration.metadata.annotations.example.com/webhook=a
    - MutatingWebhookConfiguration.metadata.labels.app.kubernetes.io/name=renamed
    - MutatingWebhookConfiguration.metadata.labels.common=a
    - MutatingWebhookConfiguration.metadata.name=patchbay-renamed
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].clientConfig.service.name=patchbay-renamed
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].failurePolicy=Ignore
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].timeoutSeconds=3
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=audit
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=disabled
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=cni
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].rules[].apiGroups[]=apps
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].rules[].resources[]=deployments
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].rules[].resources[]=persistentvolumeclaims
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].reinvocationPolicy=Never
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].clientConfig.service.name=patchbay-renamed
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].timeoutSeconds=3
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=cni
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].rules[].apiGroups[]=apps
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].rules[].resources[]=deployments
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].rules[].resources[]=persistentvolumeclaims
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].rules[].resources[]=pods/eviction
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].reinvocationPolicy=Never
    - ValidatingWebhookConfiguration.metadata.annotations.admissions.enforcer/disabled=false
    - ValidatingWebhookConfiguration.metadata.annotations.example.com/webhook=a
    - ValidatingWebhookConfiguration.metadata.labels.app.kubernetes.io/name=renamed
    - ValidatingWebhookConfiguration.metadata.labels.common=a
    - ValidatingWebhookConfiguration.metadata.name=patchbay-renamed
    - ValidatingWebhookConfiguration.webhooks[validate.patchbay.k8s].clientConfig.service.name=patchbay-renamed
    - ValidatingWebhookConfiguration.webhooks[validate.patchbay.k8s].failurePolicy=Ignore
    - ValidatingWebhookConfiguration.webhooks[validate.patchbay.k8s].timeoutSeconds=3
    - ValidatingWebhookConfiguration.webhooks[validate.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=audit
    - ValidatingWebhookConfiguration.webhooks[validate.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=disabled
    - ValidatingWebhookConfiguration.webhooks[validate.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=cni
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].clientConfig.service.name=patchbay-renamed
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].timeoutSeconds=3
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=audit
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=disabled
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=cni
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].rules[].apiGroups[]=
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].rules[].apiVersions[]=*
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].rules[].operations[]=CREATE
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].rules[].resources[]=pods/eviction
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].rules[].scope=Namespaced
    - ValidatingWebhookConfiguration.webhooks[opt-out.patchbay.k8s].clientConfig.service.name=patchbay-renamed
    - ValidatingWebhookConfiguration.webhooks[opt-out.patchbay.k8s].failurePolicy=Ignore
    - ValidatingWebhookConfiguration.webhooks[opt-out.patchbay.k8s].timeoutSeconds=3
    - ValidatingWebhookConfiguration.webhooks[opt-out.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=cni
    - ValidatingWebhookConfiguration.webhooks[feedback.patchbay.k8s].clientConfig.service.name=patchbay-renamed
    - ValidatingWebhookConfiguration.webhooks[feedback.patchbay.k8s].timeoutSeconds=3
    - ValidatingWebhookConfiguration.webhooks[feedback.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=audit
    - ValidatingWebhookConfiguration.webhooks[feedback.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=disabled
    - ValidatingWebhookConfiguration.webhooks[feedback.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=cni
    - ValidatingWebhookConfiguration.webhooks[feedback.patchbay.k8s].rules[].resources[]=pods
    - ValidatingWebhookConfiguration.webhooks[feedback-audit.patchbay.k8s].clientConfig.service.name=patchbay-renamed
    - ValidatingWebhookConfiguration.webhooks[feedback-audit.patchbay.k8s].timeoutSeconds=3
    - ValidatingWebhookConfiguration.webhooks[feedback-audit.patchbay.k8s].namespaceSelector.matchExpressions[].values[]=cni
    - ValidatingWebhookConfiguration.webhooks[feedback-audit.patchbay.k8s].rules[].resources[]=pods
    - PrometheusRule.apiVersion=monitoring.coreos.com/v1
    - PrometheusRule.metadata.labels.app.kubernetes.io/name=renamed
    - PrometheusRule.metadata.labels.common=a
    - PrometheusRule.metadata.labels.rule=g
    - PrometheusRule.metadata.name=patchbay-renamed
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbaydown
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbayslow
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbaystepfailing
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbaylimitexceeded
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbaywoulddeny
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbayrefusingrequests
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbaycertificateexpiring
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbaynamespacecachestale
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbaycustomresourcecachestale
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbayconfigsdiffer
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbayrolloutstalled
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbayreplicadown
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbayconfigreloadfailed
    - PrometheusRule.spec.groups[patchbay].rules[].annotations.runbook_url=https://wiki.example/runbooks#patchbayloglinesdropped
    - ServiceMonitor.apiVersion=monitoring.coreos.com/v1
    - ServiceMonitor.metadata.labels.app.kubernetes.io/name=renamed
    - ServiceMonitor.metadata.labels.common=a
    - ServiceMonitor.metadata.labels.monitor=f
    - ServiceMonitor.metadata.name=patchbay-renamed
    - ServiceMonitor.spec.selector.matchLabels.app.kubernetes.io/name=renamed
    - ServiceMonitor.spec.selector.matchLabels.app.kubernetes.io/instance=patchbay
    - ServiceMonitor.spec.selector.matchLabels.app.kubernetes.io/component=webhook
    - ServiceMonitor.spec.endpoints[].port=metrics
    - ServiceMonitor.spec.endpoints[].interval=1m
    - ServiceMonitor.spec.endpoints[].honorLabels=true
  removes:
    - Deployment.spec.template.spec.topologySpreadConstraints[].matchLabelKeys[]
secret.yaml:
  sets:
    - Deployment.spec.template.spec.serviceAccountName=existing
    - Deployment.spec.template.spec.containers[patchbay].args[]=--tls-cert=/app/tls/tls.crt
    - Deployment.spec.template.spec.containers[patchbay].args[]=--tls-key=/app/tls/tls.key
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[tls].name=tls
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[tls].mountPath=/app/tls
    - Deployment.spec.template.spec.containers[patchbay].volumeMounts[tls].readOnly=true
    - Deployment.spec.template.spec.volumes[tls].name=tls
    - Deployment.spec.template.spec.volumes[tls].secret.secretName=mine
    - MutatingWebhookConfiguration.webhooks[mutate.patchbay.k8s].clientConfig.caBundle=LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCllRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    - MutatingWebhookConfiguration.webhooks[audit.patchbay.k8s].clientConfig.caBundle=LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCllRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    - ValidatingWebhookConfiguration.webhooks[validate.patchbay.k8s].clientConfig.caBundle=LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCllRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    - ValidatingWebhookConfiguration.webhooks[evictions.patchbay.k8s].clientConfig.caBundle=LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCllRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    - ValidatingWebhookConfiguration.webhooks[opt-out.patchbay.k8s].clientConfig.caBundle=LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCllRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    - ValidatingWebhookConfiguration.webhooks[feedback.patchbay.k8s].clientConfig.caBundle=LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCllRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    - ValidatingWebhookConfiguration.webhooks[feedback-audit.patchbay.k8s].clientConfig.caBundle=LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCllRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  removes:
    - PodDisruptionBudget
    - ServiceAccount
    - Secret
    - ClusterRole
    - ClusterRoleBinding
    - Role
    - RoleBinding
