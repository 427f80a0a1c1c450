{{/* Takes a config as a text or a map, and gives its text. It never passes through tpl, which would take ${{ }} for its own. */}}
{{- define "patchbay.configText" -}}
{{- if kindIs "string" . }}{{ . }}{{ else }}
  {{- $map := deepCopy (. | default dict) }}
  {{- $_ := set $map "apiVersion" ($map.apiVersion | default "patchbay.k8s/v1") }}
  {{- $_ := set $map "kind" ($map.kind | default "Config") }}
  {{- toYaml $map }}{{ "\n" }}
{{- end }}
{{- end }}

{{/*
`config` and `configs`, as JSON: name → {value, annotation, text}. The names sort as `serve` must read them, with
`config` first. src/cluster/replica-set.ts reads the annotations back.
*/}}
{{- define "patchbay.configFiles" -}}
{{- $files := dict "patchbay.yaml" (dict "value" "config" "annotation" "patchbay.k8s/config" "text" (include "patchbay.configText" .Values.config)) }}
{{- range $key, $config := .Values.configs }}
{{- if not (kindIs "invalid" $config) }}
  {{- $name := ternary $key (print $key ".yaml") (regexMatch "\\.ya?ml$" $key) }}
  {{- $file := dict "value" (print "configs." $key) "annotation" (print "configs.patchbay.k8s/" $name) "text" (include "patchbay.configText" $config) }}
  {{- with get $files (print "patchbay_" $name) }}{{ fail (printf "%s and %s are both the file %s; rename one" .value $file.value $name) }}{{ end }}
  {{- $_ := set $files (print "patchbay_" $name) $file }}
{{- end }}
{{- end }}
{{- toJson $files }}
{{- end }}

{{/*
The config as its files join, in JSON: the steps of all, and each key that only one may set. No rule depends on
`values` or `except`, so they are left out.

A bad config stalls the rollout, but its rules take effect at once, and the old replicas would miss the requests that
a typo drops. So whatever the rules are made from is checked here: values.schema.json cannot see into a config's text.
*/}}
{{- define "patchbay.config" -}}
{{- $table := .Files.Get "files/mutators.json" | fromJson }}
{{- $joined := dict }}{{ $keyOwners := dict }}{{ $stepOwners := dict }}
{{- range $file := include "patchbay.configFiles" . | fromJson }}
  {{- if regexMatch "^\\S+\\.(ya?ml|json)$" $file.text }}
    {{- fail (printf "%s is a file's name; give its text with --set-file %s=%s" $file.value $file.value $file.text) }}
  {{- end }}
  {{- $config := fromYaml $file.text }}
  {{- with $config.Error }}{{ fail (printf "%s is not a YAML map: %s" $file.value .) }}{{ end }}
  {{- if hasKey $config "steps" }}
    {{- if not (kindIs "slice" $config.steps) }}{{ fail (printf "%s.steps must be a list" $file.value) }}{{ end }}
    {{- $_ := set $joined "steps" (concat ($joined.steps | default list) $config.steps | default list) }}
  {{- end }}
  {{- include "patchbay.checkKeys" (list $file.value $config $table.configKeys) }}
  {{- range $key, $value := $config }}
    {{- if not (has $key $table.joinedKeys) }}
      {{- with get $keyOwners $key }}{{ fail (printf "%s.%s is set in %s too; set it in one file only" $file.value $key .) }}{{ end }}
      {{- $_ := set $keyOwners $key $file.value }}
      {{- $_ := set $joined $key $value }}
    {{- end }}
  {{- end }}
  {{- range $index, $step := $config.steps }}
    {{- $path := printf "%s.steps[%d]" $file.value $index }}
    {{- include "patchbay.checkStep" (list $ $table $path $step) }}
    {{- /* Only a module knows its own name. */}}
    {{- if or $step.name (hasKey $table.mutators $step.mutator) }}
      {{- $name := toString ($step.name | default $step.mutator) }}
      {{- with get $stepOwners $name }}{{ fail (printf "%s: %s is called %q too; give each a name of its own" $path . $name) }}{{ end }}
      {{- $_ := set $stepOwners $name $path }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if not (hasKey $joined "steps") }}{{ fail "config.steps must be a list" }}{{ end }}
{{- toJson $joined }}
{{- end }}

{{/* The config's steps, as a JSON list. */}}
{{- define "patchbay.steps" -}}
{{- (include "patchbay.config" . | fromJson).steps | toJson }}
{{- end }}

{{/* Takes the values. Not empty if extraArgs name the config that is served, so that `config` only gives the rules. */}}
{{- define "patchbay.namesOtherConfig" -}}
{{- regexFind " (-c|--config[= ])" (print " " (join " " .extraArgs)) }}
{{- end }}

{{- define "patchbay.checkStep" -}}
{{- $values := (index . 0).Values }}{{ $table := index . 1 }}{{ $path := index . 2 }}{{ $step := index . 3 }}
{{- include "patchbay.checkKeys" (list $path $step $table.stepKeys) }}
{{- $name := toString $step.mutator }}
{{- if hasKey $table.mutators $name }}
  {{- $known := (get $table.mutators $name).options }}
  {{- include "patchbay.checkKeys" (list (print $path ".options") ($step.options | default dict) $known) }}
{{- else if not (regexMatch "^\\.{0,2}/" $name) }}
  {{- fail (printf "%s: %q is not a mutator; use ./FILE for a module, or one of %s" $path $name (keys $table.mutators | sortAlpha | join ", ")) }}
{{- else if not $values.extraRules }}
  {{- fail (printf "%s: %s would never be called; copy its handles to extraRules" $path $name) }}
{{- else }}
  {{- /* A path that leaves the folder leads into the image. So may any, if extraArgs name a config that lies there. */}}
  {{- $isInFolder := not (regexMatch "^(/|\\.\\./)" (clean $name)) }}
  {{- $namesOtherConfig := include "patchbay.namesOtherConfig" $values }}
  {{- if and $isInFolder (not $namesOtherConfig) (not (hasKey ($values.modules | default dict) (clean $name))) }}
    {{- fail (printf "%s: %s is not in modules; add it there, or give the absolute path of a file in the image" $path $name) }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "patchbay.checkKeys" -}}
{{- $path := index . 0 }}{{ $map := index . 1 }}{{ $known := index . 2 }}
{{- if not (kindIs "map" $map) }}{{ fail (printf "%s must be a map" $path) }}{{ end }}
{{- range $key, $_ := $map }}
  {{- if not (has $key $known) }}{{ fail (printf "%s: unknown key %q; use %s" $path $key (join ", " $known)) }}{{ end }}
{{- end }}
{{- end }}

{{/*
The files of /app/config, as JSON: name → {annotation, text}. They are annotations of the pod template, so every
ReplicaSet keeps its own. With a shared ConfigMap, a bad config would crash-loop the old replicas too.
*/}}
{{- define "patchbay.files" -}}
{{- $files := include "patchbay.configFiles" . | fromJson }}
{{- range $name, $source := .Values.modules }}
  {{- $_ := set $files $name (dict "annotation" (print "modules.patchbay.k8s/" $name) "text" $source) }}
{{- end }}
{{- with .Values.certificates.clientCa }}
  {{- $_ := set $files "client-ca.crt" (dict "annotation" "patchbay.k8s/client-ca" "text" .) }}
{{- end }}
{{- toJson $files }}
{{- end }}
