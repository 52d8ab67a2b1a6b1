{{- with (.Values.receipts).signingKey }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "teardown.name" $ }}-given-key
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "teardown.labels" $ | nindent 4 }}
data:
  key.pem: {{ b64enc . }}
{{- end }}
{{- if include "teardown.gardenKubeconfig" . }}
---
# gardenlet puts a token here. Its ServiceAccount has only the ClusterRole that comes with the registration.
apiVersion: v1
kind: Secret
metadata:
  name: garden-access-teardown-receipts
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
    resources.gardener.cloud/purpose: token-requestor
    resources.gardener.cloud/class: garden
  annotations:
    # The resource manager would remove the token.
    resources.gardener.cloud/ignore: "true"
    # A name that begins with "extension-" would have most of gardenlet's rights.
    serviceaccount.resources.gardener.cloud/name: teardown-receipts
    serviceaccount.resources.gardener.cloud/namespace: {{ printf "seed-%s" .Values.gardener.seed.name | quote }}
    serviceaccount.resources.gardener.cloud/labels: '{"teardown.extensions.gardener.cloud/publisher":"true"}'
{{- end }}
