package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// truth is what has really happened. The oracle judges a status by this and by the policies as they were written:
//
//   - No step starts unless every gate before it was opened by a success, by its author, or by a person who was shown it.
//   - No teardown reads as clean when a step that applied has not done its work.
//   - Nothing that an operator has decided is undone without a person.
type truth struct {
	// versions has every policy that was ever written, by its revision.
	versions map[string]writtenPolicy
	// These are the cluster's when its deletion began.
	wasProduction, wasHard bool

	// pods holds the attempts that have a pod. confirmed is whether the final cleaning has found nothing.
	pods      map[Task]bool
	confirmed bool
	// tried holds the steps of which an attempt has started, and succeeded those whose success was reported.
	tried, succeeded, hasEntry map[plan.StepID]bool
	// unchecked holds the steps whose work has not been looked at since an attempt last ran. objected holds those that a
	// check has ever objected to.
	unchecked, objected map[plan.StepID]bool

	// These are the decisions that stand, by step. doneByHand and resolved last until the step has run again.
	approved, skipped, doneByHand, resolved map[string]bool
	released                                bool
	reruns                                  int
	// named is the step that the latest rerun was for.
	named string
}

func newTruth() truth {
	return truth{
		versions: map[string]writtenPolicy{}, pods: map[Task]bool{},
		tried: map[plan.StepID]bool{}, succeeded: map[plan.StepID]bool{}, hasEntry: map[plan.StepID]bool{},
		unchecked: map[plan.StepID]bool{}, objected: map[plan.StepID]bool{},
		approved: map[string]bool{}, skipped: map[string]bool{}, doneByHand: map[string]bool{}, resolved: map[string]bool{},
	}
}

func (s *simulation) judge(before, after v1alpha1.TeardownStatus) {
	reruns, started := s.reruns, false
	for i := len(before.Overrides); i < len(after.Overrides); i++ {
		if override := s.Teardown.Spec.Overrides[i]; after.Overrides[i].Refusal == "" {
			s.noteDecision(override)
			started = started || override.Action == v1alpha1.ActionStart
		}
	}
	for _, step := range after.Steps {
		// A check that gives no answer in time counts as an objection.
		if attempt := Latest(step); attempt != nil && Reopened(*attempt) && attempt.Check.Objection.Reason == reason.Overdue {
			s.objected[plan.IDOf(step)] = true
		}
	}
	s.judgeStart(before, after, started)
	for _, step := range after.Steps {
		s.judgeStep(Find(before, plan.IDOf(step)), step, s.reruns > reruns)
	}
	s.require(s.reruns > reruns || !before.Phase.Ended() || before.Phase == after.Phase && before.Message == after.Message,
		"promise 5: a receipt changed its verdict")
	s.judgeVerdict(before, after)
}

func (s *simulation) noteDecision(override v1alpha1.Override) {
	switch override.Action {
	case v1alpha1.ActionApprove:
		s.require(override.Step != "", "a second answer to one request has approved another")
		s.approved[override.Step] = true
	case v1alpha1.ActionSkip:
		s.skipped[override.Step] = true
	case v1alpha1.ActionRelease:
		s.released = true
	case v1alpha1.ActionResolve:
		s.resolved[override.Leftover.ID] = true
		s.doneByHand[override.Leftover.ID] = s.doneByHand[override.Leftover.ID] || override.Leftover.Kind == "Step"
	case v1alpha1.ActionRerun:
		s.reruns, s.released, s.named, s.confirmed = s.reruns+1, false, override.Step, false
		delete(s.skipped, override.Step)
	}
}

func (s *simulation) forced() bool {
	return s.released || s.Teardown.Spec.Abandon != nil && s.reruns == 0
}

func (s *simulation) judgeStart(before, after v1alpha1.TeardownStatus, byOperator bool) {
	spec := s.Teardown.Spec
	if before.StartedAt == nil && after.StartedAt != nil && spec.DeletionConfirmedAt == nil && spec.Abandon == nil {
		s.require(spec.Doubt != nil, "promise 1: a living cluster's teardown started")
		s.require(s.forced() || byOperator && spec.Doubt.Reason != v1alpha1.ReasonClusterReplaced,
			"promise 1: a doubt started a teardown")
	}
	s.require(after.StartedAt != nil || len(Tasks(after)) == 0, "promise 1: an armed teardown has tasks")
}

