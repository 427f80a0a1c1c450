{{- /*
Every entry is rendered, without rules if no step needs it. It thus has its caBundle before an upgrade gives it rules;
a new entry would refuse requests until someone had filled that in.
*/}}
{{- $optOut := .Values.optOut | default false }}
{{- $audit := dict "key" "patchbay.k8s/mode" "operator" "In" "values" (list "audit") }}
{{- $enforce := dict "key" "patchbay.k8s/mode" "operator" "In" "values" (list "enforce") }}
{{- if $optOut }}
  {{- $enforce = dict "key" "patchbay.k8s/mode" "operator" "NotIn" "values" (list "audit" "disabled") }}
{{- end }}
{{- /* A selector sees only a namespace's new labels, so it would never send the update that removes ours. */}}
{{- $optingOut := printf "%s && !(%s)"
  (include "patchbay.enforcedIn" (list "oldObject" $optOut))
  (include "patchbay.enforcedIn" (list "object" $optOut)) }}

{{- $targets := dict "mutate" list "audit" list "reapply" list "validate" list "evictions" list "opt-out" list "custom-resources" list }}
{{- $reapply := (.Files.Get "files/mutators.json" | fromJson).reapply }}
{{- range $target := include "patchbay.targets" . | fromJsonArray }}
  {{- $entry := ternary "mutate" ($target.entry | default "validate") (eq $target.phase "mutate") }}
  {{- if eq $entry "opt-out" }}{{ $_ := set $target "condition" $optingOut }}{{ end }}
  {{- $_ := set $targets $entry (append (get $targets $entry) $target) }}
  {{- if not (has $entry (list "opt-out" "custom-resources")) }}{{ $_ = set $targets "audit" (append $targets.audit $target) }}{{ end }}
  {{- if and (eq $entry "mutate") (eq $target.operation "CREATE") (not $target.subresource) }}
    {{- $update := dict "operation" "UPDATE" "condition" (get $reapply.byResource $target.name | default $reapply.other) }}
    {{- $_ = set $targets "reapply" (append $targets.reapply (merge $update $target)) }}
  {{- end }}
{{- end }}

{{- $annotations := deepCopy (.Values.webhookAnnotations | default dict) }}
{{- if eq .Values.certificates.source "cert-manager" }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace (include "patchbay.fullname" .)) }}
{{- end }}
{{- $metadata := include "patchbay.metadata" (dict "root" . "annotations" $annotations "clusterScoped" true) -}}

apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ $metadata }}
webhooks:
{{- range list
  (dict "name" "mutate" "path" "/mutate" "mode" $enforce)
  (dict "name" "audit" "path" "/mutate/audit" "mode" $audit "failurePolicy" "Ignore")
  (dict "name" "reapply" "path" "/mutate" "mode" $enforce "failurePolicy" "Ignore") }}
  {{- include "patchbay.webhook" (set (set . "root" $) "targets" (get $targets .name)) | nindent 2 }}
    reinvocationPolicy: {{ $.Values.reinvocationPolicy }}
{{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ $metadata }}
webhooks:
{{- range list
  (dict "name" "validate" "path" "/validate" "mode" $enforce)
  (dict "name" "evictions" "path" "/validate" "mode" $enforce "failurePolicy" "Ignore")
  (dict "name" "opt-out" "path" "/validate") }}
  {{- include "patchbay.webhook" (set (set . "root" $) "targets" (get $targets .name)) | nindent 2 }}
{{- end }}
{{- $feedback := include "patchbay.feedback" . | fromJson }}
{{- range list
  (dict "name" "feedback" "path" "/feedback" "mode" $enforce)
  (dict "name" "feedback-audit" "path" "/feedback/audit" "mode" $audit) }}
  {{- include "patchbay.webhook" (set (merge . $feedback (dict "failurePolicy" "Ignore")) "root" $) | nindent 2 }}
{{- end }}
{{- /* Only when it is needed: under Ignore, a new entry refuses nothing while it waits for its caBundle. */}}
{{- with get $targets "custom-resources" }}
  {{- $entry := dict "name" "custom-resources" "path" "/validate/custom-resources" "failurePolicy" "Ignore" "everywhere" true }}
  {{- include "patchbay.webhook" (set (set $entry "root" $) "targets" .) | nindent 2 }}
{{- end }}
