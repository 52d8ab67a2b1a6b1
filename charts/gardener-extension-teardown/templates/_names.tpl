{{- /* The name is fixed: two controllers in one cluster would share the Teardowns. */ -}}
{{- define "teardown.name" -}}
gardener-extension-teardown
{{- end }}

{{- define "teardown.selector" -}}
app.kubernetes.io/name: {{ include "teardown.name" . }}
{{- end }}

{{- define "teardown.labels" -}}
{{ include "teardown.selector" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "teardown.keep" -}}
helm.sh/resource-policy: keep
resources.gardener.cloud/keep-object: "true"
{{- end }}

{{- /* Not empty if the Gardener trigger is on. */ -}}
{{- define "teardown.gardener" -}}
{{- $enabled := toString .Values.triggers.gardener.enabled }}
{{- $detected := or (hasKey .Values "gardener") (.Capabilities.APIVersions.Has "extensions.gardener.cloud/v1alpha1/Extension") }}
{{- if or (eq $enabled "true") (and (eq $enabled "auto") $detected) }}on{{ end }}
{{- end }}

{{- /* A Role, or without a namespace a ClusterRole, bound to the controller. */ -}}
{{- define "teardown.role" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- $name := printf "%s%s" (include "teardown.name" .root) .suffix }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "teardown.labels" .root | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects:
- {kind: ServiceAccount, name: {{ include "teardown.name" .root }}, namespace: {{ quote .root.Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "teardown.labels" .root | nindent 4 }}
{{- end }}
