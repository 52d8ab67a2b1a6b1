{{- if .Values.triggers.clusterAPI.enabled }}
{{- $settings := .Values.triggers.clusterAPI }}
{{- $secret := include "teardown.hookSecret" . }}
{{- if not (include "teardown.noHook" .) }}
apiVersion: runtime.cluster.x-k8s.io/{{ eq $settings.version "v1beta1" | ternary "v1alpha1" $settings.version }}
kind: ExtensionConfig
metadata:
  name: {{ include "teardown.name" . }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
  annotations:
    runtime.cluster.x-k8s.io/inject-ca-from-secret: {{ printf "%s/%s" .Release.Namespace $secret | quote }}
spec:
  clientConfig:
    service: {namespace: {{ quote .Release.Namespace }}, name: {{ include "teardown.name" . }}, port: 9443}
  namespaceSelector: {}
{{- end }}
{{- if not $settings.certificate.secretName }}
{{- $generation := int $settings.certificate.generation | toString | b64enc }}
{{- $data := (lookup "v1" "Secret" .Release.Namespace $secret).data | default dict }}
{{- if ne (get $data "generation") $generation }}
{{- $host := printf "%s.%s.svc" (include "teardown.name" .) .Release.Namespace }}
{{- $ca := genCA (include "teardown.name" .) 3650 }}
{{- $serving := genSignedCert (include "teardown.name" .) nil (list $host) 3650 $ca }}
{{- /* The last CA stays trusted: Cluster API sees the new Secret up to a minute before the pods do. */}}
{{- $trusted := print $ca.Cert (get $data "issuer.crt" | b64dec) }}
{{- $data = dict "generation" $generation "issuer.crt" (b64enc $ca.Cert) "ca.crt" (b64enc $trusted) "tls.crt" (b64enc $serving.Cert) "tls.key" (b64enc $serving.Key) }}
{{- end }}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  name: {{ $secret }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
data: {{- toYaml $data | nindent 2 }}
{{- end }}
{{- end }}
