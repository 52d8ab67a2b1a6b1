package workload

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

// DryRun asks the API server whether it would admit a step's pod, and makes nothing. The step's inputs
// have to have been found.
func (e Environment) DryRun(ctx context.Context, attempt step.Attempt, found inputs.Resolved) error {
	template, err := plan.TemplateOf(attempt.Definition)
	if err != nil {
		return err
	}
	s := e.newSession(attempt)
	required := secretsOf(template.Spec)
	for _, name := range slices.Sorted(maps.Keys(required)) {
		key := client.ObjectKey{Namespace: s.Namespace, Name: name}
		if required[name] && apierrors.IsNotFound(e.Client.Get(ctx, key, &corev1.Secret{})) {
			return step.Fail(inputs.ReasonMissing, "Secret %s, which the template uses, does not exist", key)
		}
	}
	s.inputs = found
	if s.Template, err = s.render(ctx, template); err != nil {
		return err
	}
	// The name is apart from that of a rehearsal's pod, which may exist.
	if err := e.Client.Create(ctx, s.Pod("-dry"), client.DryRunAll); step.IsRefusal(err) {
		return step.Fail(string(podrunner.ReasonPodRejected), "the pod would be rejected: %v", err)
	} else if err != nil {
		return err
	}
	return nil
}
