package workload

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// pullSecretCopies name what stands for each of the operator's pull Secrets. A pod can use only those of its own
// namespace. There are none for the work namespace, which has the originals.
func (r Runner) pullSecretCopies(scope step.Scope, namespace string) (copies []metav1.ObjectMeta) {
	if namespace == r.WorkNamespace {
		return nil
	}
	for i := range r.PullSecrets {
		meta := scope.Meta(namespace, "-pull-"+strconv.Itoa(i))
		meta.Labels[v1alpha1.LabelInput] = "staged"
		copies = append(copies, meta)
	}
	return copies
}

func (s *Session) addPullSecrets(spec *corev1.PodSpec) {
	copies := s.pullSecretCopies(s.Scope, s.Namespace)
	for i, name := range s.PullSecrets {
		if copies != nil {
			name = copies[i].Name
		}
		spec.ImagePullSecrets = append(spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
}

// stagePullSecrets goes on without one that is missing, as the kubelet does: the image may need none.
func (s *Session) stagePullSecrets(ctx context.Context) error {
	for i, meta := range s.pullSecretCopies(s.Scope, s.Namespace) {
		original := &corev1.Secret{}
		err := s.Client.Get(ctx, client.ObjectKey{Namespace: s.WorkNamespace, Name: s.PullSecrets[i]}, original)
		if err == nil {
			err = s.Client.Create(ctx, &corev1.Secret{ObjectMeta: meta, Type: original.Type, Data: original.Data})
		}
		if client.IgnoreNotFound(client.IgnoreAlreadyExists(err)) != nil {
			return fmt.Errorf("the image pull Secret %s cannot be copied for the pod: %w", s.PullSecrets[i], err)
		}
	}
	return nil
}

func (r Runner) unstagePullSecrets(ctx context.Context, scope step.Scope, namespace string) (err error) {
	for _, meta := range r.pullSecretCopies(scope, namespace) {
		err = errors.Join(err, client.IgnoreNotFound(r.Client.Delete(ctx, &corev1.Secret{ObjectMeta: meta})))
	}
	return err
}

// checkPullSecrets covers the operator's and the template's own. The kubelet would only warn of either.
func (s *Session) checkPullSecrets(ctx context.Context, template corev1.PodSpec) error {
	var keys []client.ObjectKey
	for _, name := range s.PullSecrets {
		keys = append(keys, client.ObjectKey{Namespace: s.WorkNamespace, Name: name})
	}
	for _, reference := range template.ImagePullSecrets {
		keys = append(keys, client.ObjectKey{Namespace: s.Namespace, Name: reference.Name})
	}
	for _, key := range keys {
		secret := &corev1.Secret{}
		switch err := s.Client.Get(ctx, key, secret); {
		case apierrors.IsNotFound(err):
			return step.Fail(reason.InputMissing, "the image pull Secret %s does not exist", key)
		case err != nil:
			return step.Fail(reason.InputUnavailable, "the image pull Secret %s cannot be read: %v", key, err)
		case secret.Type != corev1.SecretTypeDockerConfigJson && secret.Type != corev1.SecretTypeDockercfg:
			return step.Fail(reason.InputInvalid, "the image pull Secret %s has the type %s, and needs %s", key, secret.Type,
				corev1.SecretTypeDockerConfigJson)
		}
	}
	return nil
}
