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

{{- /* From a repository, and a tag or a digest. */ -}}
{{- define "teardown.reference" -}}
{{ first . }}{{ ternary "@" ":" (hasPrefix "sha256:" (last .)) }}{{ last . }}
{{- end }}

{{- /* The values of an older release, which --reuse-values keeps, have no cloudImage. */ -}}
{{- define "teardown.cloudImage" -}}
{{- $beside := regexReplaceAll "[^/]+$" .Values.image.repository "teardown-cloud" }}
{{- $tag := regexReplaceAll "^sha256:.*" (.Values.image.tag | default "") "" | default .Chart.AppVersion }}
{{- include "teardown.reference" (list ((.Values.cloudImage).repository | default $beside) ((.Values.cloudImage).tag | default $tag)) }}
{{- end }}

{{- define "teardown.container" -}}
image: {{ include "teardown.reference" (list .Values.image.repository (.Values.image.tag | default .Chart.AppVersion)) | quote }}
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
{{- if include "teardown.noHook" . }}
- --cluster-api-hook=false
{{- end }}
{{- if .Values.triggers.clusterAPI.holdWithoutTopology }}
- --cluster-api-hold-without-topology
{{- end }}
{{- end }}
{{- range .Values.triggers.resources }}
- {{ printf "--resource-trigger=%s" (toJson .) | quote }}
{{- end }}
{{- end }}
