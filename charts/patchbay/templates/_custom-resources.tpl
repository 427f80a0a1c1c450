{{/* The entries of files/custom-resources.json that the config asks for, as a JSON list. */}}
{{- define "patchbay.customKinds" -}}
{{- $config := include "patchbay.config" . | fromJson }}
{{- $kinds := list }}
{{- range $key, $kind := (.Files.Get "files/custom-resources.json" | fromJson).kinds }}
  {{- if kindIs "map" (get $config $key) }}{{ $kinds = append $kinds $kind }}{{ end }}
{{- end }}
{{- toJson $kinds }}
{{- end }}
