{{/* The requests that the config's steps take, as a JSON list. Mirrors resolveHandles in src/engine/handles.ts. */}}
{{- define "patchbay.targets" -}}
{{- $table := .Files.Get "files/mutators.json" | fromJson }}
{{- $uses := list (dict "mutator" (dict "handles" .Values.extraRules "phases" (list "mutate" "validate")) "options" dict) }}
{{- range $step := include "patchbay.steps" . | fromJsonArray }}
  {{- with get $table.mutators $step.mutator }}
    {{- $uses = append $uses (dict "mutator" . "options" ($step.options | default dict)) }}
  {{- end }}
{{- end }}
{{- range include "patchbay.customKinds" . | fromJsonArray }}
  {{- $uses = append $uses (dict "mutator" (dict "handles" .handles "phases" (list "mutate" "validate")) "options" dict) }}
{{- end }}

{{- $targets := dict }}
{{- range $use := $uses }}
{{- range $handle := $use.mutator.handles }}
{{- $contents := include "patchbay.listOf" (list ($handle.contents | default list) $use.options) | fromJsonArray }}
{{- if and (or $contents (not $handle.contents)) (not (include "patchbay.failedTests" (list $handle.onlyIf $use.options))) }}
  {{- $operations := include "patchbay.listOf" (list $handle.operations $use.options) | fromJsonArray }}
  {{- range $name := include "patchbay.listOf" (list $handle.resources $use.options) | fromJsonArray }}
    {{- if not (or (has $name $table.resources) (regexMatch "^[a-z0-9-]+(\\.[a-z0-9-]+){2,}$" (toString $name))) }}
      {{- fail (printf "%q is not a namespaced API resource; write its plural and group, like pods or deployments.apps" (toString $name)) }}
    {{- end }}
    {{- $parts := splitList "." $name }}
    {{- range $phase := $use.mutator.phases }}
    {{- range $operation := $operations }}
      {{- $patchable := has $operation (list "CREATE" "UPDATE") }}
      {{- if and (eq $phase ($handle.phase | default $phase)) (or $patchable (eq $phase "validate")) }}
        {{- $target := dict
          "phase" $phase
          "operation" $operation
          "name" $name
          "resource" (first $parts)
          "group" (rest $parts | join ".")
          "subresource" ($handle.subresource | default "")
          "condition" (ternary $handle.validateIf "" (eq $phase "validate") | default $handle.callIf | default "")
          "needsParent" ($handle.needsParent | default false)
          "contents" $contents
          "entry" ($handle.entry | default "") }}
        {{- $_ := set $targets (toJson $target) true }}
      {{- end }}
    {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
{{- end -}}
[{{ keys $targets | sortAlpha | join "," }}]
{{- end }}

{{/* What the config's steps and feedback declare that they read, as a JSON list. */}}
{{- define "patchbay.reads" -}}
{{- $table := .Files.Get "files/mutators.json" | fromJson }}
{{- $declared := list }}
{{- if (include "patchbay.feedback" . | fromJson).targets }}{{ $declared = $table.feedback.reads }}{{ end }}
{{- range $step := include "patchbay.steps" . | fromJsonArray }}
  {{- range (get $table.mutators $step.mutator | default dict).reads }}
    {{- if not (include "patchbay.failedTests" (list .onlyIf ($step.options | default dict))) }}
      {{- $declared = append $declared . }}
    {{- end }}
  {{- end }}
{{- end }}
{{- /* The options of a tenant's step are not known in advance. */}}
{{- range ((include "patchbay.config" . | fromJson).tenants | default dict).mutators }}
  {{- range (get $table.mutators . | default dict).reads }}
    {{- if not .platformOnly }}{{ $declared = append $declared . }}{{ end }}
  {{- end }}
{{- end }}
{{- range .Values.extraRules }}
  {{- if and (ne (.phase | default "mutate") "validate") (not .subresource) (or (has "CREATE" .operations) (has "UPDATE" .operations)) }}
    {{- range .resources }}{{ $declared = concat $declared (get $table.moduleReads . | default list) }}{{ end }}
  {{- end }}
{{- end }}
{{- range include "patchbay.targets" . | fromJsonArray }}
  {{- range .contents }}{{ $declared = append $declared (dict "apiResource" . "verb" "list") }}{{ end }}
{{- end }}
{{- $reads := list }}
{{- range $declared }}
  {{- $parts := splitList "." .apiResource }}
  {{- range $verb := ternary (list .verb "watch") (list .verb) (.watch | default false) }}
    {{- $reads = append $reads (dict "resource" (first $parts) "group" (rest $parts | join ".") "verb" $verb) }}
  {{- end }}
{{- end }}
{{- toJson (uniq $reads) }}
{{- end }}

{{/* Takes a handle's onlyIf and a step's options. Prints nothing if they pass every test. */}}
{{- define "patchbay.failedTests" -}}
{{- $options := index . 1 }}
{{- range $test := index . 0 }}
  {{- $passes := false }}
  {{- range $name := $test.anyOf }}
    {{- $value := get $options $name }}
    {{- if not (hasKey $options $name) }}
      {{- if $test.orUnset }}{{ $passes = true }}{{ end }}
    {{- else if $test.matches }}
      {{- if regexMatch $test.matches (toJson $value) }}{{ $passes = true }}{{ end }}
    {{- else if not (hasKey $test "includes") }}
      {{- if ne (toJson $value) "false" }}{{ $passes = true }}{{ end }}
    {{- else if kindIs "slice" $value }}
      {{- range $test.includes }}{{ if has . $value }}{{ $passes = true }}{{ end }}{{ end }}
    {{- end }}
  {{- end }}
  {{- if not $passes }}failed{{ end }}
{{- end }}
{{- end }}

{{/* Takes a handle's resources or operations, and a step's options. Gives a JSON list. */}}
{{- define "patchbay.listOf" -}}
{{- $source := index . 0 }}{{ $options := index . 1 }}
{{- if kindIs "slice" $source }}
  {{- toJson $source }}
{{- else }}
  {{- $written := ternary (get $options $source.option) $source.default (hasKey $options $source.option) }}
  {{- if not (kindIs "slice" $written) }}{{ fail (printf "config: the option %s must be a list" $source.option) }}{{ end }}
  {{- $items := list }}
  {{- range $written }}
    {{- $isAmong := or (not (hasKey $source "among")) (has . $source.among) }}
    {{- if and $isAmong (not (has . ($source.notAmong | default list))) }}{{ $items = append $items . }}{{ end }}
  {{- end }}
  {{- toJson $items }}
{{- end }}
{{- end }}
