{{- /*
Why the hook is not registered, or nothing if it is. Only a Helm that talks to a cluster can find a reason by itself.
The values of an older release, which --reuse-values keeps, have no "hook".
*/ -}}
{{- define "teardown.noHook" -}}
{{- $setting := dig "hook" "auto" .Values.triggers.clusterAPI | toString }}
{{- if eq $setting "false" -}}
triggers.clusterAPI.hook is false
{{- else if and (eq $setting "auto") (lookup "v1" "Namespace" "" "kube-system") }}
{{- if not (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "extensionconfigs.runtime.cluster.x-k8s.io") -}}
this cluster has no ExtensionConfig CRD
{{- else if contains "RuntimeSDK=false" (include "teardown.clusterAPIArguments" .) -}}
Cluster API's feature gate RuntimeSDK is off
{{- end }}
{{- end }}
{{- end }}

{{- /* Cluster API installs the CRD whatever its feature gates say. With RuntimeSDK off, its webhook refuses an ExtensionConfig. */ -}}
{{- define "teardown.clusterAPIArguments" -}}
{{- $configuration := lookup "admissionregistration.k8s.io/v1" "ValidatingWebhookConfiguration" "" "capi-validating-webhook-configuration" }}
{{- with dig "clientConfig" "service" "namespace" "" ($configuration.webhooks | default (list dict) | first) }}
{{- range dig "spec" "template" "spec" "containers" list (lookup "apps/v1" "Deployment" . "capi-controller-manager") }}
{{- toJson .args }}
{{- end }}
{{- end }}
{{- end }}
