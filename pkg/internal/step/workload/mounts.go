package workload

import (
	"context"
	"errors"
	"path"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// renewInterval is about as often as the kubelet updates a mounted Secret.
const renewInterval = time.Minute

// InputPath is where a pod finds an input.
func InputPath(name string) string { return path.Join(mountPath, "inputs", name) }

// stagedMeta is for the copy that lets a pod mount an input from another namespace.
func stagedMeta(scope step.Scope, namespace string, input v1alpha1.Input) metav1.ObjectMeta {
	meta := scope.Meta(namespace, "-in-"+input.Name)
	meta.Labels[v1alpha1.LabelInput] = "staged"
	return meta
}

// stage makes the inputs mountable. One in the pods' own namespace is mounted as it is, so the kubelet
// passes on a renewed token.
func (s *Session) stage(ctx context.Context, resolved inputs.Resolved) *v1alpha1.Cause {
	if resolved.Problem != nil {
		return resolved.Problem
	}
	for i, input := range s.settings.Inputs {
		object := resolved.Found[i]
		if object.Kind == plan.KindSecret {
			s.evidence.hideAll(object.Data)
		}
		if object.Key.Namespace == s.Namespace {
			continue
		}
		if err := s.Inputs.Copy(ctx, object, stagedMeta(s.Scope, s.Namespace, input)); err != nil {
			return &v1alpha1.Cause{
				Reason:  reason.InputUnavailable,
				Message: "input " + input.Name + " cannot be copied for the pod: " + err.Error(),
			}
		}
	}
	return nil
}

// renew keeps staged copies current, for tokens that expire during an attempt. It ends when the attempt is
// stopped, because by then an input's name may be another cluster's.
func (s *Session) renew(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.Journal.Stop():
			return
		case <-time.After(renewInterval):
			s.stage(ctx, s.resolve(ctx)) // if this fails, the pod keeps what it has
		}
	}
}

func (s *Session) resolve(ctx context.Context) inputs.Resolved {
	return s.Inputs.Resolve(ctx, s.Teardown, plan.DefinitionOf(s.Definition).Inputs(), s.Saved.Parameters)
}

func (s *Session) mountInputs(spec *corev1.PodSpec) {
	for i, input := range s.settings.Inputs {
		object := s.inputs.Found[i]
		name := stagedMeta(s.Scope, s.Namespace, input).Name
		if object.Key.Namespace == s.Namespace {
			name = object.Key.Name
		}
		volume := corev1.Volume{Name: inputVolumePrefix + input.Name}
		if object.Kind == plan.KindConfigMap || input.ConfigMap != "" {
			volume.ConfigMap = &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}
		} else {
			volume.Secret = &corev1.SecretVolumeSource{SecretName: name}
		}
		spec.Volumes = append(spec.Volumes, volume)
		for _, container := range containersOf(spec) {
			container.VolumeMounts = append(container.VolumeMounts,
				corev1.VolumeMount{Name: volume.Name, MountPath: InputPath(input.Name), ReadOnly: true})
		}
	}
}

// unstage goes by name, so that the controller needs no right to list Secrets.
func (r Runner) unstage(ctx context.Context, scope step.Scope, settings v1alpha1.Workload) (err error) {
	for _, input := range settings.Inputs {
		meta := stagedMeta(scope, r.namespace(scope.Teardown, settings), input)
		key := client.ObjectKey{Namespace: meta.Namespace, Name: meta.Name}
		if input.ConfigMap == "" {
			err = errors.Join(err, r.Inputs.Remove(ctx, plan.KindSecret, key))
		}
		if input.Secret == "" {
			err = errors.Join(err, r.Inputs.Remove(ctx, plan.KindConfigMap, key))
		}
	}
	return errors.Join(err, r.unstagePullSecrets(ctx, scope, r.namespace(scope.Teardown, settings)))
}
