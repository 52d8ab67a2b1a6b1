package workload

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// environmentSecret is nil for a step that has no such variables.
func environmentSecret(scope step.Scope, namespace string, definition v1alpha1.Step) *corev1.Secret {
	variables := definitionOf(definition).SecretEnvironment
	if variables == nil || len(variables()) == 0 {
		return nil
	}
	secret := &corev1.Secret{ObjectMeta: scope.Meta(namespace, "-env"), StringData: variables()}
	secret.Labels[v1alpha1.LabelInput] = "staged"
	return secret
}

func (s *Session) stageEnvironment(ctx context.Context) error {
	if secret := environmentSecret(s.Scope, s.Namespace, s.Definition); secret != nil {
		if err := client.IgnoreAlreadyExists(s.Client.Create(ctx, secret)); err != nil {
			return fmt.Errorf("the Secret with the pod's environment cannot be created: %w", err)
		}
	}
	return nil
}

func (s *Session) addEnvironment(container *corev1.Container) {
	if secret := environmentSecret(s.Scope, s.Namespace, s.Definition); secret != nil {
		container.EnvFrom = append(container.EnvFrom, corev1.EnvFromSource{
			SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: secret.Name}},
		})
	}
}

func (r Runner) unstageEnvironment(ctx context.Context, scope step.Scope, definition v1alpha1.Step) error {
	if secret := environmentSecret(scope, r.namespace(scope.Teardown, settingsOf(definition)), definition); secret != nil {
		return client.IgnoreNotFound(r.Client.Delete(ctx, secret))
	}
	return nil
}
