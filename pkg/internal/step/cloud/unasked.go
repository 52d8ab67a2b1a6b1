package cloud

import (
	"context"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/assets"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const noCloud = "not applicable: a workerless Shoot has no cloud to check"

// hasNoCloud is false if the step names a provider: a workerless Shoot may run controllers that make resources there.
func hasNoCloud(written v1alpha1.CloudStep, cluster v1alpha1.Cluster) bool {
	return written.Provider == "" && cluster.Workerless()
}

func describeUnknown(provider string) string {
	return "the cloud step knows " + text.List(
		v1alpha1.CloudProviders,
	) + ", and the cluster's provider is " + text.Line(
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
		Kind: notChecked, ID: text.Line(t.settings.Provider, 63), Note: describeUnknown(t.settings.Provider),
	}
	unconfirmed := slices.DeleteFunc(
		assets.Unconfirmed(known.Assets, t.Teardown.Spec.Cluster.DeletionTimestamp),
		t.isConfirmed,
	)
	result.Details = &v1alpha1.Details{Leftovers: append([]v1alpha1.Thing{gap}, unconfirmed...)}
	result.Message = text.Join(result.Message,
		text.Optional("the inventory could not confirm %s", text.List(unconfirmed)), known.Gap)
	return nil
}

// isConfirmed reports whether another step has seen a thing go.
func (t *task) isConfirmed(thing v1alpha1.Thing) bool {
	return slices.ContainsFunc(t.Teardown.Status.Steps, func(other v1alpha1.StepStatus) bool {
		return other.Record != nil && slices.ContainsFunc(other.Record.Assets,
			func(asset v1alpha1.Asset) bool {
				return asset.State == v1alpha1.AssetGone && assets.ThingOf(asset).Is(thing)
			})
	})
}