// taken gives the versions that the receipt says the teardown runs.
func (s *simulation) taken() (policies []writtenPolicy) {
	for _, policy := range s.Teardown.Status.Policies {
		policies = append(policies, s.versions[policy.Revision])
	}
	return policies
}

func (s *simulation) judgeVerdict(before, after v1alpha1.TeardownStatus) {
	s.require(after.Message != "", "promise 6: no message")
	s.require(after.Phase != v1alpha1.PhaseAbandoned || s.forced(), "promise 3: abandoned without a record")
	if after.Phase != v1alpha1.PhaseSucceeded && after.Phase != v1alpha1.PhaseIncomplete || before.Phase.Ended() {
		return
	}
	s.require(len(s.pods) == 0 && s.confirmed, "promise 3: released before the environment was clean")
	s.require(!s.forced(), "promise 6: a forced release reads as an end in order")
	for _, policy := range s.taken() {
		for _, step := range policy.steps {
			id := plan.StepID{Policy: policy.name, Name: step.name}
			isDone := s.succeeded[id] || s.approved[id.String()] && step.sort == approval || s.isFalse(policy, step)
			s.require(Find(after, id).Phase.Ended(), "promise 3: released with an open step")
			s.require(after.Phase != v1alpha1.PhaseSucceeded || isDone, "promise 2: clean without the work of "+id.String())
			s.require(after.Phase != v1alpha1.PhaseSucceeded || !s.unchecked[id] || s.reruns > 0,
				"promise 2: clean without a check after the last attempt")
			s.require(step.sort != approval || isDone || s.skipped[id.String()] || s.reruns > 0,
				"the cluster was released without the approval "+id.String())
		}
	}
}

func (s *simulation) judgeStep(before, after v1alpha1.StepStatus, rerunBegan bool) {
	id := plan.IDOf(after)
	skipped := s.skipped[id.String()]
	s.require(after.Message != "" && len(after.Attempts) <= MaxHistory, "a step has no message, or too long a history")
	s.require(after.Phase != v1alpha1.StepSucceeded || !skipped, "promise 6: a skip reads as success")
	s.require(after.Phase != v1alpha1.StepSkipped || skipped, "promise 6: a skip without a record")
	s.require(!before.Phase.Ended() || before.Phase == after.Phase || s.objected[id] || rerunBegan,
		"promise 4: an ended step was reopened")
	s.require(len(before.Attempts) == 0 || before.Attempts[0].StartedAt.Equal(&after.Attempts[0].StartedAt),
		"promise 5: the first attempt was dropped")
	if AttemptCount(after) == AttemptCount(before) {
		s.require(
			len(after.Attempts) == 0 || Latest(before).StartedAt.Equal(&Latest(after).StartedAt),
			"promise 4: a deadline moved",
		)
		return
	}
	if Latest(after).Result == nil { // otherwise it has needed no task
		s.judgeNewAttempt(before, after)
	}
}

func (s *simulation) judgeNewAttempt(before, after v1alpha1.StepStatus) {
	id := plan.IDOf(after)
	skipped := s.skipped[id.String()]
	s.require(AttemptCount(after) == AttemptCount(before)+1 && (!finished(before) || s.objected[id] || !s.tried[id]),
		"promise 4: a finished step was repeated")
	s.require(!slices.ContainsFunc(slices.Collect(maps.Keys(s.pods)), func(pod Task) bool { return pod.Step == id }),
		"promise 4: attempts overlap")
	live := s.live[slices.IndexFunc(s.live, func(policy writtenPolicy) bool { return policy.name == id.Policy })]
	s.require(!live.invalid && !live.suspended && s.Admitted[id], "an attempt started that was not allowed to")
	s.require(!s.forced(), "an attempt started after the release")
	s.require(
		s.Teardown.Spec.Doubt == nil || s.Teardown.Spec.Doubt.Reason != v1alpha1.ReasonClusterReplaced || s.reruns > 0,
		"promise 7: an attempt started against a namesake",
	)
	s.require(
		!skipped && (!s.resolved[id.String()] || s.named == id.String() || !s.tried[id] && !s.doneByHand[id.String()]),
		"an operator's decision about "+id.String()+" was undone",
	)
	policy := s.versions[Latest(after).Revision]
	s.judgeGates(policy, policy.step(id.Name))
	s.tried[id] = true
	delete(s.resolved, id.String())
	delete(s.doneByHand, id.String())
}

