{{/* What `restart` reads and does under this config, as JSON: namespace → rules, where "" is all namespaces. */}}
{{- define "patchbay.restartRules" -}}
{{- $config := include "patchbay.config" . | fromJson }}
{{- /* Each is a namespace, verbs, API resources, and perhaps names. With a name, create allows only a server-side apply. */}}
{{- $rights := list
  (list "" "create" "pods/eviction")
  (list "" "get list" "namespaces pods replicationcontrollers deployments.apps replicasets.apps statefulsets.apps daemonsets.apps jobs.batch cronjobs.batch")
  (list "" "list" "nodes limitranges resourcequotas poddisruptionbudgets.policy")
  (list "" "list" "mutatingwebhookconfigurations.admissionregistration.k8s.io validatingwebhookconfigurations.admissionregistration.k8s.io mutatingadmissionpolicies.admissionregistration.k8s.io")
  (list "" "get" "serviceaccounts runtimeclasses.node.k8s.io")
  (list .Release.Namespace "get patch create" "configmaps" (list (include "patchbay.commandName" (dict "root" . "component" "restart")))) }}
{{- if .Values.restart.rollouts }}{{ $rights = append $rights (list "" "patch" "deployments.apps") }}{{ end }}
{{- range ($config.workloads | default dict).kinds }}{{ $rights = append $rights (list "" "get list" .apiResource) }}{{ end }}
{{- if kindIs "map" $config.tenants }}{{ $rights = append $rights (list "" "list" "namespaceconfigs.patchbay.k8s") }}{{ end }}
{{- with ($config.exceptions | default dict).namespace }}{{ $rights = append $rights (list . "list" "stepexceptions.patchbay.k8s") }}{{ end }}

{{- /* What the steps read for a new pod and its claims. Their other lists are for the deletion of namespaces. */}}
{{- range include "patchbay.reads" . | fromJsonArray }}
  {{- if or (eq .verb "get") (eq .resource "storageclasses") }}
    {{- $rights = append $rights (list "" .verb (trimSuffix "." (print .resource "." .group))) }}
  {{- end }}
{{- end }}
{{- range $namespace, $rules := include "patchbay.readRules" . | fromJson }}
  {{- range $rules }}
    {{- $verb := ternary "get" "list" (has "get" .verbs) }}
    {{- $rights = append $rights (list $namespace $verb (trimSuffix "." (print (first .resources) "." (first .apiGroups))) .resourceNames) }}
  {{- end }}
{{- end }}

{{- /* The ConfigMaps that steps mount or take variables from: a new pod would wait for one that is missing. */}}
{{- $mounted := list }}
{{- $reference := `"configMap(?:Ref|KeyRef)?":\{(?:[^{}]|\{[^{}]*\})*?"name":"([a-z0-9.-]+)"` }}
{{- range regexFindAll $reference (toJson $config.steps) -1 }}{{ $mounted = append $mounted (regexReplaceAll $reference . "${1}") }}{{ end }}
{{- with $mounted }}{{ $rights = append $rights (list "" "get" "configmaps" (uniq .)) }}{{ end }}

{{- $byNamespace := dict }}
{{- range $right := $rights }}
  {{- $rules := get $byNamespace (first $right) | default list }}
  {{- range splitList " " (index $right 2) }}
    {{- $parts := splitList "." . }}
    {{- $rule := dict "apiGroups" (list (rest $parts | join ".")) "resources" (list (first $parts)) "verbs" (splitList " " (index $right 1)) }}
    {{- with first (slice $right 3) }}{{ $_ := set $rule "resourceNames" . }}{{ end }}
    {{- $rules = append $rules $rule }}
  {{- end }}
  {{- $_ := set $byNamespace (first $right) (uniq $rules) }}
{{- end }}
{{- toJson $byNamespace }}
{{- end }}
