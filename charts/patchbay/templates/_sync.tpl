{{/* Takes a path, a value and a pattern. An empty name or a `*` in a rule would grant the right to every object. */}}
{{- define "patchbay.syncLiteral" -}}
{{- $path := index . 0 }}{{ $value := index . 1 }}
{{- if not (and (kindIs "string" $value) (regexMatch (index . 2) (toString $value))) }}
  {{- fail (printf "%s is %s, and the rights of sync go by it; patchbay check says what is wrong" $path (toJson $value)) }}
{{- end }}
{{- $value }}
{{- end }}

{{/* As `pluralOf` in src/kube/kinds.ts. */}}
{{- define "patchbay.pluralOf" -}}
{{- $name := lower . }}
{{- if eq $name "endpoints" }}{{ $name }}
{{- else if regexMatch "[^aeiou]y$" $name }}{{ trimSuffix "y" $name }}ies
{{- else }}{{ $name }}{{ ternary "es" "s" (regexMatch "(s|x|ch|sh)$" $name) }}
{{- end }}
{{- end }}

{{/*
The rules of sync's account, as JSON: namespace → rules, with "" for the whole cluster. Each but the list of pods is for one name.
test/e2e/chart-sync.test.ts runs sync under them.
*/}}
{{- define "patchbay.syncRules" -}}
{{- $table := (.Files.Get "files/mutators.json" | fromJson).sync }}
{{- $name := "^[A-Za-z0-9][\\w.:-]*$" }}
{{- $rbac := "rbac.authorization.k8s.io" }}
{{- $writing := concat (list "get" "list" "watch" "create" "patch") (ternary (list "delete") list (eq .Values.sync.prune true)) }}
{{- $grants := list }}
{{- range $file := include "patchbay.configFiles" . | fromJson }}
{{- range $index, $entry := (fromYaml $file.text).objects }}
  {{- $path := printf "%s.objects[%d]" $file.value $index }}
  {{- include "patchbay.checkKeys" (list $path $entry $table.keys) }}
  {{- with $entry.copy }}
    {{- $resource := include "patchbay.syncLiteral" (list (print $path ".copy.apiResource") .apiResource "^(configmaps|secrets)$") }}
    {{- $source := include "patchbay.syncLiteral" (list (print $path ".copy.name") .name $name) }}
    {{- $copy := include "patchbay.syncLiteral" (list (print $path ".copy.as") (.as | default $source) $name) }}
    {{- $grants = append $grants (list "" "" $resource $copy $writing) }}
    {{- if ne $copy $source }}
      {{- $namespace := include "patchbay.syncLiteral" (list (print $path ".copy.namespace") .namespace $name) }}
      {{- $grants = append $grants (list $namespace "" $resource $source (list "get" "list" "watch")) }}
    {{- end }}
  {{- end }}
  {{- with $entry.manifest }}
    {{- $version := include "patchbay.syncLiteral" (list (print $path ".manifest.apiVersion") .apiVersion "^([a-z0-9.-]+/)?[a-z0-9]+$") }}
    {{- $group := splitList "/" $version | initial | join "" }}
    {{- $resource := include "patchbay.syncLiteral" (list (print $path ".manifest.kind") .kind $name) | include "patchbay.pluralOf" }}
    {{- with $entry.apiResource }}
      {{- $resource = include "patchbay.syncLiteral" (list (print $path ".apiResource") . $name) | splitList "." | first }}
    {{- end }}
    {{- if has (list $resource $group | compact | join ".") $table.refused }}
      {{- fail (printf "%s: a %s is in no namespace, or runs pods; apply it yourself" $path .kind) }}
    {{- end }}
    {{- $object := include "patchbay.syncLiteral" (list (print $path ".manifest.metadata.name") (.metadata).name $name) }}
    {{- $grants = append $grants (list "" $group $resource $object $writing) }}
    {{- /* RBAC lets nobody hand out a right that they lack, but with these two verbs. */}}
    {{- if and (eq $group $rbac) (eq $resource "roles") }}
      {{- $grants = append $grants (list "" $rbac $resource $object (list "escalate")) }}
    {{- else if eq $group $rbac }}
      {{- $kind := include "patchbay.syncLiteral" (list (print $path ".manifest.roleRef.kind") (.roleRef).kind "^(Cluster)?Role$") }}
      {{- $role := include "patchbay.syncLiteral" (list (print $path ".manifest.roleRef.name") .roleRef.name $name) }}
      {{- $grants = append $grants (list "" $rbac (include "patchbay.pluralOf" $kind) $role (list "bind")) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
{{- $rules := dict "" (list
  (dict "apiGroups" (list "") "resources" (list "namespaces") "verbs" (list "get" "list" "watch"))
  (dict
    "apiGroups" (list "admissionregistration.k8s.io")
    "resources" (list "mutatingwebhookconfigurations")
    "resourceNames" (list (include "patchbay.fullname" .))
    "verbs" (list "get" "list" "watch"))) }}
{{- range uniq $grants }}
  {{- /* Pruning keeps an object that a pod uses. */}}
  {{- if and $.Values.sync.prune (empty (index . 1)) (has (index . 2) (list "configmaps" "secrets" "serviceaccounts" "persistentvolumeclaims")) }}
    {{- $_ := set $rules "" (append (get $rules "") (dict "apiGroups" (list "") "resources" (list "pods") "verbs" (list "list")) | uniq) }}
  {{- end }}
  {{- $rule := dict "apiGroups" (list (index . 1)) "resources" (list (index . 2)) "resourceNames" (list (index . 3)) "verbs" (index . 4) }}
  {{- $_ := set $rules (first .) (append (get $rules (first .) | default list) $rule) }}
{{- end }}
{{- toJson $rules }}
{{- end }}
