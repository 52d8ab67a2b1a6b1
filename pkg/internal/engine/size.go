package engine

import (
	"encoding/json"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	// maxStepBytes leaves room for messages, overrides and the spec within etcd's 1.5 MiB.
	maxStepBytes = 700 << 10
	// So few steps cannot reach it, and are not measured.
	fewSteps   = 2
	keptThings = 3
)

// shrink sheds detail from a status that could no longer be saved, which would stop the teardown. The
// logs stay in the archive.
func (d *decider) shrink() {
	for _, shed := range []func(*v1alpha1.StepStatus){shedDetails, shedHistory} {
		if len(d.Status.Steps) <= fewSteps {
			return
		}
		if encoded, _ := json.Marshal(d.Status.Steps); len(encoded) <= maxStepBytes { // plain data always encodes
			return
		}
		for i := range d.Status.Steps {
			shed(&d.Status.Steps[i])
		}
	}
}

func shedDetails(step *v1alpha1.StepStatus) {
	for _, attempt := range step.Attempts {
		if attempt.Result != nil {
			attempt.Result.Details = nil
		}
	}
	if step.Record != nil {
		step.Record.Assets = slices.DeleteFunc(step.Record.Assets, func(asset v1alpha1.Asset) bool { return asset.State == v1alpha1.AssetGone })
		step.Record.Kept = step.Record.Kept[:min(len(step.Record.Kept), keptThings)]
		step.Record.Stripped = step.Record.Stripped[:min(len(step.Record.Stripped), keptThings)]
	}
}

func shedHistory(step *v1alpha1.StepStatus) {
	const keptMessage = 150
	if len(step.Attempts) > 2 {
		step.Attempts = slices.Delete(step.Attempts, 1, len(step.Attempts)-1)
	}
	for _, attempt := range step.Attempts {
		if attempt.Result != nil {
			attempt.Result.Message, attempt.Result.Images = text.Clip(attempt.Result.Message, keptMessage), nil
		}
	}
	// What stands for the rest is never resolved, so the teardown cannot end as clean because of this.
	if len(step.Leftovers) > keptThings+1 {
		step.Leftovers = append(step.Leftovers[:keptThings], v1alpha1.Thing{Kind: "more", ID: "than fit in this status"})
	}
}
