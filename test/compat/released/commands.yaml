flags of patchbay:
  - -V --version
  - -h --help
flags of serve:
  - --ca-lifetime VALUE
  - --ca-lifetime defaults to 87600h
  - --cert-lifetime VALUE
  - --cert-lifetime defaults to 2160h
  - --client-ca VALUE
  - --client-name VALUE
  - --config defaults to patchbay.yaml
  - --host VALUE
  - --host defaults to 127.0.0.1
  - --in-cluster
  - --kube-version VALUE
  - --kube-version defaults to 1.34
  - --kubeconfig VALUE
  - --log-level VALUE
  - --log-level debug
  - --log-level defaults to info
  - --log-level error
  - --log-level info
  - --log-level silent
  - --log-level warn
  - --metrics-port VALUE
  - --metrics-port defaults to 9464
  - --namespace-file VALUE
  - --port VALUE
  - --port defaults to 8443
  - --replica-set VALUE
  - --service VALUE
  - --shutdown-delay VALUE
  - --shutdown-delay defaults to 0
  - --tls-cert VALUE
  - --tls-key VALUE
  - --tls-secret VALUE
  - --values VALUE
  - --webhook-configuration VALUE
  - --webhook-configuration defaults to patchbay
  - -c --config VALUE
  - -h --help
flags of preview:
  - --as VALUE
  - --as-group VALUE
  - --baseline VALUE
  - --baseline-values VALUE
  - --config defaults to patchbay.yaml
  - --explain
  - --kube-version VALUE
  - --kube-version defaults to 1.34
  - --namespace defaults to default
  - --namespace-file VALUE
  - --now VALUE
  - --output defaults to diff
  - --output diff
  - --output json
  - --output markdown
  - --output yaml
  - --values VALUE
  - -c --config VALUE
  - -h --help
  - -n --namespace VALUE
  - -o --output VALUE
flags of check:
  - --config defaults to patchbay.yaml
  - --kube-version VALUE
  - --kube-version defaults to 1.34
  - --values VALUE
  - -c --config VALUE
  - -h --help
flags of test:
  - --config defaults to patchbay.yaml
  - --junit VALUE
  - --kube-version VALUE
  - --kube-version defaults to 1.34
  - --update
  - --values VALUE
  - -c --config VALUE
  - -h --help
flags of scan:
  - --baseline VALUE
  - --baseline-values VALUE
  - --config defaults to patchbay.yaml
  - --context VALUE
  - --explain
  - --kubeconfig VALUE
  - --outdated
  - --output defaults to table
  - --output json
  - --output markdown
  - --output table
  - --pod VALUE
  - --values VALUE
  - -A --all-namespaces
  - -c --config VALUE
  - -h --help
  - -n --namespace VALUE
  - -o --output VALUE
flags of import:
  - -h --help
flags of registration:
  - --ca-bundle VALUE
  - --config defaults to patchbay.yaml
  - --exclude-namespace VALUE
  - --failure-policy Fail
  - --failure-policy Ignore
  - --failure-policy VALUE
  - --failure-policy defaults to Fail
  - --name VALUE
  - --name defaults to patchbay
  - --opt-out
  - --service VALUE
  - --timeout VALUE
  - --timeout defaults to 10
  - --url VALUE
  - --values VALUE
  - -c --config VALUE
  - -h --help
exit statuses:
  --version: 0
  help check: 0
  absent: 2
  check: 0
  check --absent: 2
  check -c bad.yaml: 2
  check -c absent.yaml: 2
  check -c tenancy/config tenancy/custom-resources.yaml --kube-version 1.33: 0
  preview tests/pod.yaml: 0
  preview manifests.yaml -c examples/registry-cache.yaml: 1
  preview absent.yaml: 2
  preview -: 2
  test failing.yaml: 1
  test failing.yaml --update: 0
  test ./failing.yaml: 0
  test examples/manifests: 2
  import tests/pod.yaml: 2
  registration: 2
  scan: 2
  serve -c bad.yaml: 2
  serve --in-cluster: 2
preview -o yaml:
  status: 1
  objects: cart wPTk97, report 7iXutq, db kkMMoM, agent Vwt9Zh, uploads pHecKX, cart QSySGC, db R_DTg4
preview --baseline:
  status: 0
  objects:
    - "cart differs: true; was allowed; object 15lpax"
    - "greedy differs: false; was denied; object jB32gg"
    - "report differs: true; was allowed; object 6SLJMu"
    - "db differs: true; was allowed; object ChNUBW"
    - "agent differs: true; was allowed; object YFA9Vz"
    - "uploads differs: true; was allowed; object w3DwmV"
    - "cart differs: true; was allowed; object cb70mZ"
    - "db differs: true; was allowed; object cfxPfR"
preview --as admin:
  status: 0
  Pod default/web: allowed; object du798O; privileged exempt, resources changed, sidecar changed, labels changed, node-selector audited, tolerations changed, images changed
