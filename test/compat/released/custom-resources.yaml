preview with those of b4e2262:
  status: 1
  Deployment shop/cart: allowed; object 8PMWhd; tracing/otel changed, tracing/labels changed, tracing/patch changed, tracing/resources audited, labels changed, resources changed, privileged unchanged, no-critical unchanged
  Pod shop/greedy: allowed; object vyPHev; tracing/otel changed, tracing/labels changed, tracing/patch changed, tracing/resources audited, labels changed, resources changed, privileged exempt, no-critical unchanged
  CronJob data/report: allowed; object I8oYCi; labels changed, resources changed, privileged unchanged, no-critical unchanged
  StatefulSet data/db: denied; object 22T6Sw; labels changed, resources changed, privileged unchanged, no-critical denied
  DaemonSet agents/agent: allowed; object a0NOEC; labels exempt, resources exempt, privileged exempt, no-critical exempt
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
a pod with those of b4e2262: allowed; object Ypq3yP
metrics:
  - patchbay_admission_duration_seconds_count{route}
  - patchbay_admissions_total{result,route}
  - patchbay_certificate_expiry_timestamp_seconds{}
  - patchbay_config_info{digest}
  - patchbay_custom_resource_cache_age_seconds{kind}
  - patchbay_custom_resource_reviews_total{kind,result}
  - patchbay_custom_resources{kind,ready}
  - patchbay_namespace_cache_age_seconds{}
  - patchbay_status_writes_total{result}
  - patchbay_step_results_total{namespace,outcome,step}
