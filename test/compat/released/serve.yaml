answers:
  privileged /mutate:
    verdict: allowed; object 27iLmF
    warns: true
    auditAnnotations: node-selector
  privileged /mutate/audit:
    verdict: allowed
    warns: true
    auditAnnotations: images labels node-selector privileged resources sidecar tolerations
  privileged /validate:
    verdict: denied 403
  greedy /mutate:
    verdict: allowed; object 72dfaS
    warns: true
    auditAnnotations: node-selector
  greedy /mutate/audit:
    verdict: allowed
    warns: true
    auditAnnotations: images labels node-selector resources sidecar tolerations
  greedy /validate:
    verdict: denied 403
  workload /feedback:
    verdict: allowed
    warns: true
  workload /feedback/audit:
    verdict: allowed
    warns: true
  v1beta1 /mutate:
    verdict: allowed; object VqyFpu
    warns: true
    auditAnnotations: node-selector
  v1beta1 /mutate/audit:
    verdict: allowed
    warns: true
    auditAnnotations: images labels node-selector resources sidecar tolerations
  v1beta1 /validate:
    verdict: denied 403
statuses:
  POST /mutate without a review: 400
  GET /mutate: 405
  POST /mutate/audit without a review: 400
  GET /mutate/audit: 405
  POST /validate without a review: 400
  GET /validate: 405
  POST /feedback without a review: 400
  GET /feedback: 405
  POST /feedback/audit without a review: 400
  GET /feedback/audit: 405
  POST /validate/custom-resources without a review: 400
  GET /validate/custom-resources: 405
  POST /mutate without JSON: 400
  POST /absent: 404
  GET /healthz on the metrics port: 200
  GET /readyz on the metrics port: 200
  GET /metrics on the metrics port: 200
  GET /absent on the metrics port: 404
metrics:
  types:
    patchbay_admission_duration_seconds: histogram
    patchbay_admissions_total: counter
    patchbay_limit_exceeded_total: counter
    patchbay_feedback_total: counter
    patchbay_refused_requests_total: counter
    patchbay_log_lines_dropped_total: counter
    patchbay_custom_resource_reviews_total: counter
    patchbay_status_writes_total: counter
    patchbay_custom_resources: gauge
    patchbay_custom_resource_cache_age_seconds: gauge
    patchbay_step_results_total: counter
    patchbay_audit_results_total: counter
    patchbay_config_info: gauge
    patchbay_other_replica_sets: gauge
    patchbay_config_reload_failed: gauge
    patchbay_certificate_expiry_timestamp_seconds: gauge
    patchbay_namespace_cache_age_seconds: gauge
  series:
    patchbay_admission_duration_seconds_count{route="/mutate"}: 3
    patchbay_admission_duration_seconds_count{route="/validate"}: 3
    patchbay_admission_duration_seconds_count{route="/mutate/audit"}: 3
    patchbay_admissions_total{result="patched",route="/mutate"}: 3
    patchbay_admissions_total{result="denied",route="/validate"}: 3
    patchbay_admissions_total{result="allowed",route="/mutate/audit"}: 3
    patchbay_feedback_total{result="warned"}: 2
    patchbay_refused_requests_total{code="400"}: 7
    patchbay_refused_requests_total{code="404"}: 1
    patchbay_refused_requests_total{code="405"}: 6
    patchbay_step_results_total{namespace="shop",outcome="changed",step="privileged"}: 1
    patchbay_step_results_total{namespace="shop",outcome="audited",step="privileged"}: 1
    patchbay_step_results_total{namespace="shop",outcome="denied",step="privileged"}: 1
    patchbay_step_results_total{namespace="shop",outcome="unchanged",step="privileged"}: 4
    patchbay_step_results_total{namespace="shop",outcome="changed",step="resources"}: 3
    patchbay_step_results_total{namespace="shop",outcome="audited",step="resources"}: 3
    patchbay_step_results_total{namespace="shop",outcome="denied",step="resources"}: 3
    patchbay_step_results_total{namespace="shop",outcome="changed",step="sidecar"}: 3
    patchbay_step_results_total{namespace="shop",outcome="audited",step="sidecar"}: 3
    patchbay_step_results_total{namespace="shop",outcome="changed",step="labels"}: 3
    patchbay_step_results_total{namespace="shop",outcome="audited",step="labels"}: 3
    patchbay_step_results_total{namespace="shop",outcome="audited",step="node-selector"}: 6
    patchbay_step_results_total{namespace="shop",outcome="changed",step="tolerations"}: 3
    patchbay_step_results_total{namespace="shop",outcome="audited",step="tolerations"}: 3
    patchbay_step_results_total{namespace="shop",outcome="changed",step="images"}: 3
    patchbay_step_results_total{namespace="shop",outcome="audited",step="images"}: 3
    patchbay_audit_results_total{effect="deny",namespace="shop",scope="namespace",step="resources"}: 1
    patchbay_audit_results_total{effect="change",namespace="shop",scope="step",step="node-selector"}: 4
    patchbay_audit_results_total{effect="change",namespace="shop",scope="namespace",step="sidecar"}: 2
    patchbay_audit_results_total{effect="change",namespace="shop",scope="namespace",step="labels"}: 2
    patchbay_audit_results_total{effect="change",namespace="shop",scope="namespace",step="tolerations"}: 2
    patchbay_audit_results_total{effect="change",namespace="shop",scope="namespace",step="images"}: 2
    patchbay_audit_results_total{effect="change",namespace="shop",scope="namespace",step="resources"}: 1
    patchbay_config_info{digest}: 1
    patchbay_certificate_expiry_timestamp_seconds{}: any
log of a change:
  level: info
  route: /mutate
  uid: privileged
  operation: CREATE
  resource: pods
  namespace: shop
  name: app
  user: dev
  dryRun: true
  result: patched
  msg: admission
  time: string
  ms: number
  steps: privileged changed, resources changed, sidecar changed, labels changed, node-selector audited, tolerations changed, images changed
log of a denial:
  level: info
  route: /validate
  uid: greedy
  operation: CREATE
  resource: pods
  namespace: shop
  name: app
  user: dev
  result: denied
  msg: admission
  time: string
  ms: number
  steps: resources denied
log of feedback:
  level: info
  route: /feedback
  uid: workload
  operation: CREATE
  resource: deployments.apps
  namespace: shop
  name: greedy
  user: dev
  result: warned
  denying:
    - resources
  msg: feedback
  time: string
  ms: number
log of a refusal:
  level: warn
  path: /absent
  code: 404
  msg: refused
  time: string
  reason: string
  client: string
