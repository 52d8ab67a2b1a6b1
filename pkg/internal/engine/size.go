package engine

import (
	"encoding/json"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const (
	// maxObjectBytes leaves some room within etcd's 1.5 MiB.
	maxObjectBytes = 1400 << 10
	// maxMessageBytes is for the messages of all steps, and attemptBytes for what one decision can add to a step.
	maxMessageBytes, attemptBytes = 200 << 10, 500
	// So few steps and resources cannot reach the limit, and are not measured.
	fewSteps, fewResources = 2, 20
	keptResources          = 3
)

// shrink sheds detail from a Teardown that could no longer be saved, which would stop it. The logs stay in the
// archive, and whatever it drops that may still exist leaves a mark that keeps the teardown from ending as clean.
func (d *decider) shrink() {
	for _, shed := range []func(*v1alpha1.StepStatus){shedDetails, shedHistory, shedResources, shedText} {
		if d.fits() {
			return
		}
		for i := range d.Status.Steps {
			shed(&d.Status.Steps[i])
		}
	}
}

func (d *decider) fits() bool {
	recorded := len(ptr.Deref(d.Status.Inventory, v1alpha1.Inventory{}).Assets)
	measured := *d.Teardown
	measured.Status, measured.Status.Steps = d.Status, slices.Clone(d.Status.Steps)
	for i, step := range d.Status.Steps {
		recorded += cloudresource.CountIn(ptr.Deref(step.Record, v1alpha1.Record{}))
		measured.Status.Steps[i].Message = "" // it is about to be written anew
	}
	if len(d.Status.Steps) <= fewSteps && recorded <= fewResources {
		return true
	}
	encoded, _ := json.Marshal(measured) // plain data always encodes
	return len(encoded)+maxMessageBytes+attemptBytes*len(d.Status.Steps) <= maxObjectBytes
}

// fitMessage keeps a step's message within its share.
func (d *decider) fitMessage(message string) string {
	return clipEncoded(printable.Line(message, maxStepMessage), maxMessageBytes/len(d.Status.Steps))
}

// clipEncoded goes by the size in JSON, where a character can take six bytes.
func clipEncoded(message string, limit int) string {
	for len(message) > limit/6 {
		encoded, _ := json.Marshal(message) // a string always encodes
		if len(encoded) <= limit {
			break
		}
		message = printable.Clip(message, len(message)*limit/len(encoded))
	}
	return message
}

func shedDetails(step *v1alpha1.StepStatus) {
	for _, attempt := range step.Attempts {
		if attempt.Result != nil {
			attempt.Result.Details = nil
		}
	}
	if step.Record != nil {
		step.Record.Assets = slices.DeleteFunc(step.Record.Assets,
			func(resource v1alpha1.Asset) bool { return resource.State == v1alpha1.AssetGone })
		step.Record.Kept = step.Record.Kept[:min(len(step.Record.Kept), keptResources)]
		step.Record.Stripped = step.Record.Stripped[:min(len(step.Record.Stripped), keptResources)]
	}
}

func shedHistory(step *v1alpha1.StepStatus) {
	const keptMessage = 150
	if len(step.Attempts) > 2 {
		step.Attempts = slices.Delete(step.Attempts, 1, len(step.Attempts)-1)
	}
	for _, attempt := range step.Attempts {
		if attempt.Result != nil {
			attempt.Result.Message, attempt.Result.Images = clipEncoded(attempt.Result.Message, keptMessage), nil
		}
	}
	// What stands for the rest is never resolved, so the teardown cannot end as clean because of this.
	if len(step.Leftovers) > keptResources+1 {
		step.Leftovers = append(step.Leftovers[:keptResources], v1alpha1.Thing{Kind: "more", ID: "than fit in this status"})
	}
	step.Resolved, step.MoreLeftovers = step.Resolved[:min(len(step.Resolved), keptResources)], nil
}

func shedResources(step *v1alpha1.StepStatus) {
	if step.Record != nil {
		cloudresource.Shorten(step.Record, keptResources)
	}
}

func shedText(step *v1alpha1.StepStatus) {
	const keptText = 80
	for i, attempt := range step.Attempts {
		step.Attempts[i].Progress = clipEncoded(attempt.Progress, keptText)
		if attempt.Cleaning != nil {
			attempt.Cleaning.Progress = clipEncoded(attempt.Cleaning.Progress, keptText)
		}
	}
	if len(step.Leftovers) > 0 {
		step.Leftovers = []v1alpha1.Thing{{Kind: "more", ID: "than fit in this status"}}
	}
	step.Resolved = nil
	if step.Record != nil {
		step.Record.Kept, step.Record.Awaited = nil, nil
	}
}
