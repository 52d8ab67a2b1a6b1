package cloud

import (
	"context"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

const noCloud = "not applicable: a workerless Shoot has no cloud to check"

// hasNoCloud is false if the step names a provider: a workerless Shoot may run controllers that make resources there.
func hasNoCloud(written v1alpha1.CloudStep, cluster v1alpha1.Cluster) bool {
	return written.Provider == "" && cluster.Workerless()
}

func describeUnknown(provider string) string {
	return "the cloud step knows " + phrase.List(
		v1alpha1.CloudProviders,
	) + ", and the cluster's provider is " + printable.Line(
		provider,
		63,
	)
}

// withoutCloud gives the result of a step that has no cloud to ask. It has no outcome for any other step.
func (t *task) withoutCloud() v1alpha1.Result {
	switch {
	case hasNoCloud(*t.Definition.Cloud, t.Teardown.Spec.Cluster):
		return v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Reason: reason.NotApplicable, Message: noCloud}
	case !slices.Contains(v1alpha1.CloudProviders, t.settings.Provider):
		return v1alpha1.Result{
			Outcome: v1alpha1.OutcomeIncomplete, Reason: reason.CloudNotChecked,
			Message: "not checked: " + describeUnknown(t.settings.Provider),
		}
	}
	return v1alpha1.Result{}
}

// addUnconfirmed is for a cloud that cannot be asked. The inventory then has the last word.
func (t *task) addUnconfirmed(ctx context.Context, result *v1alpha1.Result) error {
	known, err := t.gatherEvidence(ctx)
	if err != nil {
		return err
	}
	gap := v1alpha1.Thing{
		Kind: notChecked, ID: printable.Line(t.settings.Provider, 63), Note: describeUnknown(t.settings.Provider),
	}
	unconfirmed := slices.DeleteFunc(
		cloudresource.Unconfirmed(known.Assets, t.Teardown.Spec.Cluster.DeletionTimestamp),
		t.isConfirmed,
	)
	result.Details = &v1alpha1.Details{Leftovers: append([]v1alpha1.Thing{gap}, unconfirmed...)}
	result.Message = phrase.Join(result.Message,
		phrase.Optional("the inventory could not confirm %s", phrase.List(unconfirmed)), known.Gap)
	return nil
}

// isConfirmed reports whether another step has seen a resource go.
func (t *task) isConfirmed(described v1alpha1.Thing) bool {
	return slices.ContainsFunc(t.Teardown.Status.Steps, func(other v1alpha1.StepStatus) bool {
		return other.Record != nil && slices.ContainsFunc(other.Record.Assets,
			func(resource v1alpha1.Asset) bool {
				return resource.State == v1alpha1.AssetGone && cloudresource.Describe(resource).Is(described)
			})
	})
}
