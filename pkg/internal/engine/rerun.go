package engine

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// maxEarlierVerdicts keeps the first verdict, and the latest ones.
const maxEarlierVerdicts = 10

// WantsRerun reports whether a rerun is running, or has been asked for. Its decision needs Facts.Namesake.
func WantsRerun(teardown *v1alpha1.Teardown) bool {
	overrides := teardown.Spec.Overrides
	return plan.IsRerun(teardown.Status) && !teardown.Status.Phase.Ended() ||
		slices.ContainsFunc(overrides[min(len(overrides), len(teardown.Status.Overrides)):],
			func(override v1alpha1.Override) bool { return override.Action == v1alpha1.ActionRerun })
}

func (d *decider) refuseRerun(override v1alpha1.Override) string {
	switch {
	case !d.Status.Phase.Ended():
		return "the teardown has not ended"
	case !WasDeleted(d.Teardown):
		return "the cluster was never confirmed as deleted, and may live on elsewhere"
	case !d.Teardown.Spec.Holder.Released || len(Tasks(d.Status)) > 0:
		return "the cluster or a pod of its teardown is still there"
	case d.Namesake != "":
		return d.Namesake
	}
	// A receipt changes only if the rerun is accepted.
	trial := *d
	trial.adoptPlan()
	chosen, spared := ChooseRerun(trial.Status, d.overrides, override.Step)
	if len(chosen) == 0 {
		return phrase.Join(cmp.Or(phrase.Optional("%s is no unfinished step", override.Step), "no step is unfinished"),
			phrase.Optional("an operator has skipped or resolved %s, so name one to run it", phrase.List(idsOf(spared))),
			"a step that works inside the cluster cannot be run again")
	}
	return cmp.Or(trial.refuseNamedStep(override.Step, chosen), d.refuseInputs(override.Rerun.Inputs, idsOf(chosen)))
}

// refuseNamedStep says at once what would keep the step from starting, and spares the receipt another verdict.
func (d *decider) refuseNamedStep(name string, chosen []v1alpha1.StepStatus) string {
	if name == "" {
		return ""
	}
	for _, other := range reachable(d.Status.Steps, chosen[:1], follows) {
		if !slices.Contains(idsOf(chosen), plan.IDOf(other)) && !d.opensGate(other) {
			return fmt.Sprintf(
				"%s cannot start: %s; rerun that step, or do its work by hand and resolve it",
				name,
				describeUndone(other),
			)
		}
	}
	return ""
}

func idsOf(steps []v1alpha1.StepStatus) (ids []plan.StepID) {
	for _, step := range steps {
		ids = append(ids, plan.IDOf(step))
	}
	return ids
}

