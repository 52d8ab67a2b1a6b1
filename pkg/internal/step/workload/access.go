package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const (
	// tokenMargin covers the pod's grace period. It is also the least that an API server grants.
	tokenMargin = 10 * time.Minute
)

var errStopped = errors.New("stopped")

func (r Runner) token(scope step.Scope, definition v1alpha1.Step) clusteraccess.AccessToken {
	secret := scope.Meta(r.namespace(scope.Teardown, settingsOf(definition)), "")
	secret.Name = "teardown-" + secret.Name
	return clusteraccess.AccessToken{Secret: secret, Lifetime: plan.Timeout(definition) + tokenMargin}
}

// grant is nil once the attempt's pods can get into the dying cluster, if they are to. Otherwise it
// is how the attempt ends.
func (s *Session) grant(ctx context.Context) *v1alpha1.Result {
	if s.settings.ClusterAccess == nil || len(s.Saved.Objects) > 0 {
		return nil
	}
	limit := plan.CreationTimeout(s.Definition)
	ctx, cancelTimely := context.WithDeadline(ctx, s.Saved.StartedAt.Add(limit))
	defer cancelTimely()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-s.Journal.Stop():
			cancel(errStopped)
		case <-ctx.Done():
		}
	}()
	err := s.issue(ctx)
	if err == nil {
		return nil
	} else if errors.Is(err, step.ErrNoAPIServer) {
		return new(step.NotApplicable())
	}
	failure := step.FailureOf(err)
	result := &v1alpha1.Result{
		Outcome:   v1alpha1.OutcomeFailed,
		Reason:    failure.Reason,
		Message:   "clusterAccess: " + err.Error(),
		Permanent: failure.Permanent,
		Inputs:    s.inputs.Digest,
	}
	if errors.Is(context.Cause(ctx), errStopped) {
		result.Outcome, result.Reason = v1alpha1.OutcomeInterrupted, reason.Stopped
	} else if ctx.Err() != nil {
		result.Outcome, result.Reason = v1alpha1.OutcomeCreationTimedOut, reason.TokenNotIssued
	}
	return result
}

func (s *Session) issue(ctx context.Context) error {
	s.Journal.Progress("getting a token for the cluster")
	cluster, err := s.Connect(ctx, s.Routes)
	if err != nil {
		return err
	}
	defer cluster.Close()
	token, role := s.token(s.Scope, s.Definition), s.settings.ClusterAccess.ClusterRole
	if err := requireRole(ctx, cluster, role); err != nil {
		return err
	}
	_, err = cluster.RbacV1().ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: token.Secret.Name, Labels: map[string]string{v1alpha1.LabelNoCleanup: "true"}},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
		Subjects: []rbacv1.Subject{
			{Kind: rbacv1.ServiceAccountKind, Namespace: clusteraccess.AccountNamespace, Name: token.Secret.Name},
		},
	}, metav1.CreateOptions{})
	if client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("ClusterRole %s cannot be bound: %w", role, err)
	}
	return s.Routes.For(s.Teardown).Issue(ctx, cluster, token)
}

// requireRole is nil if a cluster has the ClusterRole. The API server would bind one that it has not.
func requireRole(ctx context.Context, cluster *clusteraccess.Cluster, role string) error {
	_, err := cluster.RbacV1().ClusterRoles().Get(ctx, role, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return step.Block(reason.ClusterRoleMissing, "the cluster has no ClusterRole %s", role)
	}
	return err
}

func (s *Session) mountAccess(ctx context.Context, spec *corev1.PodSpec) error {
	if s.settings.ClusterAccess == nil {
		return nil
	}
	mount, err := s.Routes.For(s.Teardown).Mount(ctx, s.Teardown, s.token(s.Scope, s.Definition))
	if err != nil {
		return err
	}
	// Masking its lines would blot out any YAML that the pod prints.
	s.evidence.secrets[client.ObjectKey{Namespace: s.Namespace, Name: mount.Public}] = &secret{known: true, public: true}
	spec.Volumes = append(spec.Volumes, corev1.Volume{Name: accessVolume, VolumeSource: mount.Volume})
	for _, container := range containersOf(spec) {
		container.VolumeMounts = append(container.VolumeMounts,
			corev1.VolumeMount{Name: accessVolume, MountPath: mount.Path, ReadOnly: true})
		container.Env = append(
			[]corev1.EnvVar{{Name: "KUBECONFIG", Value: path.Join(mount.Path, clusteraccess.KubeconfigFile)}},
			container.Env...)
	}
	return nil
}

// revoke deletes the Secret first, or Gardener's token requestor would make the ServiceAccount again.
func (r Runner) revoke(ctx context.Context, cleaning step.Cleaning) error {
	// A definition that cannot be read may have had access.
	if definition := cleaning.Definitions[0]; settingsOf(definition).ClusterAccess == nil &&
		plan.KindOf(definition) != "" {
		return nil
	}
	token := r.token(cleaning.Scope, cleaning.Definitions[0])
	deleted := client.IgnoreNotFound(r.Client.Delete(ctx, &corev1.Secret{ObjectMeta: token.Secret}))
	// Nothing is bound before the cluster's identity is saved.
	if cleaning.Teardown.Status.KubeSystemUID == "" {
		return deleted
	}
	return cmp.Or(deleted, r.unbind(ctx, cleaning.Teardown, token.Secret.Name))
}

func (r Runner) unbind(ctx context.Context, teardown *v1alpha1.Teardown, name string) error {
	cluster, err := step.Reconnect(ctx, teardown, r.Routes)
	if err != nil {
		return err
	}
	defer cluster.Close()
	return cmp.Or(client.IgnoreNotFound(cluster.RbacV1().ClusterRoleBindings().Delete(ctx, name, metav1.DeleteOptions{})),
		client.IgnoreNotFound(
			cluster.CoreV1().ServiceAccounts(clusteraccess.AccountNamespace).Delete(ctx, name, metav1.DeleteOptions{})))
}
