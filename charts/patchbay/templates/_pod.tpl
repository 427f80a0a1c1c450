{{/* What the webhook's pods and the test's pod share. */}}
{{- define "patchbay.podSettings" -}}
serviceAccountName: {{ include "patchbay.serviceAccountName" . | quote }}
automountServiceAccountToken: true
securityContext: {{- include "patchbay.withoutNulls" .Values.podSecurityContext | nindent 2 }}
{{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "priorityClassName" }}
{{- with get $.Values $field }}
{{ dict $field . | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "patchbay.containerSettings" -}}
{{- $image := .Values.image -}}
{{- if regexMatch ":[^/@]*$" $image.repository }}
  {{- fail "image.repository ends in a tag or a digest; put that into image.tag or image.digest" }}
{{- end -}}
{{- /* A released chart knows its image's digest, which holds unless the values name another image. */ -}}
{{- $released := index .Chart.Annotations "patchbay.k8s/image" | splitList "@" -}}
{{- $isReleased := and (not $image.tag) (eq (first $released) $image.repository) -}}
{{- $digest := $image.digest | default (ternary (last $released) "" $isReleased) -}}
image: "{{ $image.repository }}:{{ $image.tag | default .Chart.AppVersion }}{{ with $digest }}@{{ . }}{{ end }}"
imagePullPolicy: {{ $image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext: {{- include "patchbay.withoutNulls" .Values.securityContext | nindent 2 }}
resources: {{- toYaml (.Values.resources | default dict) | nindent 2 }}
{{- end }}

{{/* Helm removes a key that is set to null, but not always from a subchart's values. */}}
{{- define "patchbay.withoutNulls" -}}
{{- $kept := dict }}
{{- range $key, $value := . }}
{{- if not (kindIs "invalid" $value) }}{{ $_ := set $kept $key $value }}{{ end }}
{{- end }}
{{- toYaml $kept }}
{{- end }}