preview --as ann --as-group dev --as-group on-call:
  status: 0
  Pod default/web: allowed; object NGO6g6; privileged exempt, resources changed, sidecar changed, labels changed, node-selector audited, tolerations changed, images changed
preview --namespace agents:
  status: 0
  Pod agents/web: allowed; object JsyETw; privileged exempt, resources changed, sidecar changed, labels changed, node-selector audited, tolerations changed, images changed
preview --namespace agents --now 2027-07-01:
  status: 0
  Pod agents/web: allowed; object 3mWz1s; privileged changed, resources changed, sidecar changed, labels changed, node-selector audited, tolerations changed, images changed
registration with defaults:
  status: 0
  objects:
    - MutatingWebhookConfiguration patchbay
    - ValidatingWebhookConfiguration patchbay
  entries:
    mutate.patchbay.k8s: tools/webhook:443/mutate; Fail; 10 s; patchbay.k8s/mode In enforce; kubernetes.io/metadata.name NotIn kube-system,tools
    audit.patchbay.k8s: tools/webhook:443/mutate/audit; Ignore; 10 s; patchbay.k8s/mode In audit; kubernetes.io/metadata.name NotIn kube-system,tools
    validate.patchbay.k8s: tools/webhook:443/validate; Fail; 10 s; patchbay.k8s/mode In enforce; kubernetes.io/metadata.name NotIn kube-system,tools
    evictions.patchbay.k8s: tools/webhook:443/validate; Ignore; 10 s; patchbay.k8s/mode In enforce; kubernetes.io/metadata.name NotIn kube-system,tools
    feedback.patchbay.k8s: tools/webhook:443/feedback; Ignore; 5 s; patchbay.k8s/mode In enforce; kubernetes.io/metadata.name NotIn kube-system,tools
    feedback-audit.patchbay.k8s: tools/webhook:443/feedback/audit; Ignore; 5 s; patchbay.k8s/mode In audit; kubernetes.io/metadata.name NotIn kube-system,tools
  hasCaBundle: false
registration with custom resources:
  status: 0
  objects:
    - ClusterRole patchbay-namespaceconfigs-admin
    - ClusterRole patchbay-namespaceconfigs-edit
    - CustomResourceDefinition namespaceconfigs.patchbay.k8s
    - CustomResourceDefinition stepexceptions.patchbay.k8s
    - MutatingWebhookConfiguration patchbay
    - ValidatingWebhookConfiguration patchbay
  entries:
    mutate.patchbay.k8s: tools/webhook:8443/mutate; Fail; 10 s; patchbay.k8s/mode In enforce; kubernetes.io/metadata.name NotIn kube-system,tools
    audit.patchbay.k8s: tools/webhook:8443/mutate/audit; Ignore; 10 s; patchbay.k8s/mode In audit; kubernetes.io/metadata.name NotIn kube-system,tools
    validate.patchbay.k8s: tools/webhook:8443/validate; Fail; 10 s; patchbay.k8s/mode In enforce; kubernetes.io/metadata.name NotIn kube-system,tools
    feedback.patchbay.k8s: tools/webhook:8443/feedback; Ignore; 5 s; patchbay.k8s/mode In enforce; kubernetes.io/metadata.name NotIn kube-system,tools
    feedback-audit.patchbay.k8s: tools/webhook:8443/feedback/audit; Ignore; 5 s; patchbay.k8s/mode In audit; kubernetes.io/metadata.name NotIn kube-system,tools
    custom-resources.patchbay.k8s: tools/webhook:8443/validate/custom-resources; Ignore; 10 s
  hasCaBundle: false
registration with every flag:
  status: 0
  objects:
    - MutatingWebhookConfiguration other
    - ValidatingWebhookConfiguration other
  entries:
    mutate.patchbay.k8s: https://webhook.example:8443/mutate; Ignore; 3 s; patchbay.k8s/mode NotIn audit,disabled; kubernetes.io/metadata.name NotIn cni,dns,kube-system,mesh
    audit.patchbay.k8s: https://webhook.example:8443/mutate/audit; Ignore; 3 s; patchbay.k8s/mode In audit; kubernetes.io/metadata.name NotIn cni,dns,kube-system,mesh
    validate.patchbay.k8s: https://webhook.example:8443/validate; Ignore; 3 s; patchbay.k8s/mode NotIn audit,disabled; kubernetes.io/metadata.name NotIn cni,dns,kube-system,mesh
    evictions.patchbay.k8s: https://webhook.example:8443/validate; Ignore; 3 s; patchbay.k8s/mode NotIn audit,disabled; kubernetes.io/metadata.name NotIn cni,dns,kube-system,mesh
    feedback.patchbay.k8s: https://webhook.example:8443/feedback; Ignore; 3 s; patchbay.k8s/mode NotIn audit,disabled; kubernetes.io/metadata.name NotIn cni,dns,kube-system,mesh
    feedback-audit.patchbay.k8s: https://webhook.example:8443/feedback/audit; Ignore; 3 s; patchbay.k8s/mode In audit; kubernetes.io/metadata.name NotIn cni,dns,kube-system,mesh
  hasCaBundle: true
