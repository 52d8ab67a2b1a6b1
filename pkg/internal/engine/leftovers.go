package engine

import (
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/things"
)

// maxLeftovers is how many of a step's leftovers can be resolved one by one.
const maxLeftovers = 1000

// absorbThings keeps a step's leftovers through a failure that says nothing about them. What an attempt has
// resolved counts only once its step has succeeded.
func (d *decider) absorbThings(step *v1alpha1.StepStatus, details *v1alpha1.Details) {
	const maxResolved = 100
	// An attempt that reports a thing as still there overrules an earlier attempt that resolved it.
	earlier := slices.DeleteFunc(step.Resolved, func(thing v1alpha1.Thing) bool {
		return slices.ContainsFunc(details.Resolved, thing.Is) || slices.ContainsFunc(details.Leftovers, thing.Is)
	})
	step.Resolved = slices.Concat(details.Resolved, earlier)
	step.Resolved = step.Resolved[:min(len(step.Resolved), max(maxResolved, len(details.Resolved)))]
	if finished(*step) {
		for i := range d.Status.Steps {
			dropLeftovers(&d.Status.Steps[i],
				func(thing v1alpha1.Thing) bool { return slices.ContainsFunc(step.Resolved, thing.Is) })
		}
	}
	if len(details.Leftovers) > 0 || finished(*step) {
		setLeftovers(step, details.Leftovers)
	}
	// A step that was reopened repeats what it could not confirm, and knows nothing new about it. A step that says where a
	// thing is has just seen it there.
	if Latest(*step).Result.Outcome == v1alpha1.OutcomeIncomplete {
		dropLeftovers(step, func(thing v1alpha1.Thing) bool { return thing.Where == "" && IsResolved(d.Status, thing) })
	}
	// The step has all of both now.
	details.Leftovers = things.Capped(details.Leftovers)
	details.Resolved = details.Resolved[:min(len(details.Resolved), things.MaxListed)]
}

// setLeftovers lists the first ones. It keeps the rest without their notes, so that they too can be resolved.
func setLeftovers(step *v1alpha1.StepStatus, all []v1alpha1.Thing) {
	all = things.CappedAt(maxLeftovers, all)
	step.Leftovers, step.MoreLeftovers = things.Capped(all), nil
	if slices.Equal(step.Leftovers, all) {
		return
	}
	for _, thing := range all[things.MaxListed:] {
		step.MoreLeftovers = append(step.MoreLeftovers, v1alpha1.Thing{Kind: thing.Kind, ID: thing.ID, Where: thing.Where})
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
	return append(slices.DeleteFunc(listed, things.More.Is), step.MoreLeftovers...)
}

// IsResolved reports whether any step has shown a thing to be gone.
func IsResolved(status v1alpha1.TeardownStatus, thing v1alpha1.Thing) bool {
	return slices.ContainsFunc(status.Steps,
		func(step v1alpha1.StepStatus) bool { return slices.ContainsFunc(Resolved(step), thing.Is) })
}

// Resolved gives what a step has shown to be gone. That is nothing unless it has succeeded.
func Resolved(step v1alpha1.StepStatus) []v1alpha1.Thing {
	if !finished(step) {
		return nil
	}
	return step.Resolved
}