// refuseInputs keeps one credential from reaching two systems, whose steps both call theirs token.
func (d *decider) refuseInputs(named map[string]string, chosen []plan.StepID) string {
	sources := map[string]sets.Set[string]{}
	for _, id := range chosen {
		for _, input := range plan.DefinitionOf(d.planned(id).Definition).Inputs() {
			if !input.Shared {
				sources[input.Name] = sets.New(path.Join(input.Secret, input.ConfigMap, input.ShootResource)).
					Union(sources[input.Name])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		switch {
		case sources[name] == nil:
			return fmt.Sprintf("these steps have no input %q that can be replaced; they have: %s", printable.Clip(name, 80),
				cmp.Or(strings.Join(slices.Sorted(maps.Keys(sources)), ", "), "none"))
		case len(sources[name]) > 1:
			return fmt.Sprintf("input %s is not the same for all of these steps; name one step", name)
		case len(validation.IsDNS1123Subdomain(named[name])) > 0:
			return fmt.Sprintf(
				"input %s: %q cannot be the name of a Secret or a ConfigMap",
				name,
				printable.Clip(named[name], 80),
			)
		}
	}
	return ""
}

// livesOn reports whether a teardown was abandoned because its cluster has moved, or was alive all along.
func livesOn(teardown *v1alpha1.Teardown) bool {
	abandon := teardown.Spec.Abandon
	return teardown.Annotations[v1alpha1.AnnotationCopyOf] != "" || abandon != nil && abandon.Reason != reason.ForceDeleted
}

// WasDeleted is also false for a cluster that was released while its deletion was in doubt.
func WasDeleted(teardown *v1alpha1.Teardown) bool {
	return !livesOn(teardown) && (teardown.Spec.Abandon != nil || teardown.Spec.DeletionConfirmedAt != nil ||
		slices.ContainsFunc(plan.AcceptedOverrides(teardown),
			func(override plan.AcceptedOverride) bool { return override.Action == v1alpha1.ActionStart }))
}

// ChooseRerun gives the steps that a rerun opens again: the one of that name, or else the unfinished ones. It adds those
// after them whose when was false, and the approvals before them that were never given. spared are the unfinished steps
// about which an operator has decided.
func ChooseRerun(
	status v1alpha1.TeardownStatus, accepted []plan.AcceptedOverride, name string,
) (chosen, spared []v1alpha1.StepStatus) {
	for _, step := range status.Steps {
		switch id := plan.IDOf(step); {
		case step.Phase == v1alpha1.StepSucceeded || step.InCluster || name != "" && name != id.String():
		case name == "" && (skipOf(accepted, id) != nil || hasResolvedLeftover(accepted, step)):
			spared = append(spared, step)
		default:
			chosen = append(chosen, step)
		}
	}
	add := func(steps []v1alpha1.StepStatus, wanted func(v1alpha1.StepStatus) bool) {
		for _, step := range steps {
			if wanted(step) && skipOf(accepted, plan.IDOf(step)) == nil && !slices.Contains(idsOf(chosen), plan.IDOf(step)) {
				chosen = append(chosen, step)
			}
		}
	}
	add(Dependents(status, chosen...), WasNotApplicable)
	add(predecessors(status, chosen...),
		func(step v1alpha1.StepStatus) bool { return step.Approval && step.Phase != v1alpha1.StepSucceeded })
	return chosen, spared
}

// WasNotApplicable reports whether a step has ended because its when was false.
func WasNotApplicable(step v1alpha1.StepStatus) bool {
	return finished(step) && Latest(step).Result.Reason == reason.NotApplicable
}

func (d *decider) beginRerun(override v1alpha1.Override) {
	d.adoptPlan()
	status := &d.Status
	if len(status.EarlierVerdicts) == maxEarlierVerdicts {
		status.EarlierVerdicts = slices.Delete(status.EarlierVerdicts, 1, 2)
	}
	status.EarlierVerdicts = append(status.EarlierVerdicts,
		v1alpha1.Verdict{Phase: status.Phase, Message: status.Message, FinishedAt: *status.FinishedAt})
	chosen, _ := ChooseRerun(*status, d.overrides, override.Step)
	for i := range status.Steps {
		step := &status.Steps[i]
		attempt, isChosen := Latest(*step), slices.Contains(idsOf(chosen), plan.IDOf(*step))
		if isChosen {
			step.Phase = v1alpha1.StepPending
		}
		// The outputs that it has read may change.
		if isChosen && d.planned(plan.IDOf(*step)).ReadsSteps() {
			step.When = ""
		}
		if attempt != nil {
			attempt.Superseded = attempt.Superseded || isChosen
			if isChecking(attempt) {
				attempt.Check = nil // a release has cut it short
			}
		}
	}
	status.Phase, status.FinishedAt, status.FinalCleaning = v1alpha1.PhaseRunning, nil, nil
}

// isCheckable is false for work inside a cluster that is gone by now.
func (d *decider) isCheckable(step v1alpha1.StepStatus) bool {
	return d.holdsDeletion() || !step.InCluster
}

func (d *decider) describeRerun() string {
	if d.holdsDeletion() {
		return ""
	}
	var unchecked []plan.StepID
	for _, step := range d.Status.Steps {
		if finished(step) && Latest(step).Result.Recheck && Latest(step).Check == nil && !d.isCheckable(step) {
			unchecked = append(unchecked, plan.IDOf(step))
		}
	}
	return phrase.Join(phrase.Optional("the cluster went before the final check of %s", phrase.List(unchecked)),
		fmt.Sprintf("this is the result of a rerun, and the first verdict was %s", d.Status.EarlierVerdicts[0].Phase))
}