// judgeGates goes by the version of the policy that the attempt runs.
func (s *simulation) judgeGates(policy writtenPolicy, step writtenStep) {
	name, source := policy.name+"/"+step.name, plan.StepID{Policy: policy.name, Name: step.source}
	found := s.succeeded[source] && s.hasEntry[source]
	s.require(!s.isFalse(policy, step) && (step.when != ifFound || found), name+" started against its condition")
	s.require(!step.needsOutput || found, name+" started without the output that it needs")
	s.require(
		step.sort == request || s.Teardown.Spec.Unheld == "" && s.reruns == 0,
		name+" started in a cluster that is gone",
	)
	s.require(
		!step.late || s.reruns > 0 || s.Teardown.Spec.SecondHold.InfrastructureGoneAt != nil,
		name+" started before its stage",
	)
	limitLifted := slices.ContainsFunc(s.taken(), func(other writtenPolicy) bool {
		return slices.ContainsFunc(other.steps,
			func(waiting writtenStep) bool {
				return waiting.sort != approval && s.approved[other.name+"/"+waiting.name]
			})
	})
	s.require(!policy.limited || s.WithinRate[policy.name] || limitLifted, name+" passed the limit of its policy")
	s.requireOpen(name, policy, step)
	s.requireFirstStageOpen(name, step)
}

func (s *simulation) requireFirstStageOpen(name string, step writtenStep) {
	for _, other := range s.taken() {
		for _, first := range other.steps {
			// What ends by itself has not kept a first run from its second stage either.
			mayEndByItself := first.sort == podInCluster ||
				first.sort != approval && (len(first.dependsOn) > 0 || other.after != "")
			s.require(!step.late || first.late || s.isOpen(other, first) || mayEndByItself && !s.isFailing(other, first),
				fmt.Sprintf("%s started in the second stage, although %s/%s has not let it", name, other.name, first.name))
		}
	}
}

// requireOpen checks the gates directly before a step, and then those before them.
func (s *simulation) requireOpen(starting string, policy writtenPolicy, step writtenStep) {
	holdsAll := func(step writtenStep) bool { return step.sort == approval && len(step.dependsOn) == 0 }
	for _, other := range s.taken() {
		if other.name == policy.name {
			other = policy
		}
		for _, gate := range other.steps {
			if other.name == policy.name && slices.Contains(step.dependsOn, gate.name) ||
				gate.late == step.late && !holdsAll(step) &&
					(holdsAll(gate) && !s.wasInvalid(other) || other.name == policy.after) {
				s.require(
					s.isOpen(other, gate),
					fmt.Sprintf("%s passed %s/%s, which nobody has opened", starting, other.name, gate.name),
				)
				s.requireOpen(starting, other, gate)
			}
		}
	}
}

// wasInvalid is for a late approval. Until its policy can be used, it holds the first stage and not its own.
func (s *simulation) wasInvalid(policy writtenPolicy) bool {
	return slices.ContainsFunc(s.Teardown.Status.Policies,
		func(taken v1alpha1.PolicySnapshot) bool { return taken.Name == policy.name && taken.Provisional }) &&
		slices.ContainsFunc(policy.steps, func(step writtenStep) bool { return step.late })
}

func (s *simulation) isOpen(policy writtenPolicy, gate writtenStep) bool {
	id := plan.StepID{Policy: policy.name, Name: gate.name}
	if s.skipped[id.String()] || s.isFalse(policy, gate) {
		return true
	} else if gate.sort == approval {
		return s.approved[id.String()]
	}
	clusterIsGone := s.Teardown.Spec.Unheld != "" || s.reruns > 0
	return s.succeeded[id] || s.doneByHand[id.String()] || gate.continues && s.tried[id] ||
		clusterIsGone && (gate.sort == builtInInCluster || gate.sort == podInCluster && gate.continues)
}

func (s *simulation) isFailing(policy writtenPolicy, step writtenStep) bool {
	id := plan.StepID{Policy: policy.name, Name: step.name}
	return s.tried[id] && !s.succeeded[id]
}

// isFalse reports whether a step's condition is known not to hold.
func (s *simulation) isFalse(policy writtenPolicy, step writtenStep) bool {
	switch source := (plan.StepID{Policy: policy.name, Name: step.source}); step.when {
	case ifProduction:
		return !s.wasProduction
	case ifHard:
		return !s.wasHard
	case ifFound:
		return s.succeeded[source] && !s.hasEntry[source] || s.isFalse(policy, policy.step(step.source))
	}
	return false
}
