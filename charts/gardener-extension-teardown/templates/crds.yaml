{{- /* Helm never upgrades what is in crds/, and gardenlet does not install it. */ -}}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $_ := set $crd.metadata "annotations" (include "teardown.keep" $ | fromYaml) }}
---
{{ toYaml $crd }}
{{- end }}
