apiVersion: v1
kind: ConfigMap
metadata: {name: released}
---
{{- $pod := "{restartPolicy: Never, containers: [{name: main, image: 'localhost/busybox:dev', command: [echo, done]}]}" }}
kind: {{ .Values.kind }}
metadata:
  name: hook
  annotations: {helm.sh/hook: pre-delete, helm.sh/hook-delete-policy: hook-succeeded}
{{- if eq .Values.kind "Job" }}
apiVersion: batch/v1
spec: {template: {spec: {{ $pod }} }}
{{- else }}
apiVersion: v1
spec: {{ $pod }}
{{- end }}
