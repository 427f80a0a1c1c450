# Prometheus rules. The chart puts its Service's name into the job label, and prometheusRule.runbookUrl into the links.
groups:
  - name: patchbay
    rules:
      - alert: PatchbayDown
        expr: absent(up{job="patchbay"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          runbook_url: docs/runbooks.md#patchbaydown
          summary: No Patchbay replica is up.
          description: Enforcing namespaces refuse new pods or, with failurePolicy Ignore, admit them unchanged.
      - alert: PatchbaySlow
        expr: >-
          histogram_quantile(0.99, sum by (le, route) (rate(patchbay_admission_duration_seconds_bucket{job="patchbay"}[5m])))
          > 0.5
        for: 10m
        labels: { severity: warning }
        annotations:
          runbook_url: docs/runbooks.md#patchbayslow
          summary: Patchbay takes {{ $value | humanizeDuration }} for 1 in 100 calls of {{ $labels.route }}.
          description: Every pod creation waits for it. Look for CPU throttling, or add replicas.
      - alert: PatchbayStepFailing
        expr: sum by (step) (rate(patchbay_step_results_total{job="patchbay", outcome="failed", step!="_tenant"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          runbook_url: docs/runbooks.md#patchbaystepfailing
          summary: The step {{ $labels.step }} keeps failing.
          description: Its requests are refused or, with onError skip, miss the step. The log has the error.
      - alert: PatchbayLimitExceeded
        expr: sum by (limit) (rate(patchbay_limit_exceeded_total{job="patchbay"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          runbook_url: docs/runbooks.md#patchbaylimitexceeded
          summary: Requests keep exceeding Patchbay's {{ $labels.limit }} limit.
          description: >-
            They are denied or, with onError skip, miss a step. The log names the namespace, the user and the step. Look
            for a huge object, or for an expression that is computed for each container.
      - alert: PatchbayWouldDeny
        # A series begins with its first event, which increase() misses.
        expr: >-
          group by (namespace, step, scope) (
            increase(patchbay_audit_results_total{job="patchbay", effect="deny"}[1h]) > 0
            or last_over_time(patchbay_audit_results_total{job="patchbay", effect="deny"}[1h])
              unless last_over_time(patchbay_audit_results_total{job="patchbay", effect="deny"}[1h] offset 1h)
          )
        labels: { severity: info }
        annotations:
          runbook_url: docs/runbooks.md#patchbaywoulddeny
          summary: The step {{ $labels.step }} would have had a request in {{ $labels.namespace }} denied.
          description: Nothing was refused, since the {{ $labels.scope }} is audited. Mend that before you enforce it.
      - alert: PatchbayRefusingRequests
        expr: sum by (code) (rate(patchbay_refused_requests_total{job="patchbay", code=~"408|413|429|5.."}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          runbook_url: docs/runbooks.md#patchbayrefusingrequests
          summary: Patchbay answers reviews with HTTP {{ $labels.code }}.
          description: They get no verdict. 429 is overload, 503 feedback that was shed, and 413 a review that is too large.
      - alert: PatchbayCertificateExpiring
        expr: min(patchbay_certificate_expiry_timestamp_seconds{job="patchbay"}) - time() < 7 * 86400
        for: 15m
        labels: { severity: critical }
        annotations:
          runbook_url: docs/runbooks.md#patchbaycertificateexpiring
          summary: Patchbay's certificate expires in {{ $value | humanizeDuration }}.
          description: It should have been renewed by now. Every call fails once it has expired.
      - alert: PatchbayNamespaceCacheStale
        expr: patchbay_namespace_cache_age_seconds{job="patchbay"} > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          runbook_url: docs/runbooks.md#patchbaynamespacecachestale
          summary: '{{ $labels.pod }} has not heard from the API server for {{ $value | humanizeDuration }}.'
          description: It reads each namespace from the API server, and where that fails too, goes by its labels and annotations as they were.
      - alert: PatchbayCustomResourceCacheStale
        expr: patchbay_custom_resource_cache_age_seconds{job="patchbay"} > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          runbook_url: docs/runbooks.md#patchbaycustomresourcecachestale
          summary: '{{ $labels.pod }} has not heard of {{ $labels.kind }}s for {{ $value | humanizeDuration }}.'
          description: It goes by NamespaceConfigs as they were, and lets no StepException count.
      - alert: PatchbayConfigsDiffer
        expr: count(count by (digest) (patchbay_config_info{job="patchbay"})) > 1
        for: 15m
        labels: { severity: warning }
        annotations:
          runbook_url: docs/runbooks.md#patchbayconfigsdiffer
          summary: Patchbay's replicas serve different configs.
          description: A rollout has stopped halfway, so what happens to a pod depends on the replica.
      - alert: PatchbayRolloutStalled
        expr: max(patchbay_other_replica_sets{job="patchbay"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          runbook_url: docs/runbooks.md#patchbayrolloutstalled
          summary: A rollout of Patchbay does not end.
          description: >-
            Until it does, what either config admits is admitted, so a tighter rule does not bind. See why the new pods
            are not ready, then mend that or roll back.
      - alert: PatchbayReplicaDown
        expr: count(up{job="patchbay"} == 0) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          runbook_url: docs/runbooks.md#patchbayreplicadown
          summary: A Patchbay replica does not come up.
          description: After an upgrade, the likely cause is a bad config, which its log names. Mend it, or roll back.
      - alert: PatchbayConfigReloadFailed
        expr: patchbay_config_reload_failed{job="patchbay"} == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          runbook_url: docs/runbooks.md#patchbayconfigreloadfailed
          summary: '{{ $labels.pod }} could not load a changed config.'
          description: It serves the last good one, and will not start again with this one. The log names the mistake.
      - alert: PatchbayLogLinesDropped
        expr: rate(patchbay_log_lines_dropped_total{job="patchbay"}[5m]) > 0
        for: 15m
        labels: { severity: info }
        annotations:
          runbook_url: docs/runbooks.md#patchbayloglinesdropped
          summary: '{{ $labels.pod }} drops log lines.'
          description: Its standard output is not read fast enough. Admissions go on, but leave no record.
