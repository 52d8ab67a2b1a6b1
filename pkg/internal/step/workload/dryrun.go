package workload

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const checkTimeout = 20 * time.Second

// DryRun runs no pod, unless a rehearsal asks for the preflight command.
func (r Runner) DryRun(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
	switch attempt.Purpose {
	case step.ForPreflight:
		return r.preflight(ctx, attempt)
	case step.ForPlan:
		message, err := definitionOf(attempt.Definition).Describe(attempt.Variables())
		return v1alpha1.Result{Message: message}, err
	}
	s := r.newSession(attempt)
	err := s.checkRole(ctx)
	if err == nil {
		err = s.checkAdmission(ctx)
	}
	if err != nil {
		return step.Failed(err), nil
	}
	return v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Inputs: s.inputs.Digest}, nil
}

func (s *Session) checkRole(ctx context.Context) error {
	if s.settings.ClusterAccess == nil || s.Teardown.Spec.Cluster.Hibernated() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	cluster, err := s.Connect(ctx, s.Routes)
	if errors.Is(err, step.ErrNoAPIServer) {
		return nil
	} else if err != nil {
		return err
	}
	defer cluster.Close()
	return requireRole(ctx, cluster, s.settings.ClusterAccess.ClusterRole)
}

// checkAdmission asks the API server whether it would admit the pod, and makes nothing.
func (s *Session) checkAdmission(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	s.inputs = s.resolve(ctx)
	if s.inputs.Problem != nil {
		return step.Fail(s.inputs.Problem.Reason, "%s", s.inputs.Problem.Message)
	}
	template, err := definitionOf(s.Definition).PodTemplate()
	if err != nil {
		return err
	}
	required := secretsOf(template.Spec)
	for _, name := range slices.Sorted(maps.Keys(required)) {
		key := client.ObjectKey{Namespace: s.Namespace, Name: name}
		if required[name] && apierrors.IsNotFound(s.Client.Get(ctx, key, &corev1.Secret{})) {
			return step.Fail(reason.InputMissing, "Secret %s, which the template uses, does not exist", key)
		}
	}
	if err := s.checkPullSecrets(ctx, template.Spec); err != nil {
		return err
	}
	if s.Template, err = s.render(ctx, template); err != nil {
		return err
	}
	// The name is apart from that of a rehearsal's pod, which may exist.
	if err := s.Client.Create(ctx, s.Pod("-dry"), client.DryRunAll); step.IsRefusal(err) {
		return step.Fail(reason.PodRejected, "the pod would be rejected: %v", err)
	} else if err != nil {
		return err
	}
	return nil
}
