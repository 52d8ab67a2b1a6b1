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
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// A rerun opens an ended teardown again, when no deletion waits for it. So it ends by itself: each step gets one
// attempt, and a step that cannot start is not run.

// maxEarlierVerdicts keeps the first verdict, and the latest ones.
const maxEarlierVerdicts = 10

func (d *decider) isRerun() bool { return plan.IsRerun(d.Status) }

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
	case !wasDeleted(d.Teardown):
		return "the cluster was never confirmed as deleted, and may live on elsewhere"
	case !d.Teardown.Spec.Holder.Released || len(Tasks(d.Status)) > 0:
		return "the cluster or a pod of its teardown is still there"
	case d.Namesake != "":
		return d.Namesake
	}
	chosen := d.stepsToRerun(override)
	if len(chosen) == 0 {
		return text.Join(cmp.Or(text.Optional("%s is no unfinished step", override.Step), "no step is unfinished"),
			"a step that works inside the cluster cannot be run again")
	}
	return d.refuseInputs(override.Rerun.Inputs, chosen)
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
			return fmt.Sprintf("these steps have no input %q that can be replaced; they have: %s", text.Clip(name, 80),
				cmp.Or(strings.Join(slices.Sorted(maps.Keys(sources)), ", "), "none"))
		case len(sources[name]) > 1:
			return fmt.Sprintf("input %s is not the same for all of these steps; name one step", name)
		case len(validation.IsDNS1123Subdomain(named[name])) > 0:
			return fmt.Sprintf("input %s: %q cannot be the name of a Secret or a ConfigMap", name, text.Clip(named[name], 80))
		}
	}
	return ""
}

// livesOn reports whether a teardown was abandoned because its cluster has moved, or was alive all along.
func livesOn(teardown *v1alpha1.Teardown) bool {
	abandon := teardown.Spec.Abandon
	return teardown.Annotations[v1alpha1.AnnotationCopyOf] != "" || abandon != nil && abandon.Reason != reason.ForceDeleted
}

// wasDeleted is also false for a cluster that was released while its deletion was in doubt.
func wasDeleted(teardown *v1alpha1.Teardown) bool {
	return !livesOn(teardown) && (teardown.Spec.Abandon != nil || teardown.Spec.DeletionConfirmedAt != nil ||
		slices.ContainsFunc(plan.AcceptedOverrides(teardown),
			func(override plan.AcceptedOverride) bool { return override.Action == v1alpha1.ActionStart }))
}

// stepsToRerun gives the unfinished steps that an override asks for. It adds the steps whose when may depend on those,
// and then the approvals that any of them still needs.
func (d *decider) stepsToRerun(override v1alpha1.Override) (chosen []plan.StepID) {
	add := func(wanted func(v1alpha1.StepStatus) bool) {
		for _, step := range d.Status.Steps {
			if !slices.Contains(chosen, plan.IDOf(step)) && wanted(step) {
				chosen = append(chosen, plan.IDOf(step))
			}
		}
	}
	add(func(step v1alpha1.StepStatus) bool {
		return step.Phase != v1alpha1.StepSucceeded && (override.Step == "" || override.Step == plan.IDOf(step).String()) &&
			!d.isInCluster(step)
	})
	add(func(step v1alpha1.StepStatus) bool {
		return finished(step) && Latest(step).Result.Reason == reason.NotApplicable &&
			d.planned(plan.IDOf(step)).ReadsSteps() && sets.New(d.allPredecessors(step)...).HasAny(chosen...)
	})
	awaited := sets.New[plan.StepID]()
	for _, id := range chosen {
		awaited.Insert(d.allPredecessors(Find(d.Status, id))...)
	}
	add(func(step v1alpha1.StepStatus) bool {
		return step.Approval && step.Phase != v1alpha1.StepSucceeded && awaited.Has(plan.IDOf(step))
	})
	return chosen
}

func (d *decider) isInCluster(step v1alpha1.StepStatus) bool {
	return plan.DefinitionOf(d.planned(plan.IDOf(step)).Definition).InCluster()
}

func (d *decider) beginRerun(override v1alpha1.Override) {
	status := &d.Status
	if len(status.EarlierVerdicts) == maxEarlierVerdicts {
		status.EarlierVerdicts = slices.Delete(status.EarlierVerdicts, 1, 2)
	}
	status.EarlierVerdicts = append(status.EarlierVerdicts,
		v1alpha1.Verdict{Phase: status.Phase, Message: status.Message, FinishedAt: *status.FinishedAt})
	chosen := d.stepsToRerun(override)
	for i := range status.Steps {
		step := &status.Steps[i]
		attempt, isChosen := Latest(*step), slices.Contains(chosen, plan.IDOf(*step))
		if isChosen {
			step.Phase = v1alpha1.StepPending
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

// allPredecessors follows the predecessors of predecessors too. In a rerun, a step in between may have ended already.
func (d *decider) allPredecessors(step v1alpha1.StepStatus) (all []plan.StepID) {
	seen := sets.New[plan.StepID]()
	for queue := d.predecessors(step); len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !seen.Has(id) {
			seen.Insert(id)
			all, queue = append(all, id), append(queue, d.predecessors(Find(d.Status, id))...)
		}
	}
	return all
}

// refuseInRerun says why a step whose predecessors have ended cannot run in a rerun, if it cannot.
func (d *decider) refuseInRerun(step v1alpha1.StepStatus) *v1alpha1.Cause {
	if !d.isRerun() {
		return nil
	} else if d.isInCluster(step) {
		return plan.Causef(reason.APIServerGone, "it works inside the cluster, which is gone")
	}
	for _, id := range d.allPredecessors(step) {
		if other := Find(d.Status, id); other.Approval && other.Phase != v1alpha1.StepSucceeded && d.skipped(id) == nil {
			return plan.Causef(reason.AwaitingApproval, "%s was not approved", id)
		}
	}
	return nil
}

// isCheckable is false for work inside a cluster that is gone by now.
func (d *decider) isCheckable(step v1alpha1.StepStatus) bool {
	return !d.isRerun() || !d.isInCluster(step)
}

func (d *decider) describeRerun() string {
	if !d.isRerun() {
		return ""
	}
	var unchecked []plan.StepID
	for _, step := range d.Status.Steps {
		if finished(step) && Latest(step).Result.Recheck && Latest(step).Check == nil && !d.isCheckable(step) {
			unchecked = append(unchecked, plan.IDOf(step))
		}
	}
	return text.Join(text.Optional("the cluster went before the final check of %s", text.List(unchecked)),
		fmt.Sprintf("this is the result of a rerun, and the first verdict was %s", d.Status.EarlierVerdicts[0].Phase))
}
