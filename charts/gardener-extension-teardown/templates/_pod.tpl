{{- /* What the controller's pod and that of the uninstall hook have in common. */ -}}
{{- define "teardown.pod" -}}
serviceAccountName: {{ include "teardown.name" . }}
{{- with .Values.priorityClassName | default (and (include "teardown.seed" .) "gardener-system-900") }}
priorityClassName: {{ quote . }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
{{- with pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "teardown.container" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
image: {{ printf "%s%s%s" .Values.image.repository (ternary "@" ":" (hasPrefix "sha256:" $tag)) $tag | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
resources: {{- toYaml .Values.resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- /* The flags that say what is held. */ -}}
{{- define "teardown.triggerFlags" -}}
- --work-namespace={{ .Values.workNamespace.name }}
- --gardener-trigger={{ not (empty (include "teardown.gardener" .)) }}
{{- if .Values.triggers.clusterAPI.enabled }}
- --cluster-api-trigger={{ .Values.triggers.clusterAPI.version }}
{{- end }}
{{- range .Values.triggers.resources }}
- {{ printf "--resource-trigger=%s" (toJson .) | quote }}
{{- end }}
{{- end }}
