package workload

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// secretsOf names the Secrets that a pod is given, and says of each whether the pod needs it to start.
func secretsOf(spec corev1.PodSpec) map[string]bool {
	required := map[string]bool{}
	use := func(name string, optional *bool) {
		required[name] = required[name] || !ptr.Deref(optional, false)
	}
	for _, volume := range spec.Volumes {
		if volume.Secret != nil {
			use(volume.Secret.SecretName, volume.Secret.Optional)
		}
		for _, source := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
			if source.Secret != nil {
				use(source.Secret.Name, source.Secret.Optional)
			}
		}
	}
	for _, container := range containersOf(&spec) {
		for _, source := range container.EnvFrom {
			if source.SecretRef != nil {
				use(source.SecretRef.Name, source.SecretRef.Optional)
			}
		}
		for _, variable := range container.Env {
			if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
				use(from.SecretKeyRef.Name, from.SecretKeyRef.Optional)
			}
		}
	}
	return required
}
