package engine

import (
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

// maxLeftovers is how many of a step's leftovers can be resolved one by one.
const maxLeftovers = 1000

// absorbResources keeps a step's leftovers through a failure that says nothing about them. What an attempt has
// resolved counts only once its step has succeeded.
func (d *decider) absorbResources(step *v1alpha1.StepStatus, details *v1alpha1.Details) {
	const maxResolved = 100
	// An attempt that reports a resource as still there overrules an earlier attempt that resolved it.
	earlier := slices.DeleteFunc(step.Resolved, func(resource v1alpha1.Thing) bool {
		return slices.ContainsFunc(details.Resolved, resource.Is) || slices.ContainsFunc(details.Leftovers, resource.Is)
	})
	step.Resolved = slices.Concat(details.Resolved, earlier)
	step.Resolved = step.Resolved[:min(len(step.Resolved), max(maxResolved, len(details.Resolved)))]
	if finished(*step) {
		for i := range d.Status.Steps {
			dropLeftovers(&d.Status.Steps[i],
				func(resource v1alpha1.Thing) bool { return slices.ContainsFunc(step.Resolved, resource.Is) })
		}
	}
	if len(details.Leftovers) > 0 || finished(*step) {
		setLeftovers(step, details.Leftovers)
	}
	// A step that was reopened repeats what it could not confirm, and knows nothing new about it. A step that says where a
	// resource is has just seen it there.
	if Latest(*step).Result.Outcome == v1alpha1.OutcomeIncomplete {
		dropLeftovers(
			step,
			func(resource v1alpha1.Thing) bool { return resource.Where == "" && IsResolved(d.Status, resource) },
		)
	}
	// The step has all of both now.
	details.Leftovers = statuslist.Capped(details.Leftovers)
	details.Resolved = details.Resolved[:min(len(details.Resolved), statuslist.MaxListed)]
}

// setLeftovers lists the first ones. It keeps the rest without their notes, so that they too can be resolved.
func setLeftovers(step *v1alpha1.StepStatus, all []v1alpha1.Thing) {
	all = statuslist.CappedAt(maxLeftovers, all)
	step.Leftovers, step.MoreLeftovers = statuslist.Capped(all), nil
	if slices.Equal(step.Leftovers, all) {
		return
	}
	for _, resource := range all[statuslist.MaxListed:] {
		step.MoreLeftovers = append(
			step.MoreLeftovers,
			v1alpha1.Thing{Kind: resource.Kind, ID: resource.ID, Where: resource.Where},
		)
	}
}

func dropLeftovers(step *v1alpha1.StepStatus, resolved func(v1alpha1.Thing) bool) {
	if all := Leftovers(*step); slices.ContainsFunc(all, resolved) {
		setLeftovers(step, slices.DeleteFunc(all, resolved))
	}
}

// Leftovers gives all that a step's status names as left over.
func Leftovers(step v1alpha1.StepStatus) []v1alpha1.Thing {
	listed := slices.Clone(step.Leftovers)
	if len(step.MoreLeftovers) == 0 {
		return listed
	}
	return append(slices.DeleteFunc(listed, statuslist.More.Is), step.MoreLeftovers...)
}

// IsResolved reports whether any step has shown a resource to be gone.
func IsResolved(status v1alpha1.TeardownStatus, resource v1alpha1.Thing) bool {
	return slices.ContainsFunc(status.Steps,
		func(step v1alpha1.StepStatus) bool { return slices.ContainsFunc(Resolved(step), resource.Is) })
}

// Resolved gives what a step has shown to be gone. That is nothing unless it has succeeded.
func Resolved(step v1alpha1.StepStatus) []v1alpha1.Thing {
	if !finished(step) {
		return nil
	}
	return step.Resolved
}
