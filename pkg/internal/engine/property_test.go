package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// simulation runs the engine against a model of the world, and judges it by that model alone.
type simulation struct {
	Facts
	t      *testing.T
	random *rand.Rand
	moves  []string

	// pods holds the attempts that have a pod. succeeded holds the steps whose success was reported.
	pods      map[Task]bool
	succeeded map[plan.StepID]bool
	// confirmed is whether the final cleaning has reported that it found nothing.
	confirmed bool
	// unchecked holds the steps whose work has not been looked at since an attempt last ran. objected
	// holds those that a check has ever objected to.
	unchecked, objected map[plan.StepID]bool
	stop                map[Task]bool
}

func TestThePromisesHoldAfterEveryMove(t *testing.T) {
	endings := map[v1alpha1.Phase]int{}
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := newSimulation(t, seed)
			for moves, afterTheEnd := 0, 0; moves < 120 && afterTheEnd < 10; moves++ {
				s.move()
				if s.reconcile(); s.Teardown.Status.Phase.Ended() {
					afterTheEnd++
				}
			}
			s.heal()
			endings[s.Teardown.Status.Phase]++
		})
	}
	for _, phase := range []v1alpha1.Phase{v1alpha1.PhaseSucceeded, v1alpha1.PhaseIncomplete, v1alpha1.PhaseAbandoned} {
		if endings[phase] < 15 {
			t.Errorf("too few runs ended %s to show anything: %v", phase, endings)
		}
	}
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{
		t:         t,
		random:    rand.New(rand.NewPCG(seed, 0)),
		pods:      map[Task]bool{},
		succeeded: map[plan.StepID]bool{},
		Facts: Facts{
			Teardown: &v1alpha1.Teardown{}, Reports: map[Task]Report{}, Admitted: map[plan.StepID]bool{},
			Backoff: DefaultBackoff, Now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
		},
	}
	s.unchecked, s.objected = map[plan.StepID]bool{}, map[plan.StepID]bool{}
	s.Plan.Policies = []v1alpha1.PolicySnapshot{{Name: "dns", Revision: "1"}}
	for i := range 1 + s.random.IntN(6) {
		step := plan.Step{ID: id(fmt.Sprint("s", i)), Revision: "1"}
		for _, earlier := range s.Plan.Steps {
			if s.chance(35) {
				step.DependsOn = append(step.DependsOn, earlier.ID)
			}
		}
		if s.chance(25) {
			step.Definition.OnFailure, step.Definition.MaxAttempts = v1alpha1.FailureContinues, s.random.Int32N(3)
		}
		s.Plan.Steps = append(s.Plan.Steps, step)
	}
	s.random.Shuffle(len(s.Plan.Steps),
		func(i, j int) { s.Plan.Steps[i], s.Plan.Steps[j] = s.Plan.Steps[j], s.Plan.Steps[i] })
	return s
}

func (s *simulation) chance(percent int) bool { return s.random.IntN(100) < percent }

func (s *simulation) move() {
	s.Now = s.Now.Add([]time.Duration{0, time.Millisecond, 3 * time.Second, time.Minute}[s.random.IntN(4)])
	step, spec := &s.Plan.Steps[s.random.IntN(len(s.Plan.Steps))], &s.Teardown.Spec
	s.Admitted[step.ID] = s.chance(80)
	switch roll := s.random.IntN(1000); {
	case roll < 120 && spec.DeletionConfirmedAt == nil:
		s.note("deletion confirmed")
		spec.DeletionConfirmedAt, spec.Doubt = &metav1.Time{}, nil
	case roll < 160 && spec.DeletionConfirmedAt == nil, roll < 10:
		s.note("doubt")
		spec.Doubt = &v1alpha1.Cause{
			Reason: []string{"Vanished", v1alpha1.ReasonClusterReplaced}[s.random.IntN(2)], Message: "in doubt",
		}
	case roll < 700:
		s.progress(s.chance(50))
	case roll < 780:
		s.note("restart")
		clear(s.Reports)
	case roll < 830:
		s.note("policy changed")
		step.Revision, step.Suspended, step.Hold = step.Revision+"+", s.chance(20), nil
		if s.chance(20) {
			step.Hold = &v1alpha1.Cause{Reason: reason.InvalidPolicy, Message: "invalid"}
		}
	case roll < 890:
		s.override(step.ID)
	case roll == 999:
		s.note("force deletion")
		spec.Abandon = &v1alpha1.Cause{Reason: "ForceDeleted", Message: "forced"}
	}
}

func (s *simulation) override(step plan.StepID) {
	override := []v1alpha1.Override{
		{Action: v1alpha1.ActionRetry}, {Action: v1alpha1.ActionRetry, Step: step.String()}, {Action: v1alpha1.ActionStart},
		{Action: v1alpha1.ActionRetry, Step: "no/such"}, {Action: v1alpha1.ActionSkip, Step: step.String()}, {Action: v1alpha1.ActionRelease},
	}[s.random.IntN(6)]
	if override.Action != v1alpha1.ActionRelease || s.chance(30) {
		s.note("override ", override)
		s.Teardown.Spec.Overrides = append(s.Teardown.Spec.Overrides, override)
	}
}

// progress lets one ordered task do its next thing.
func (s *simulation) progress(well bool) {
	tasks := Tasks(s.Teardown.Status)
	if len(tasks) == 0 {
		return
	}
	task := tasks[s.random.IntN(len(tasks))]
	s.note(task, " goes well: ", well)
	run := Task{Activity: Run, Step: task.Step, Attempt: task.Attempt}
	switch {
	case s.Reports[task].Result != nil:
	case task.Activity == Check && !well:
		s.Reports[task], s.objected[task.Step] = Report{Result: &failure}, true
	case task.Activity == Check:
		s.Reports[task], s.unchecked[task.Step] = Report{Result: &success}, false
	case task.Activity == Clean && !well:
		s.Reports[task] = Report{TimedOut: true, Progress: "a pod is stuck"}
	case task.Activity == Clean:
		s.Reports[task], s.confirmed = Report{Cleaned: true}, task == finalCleaning
		delete(s.pods, run)
	case !s.pods[task]:
		s.pods[task] = true
		for step := range s.unchecked {
			s.unchecked[step] = true
		}
	case well && (!s.stop[task] || s.chance(10)):
		result := success
		if result.Recheck = s.chance(40); result.Recheck {
			s.unchecked[task.Step] = true
		} else {
			delete(s.unchecked, task.Step)
		}
		s.Reports[task], s.succeeded[task.Step] = Report{Result: &result}, true
	default:
		outcomes := slices.DeleteFunc(slices.Sorted(maps.Keys(verbs)), func(o v1alpha1.Outcome) bool {
			return o == v1alpha1.OutcomeSucceeded || o == v1alpha1.OutcomeIncomplete
		})
		s.Reports[task] = Report{
			Result: &v1alpha1.Result{Outcome: outcomes[s.random.IntN(len(outcomes))], Reason: "Why", Permanent: s.chance(10)},
		}
	}
}

// reconcile sometimes crashes before the decision is saved.
func (s *simulation) reconcile() {
	before := s.Teardown.DeepCopy()
	decision := Decide(s.Facts)
	s.require(reflect.DeepEqual(before, s.Teardown), "Decide changed its input")
	if s.chance(5) {
		return
	}
	if s.stop = decision.Stop; !reflect.DeepEqual(decision.Status, before.Status) {
		s.Teardown.Status = v1alpha1.TeardownStatus{}
		saved := encode(decision.Status)
		s.require(json.Unmarshal([]byte(saved), &s.Teardown.Status) == nil, "the status cannot be read back")
		s.require(encode(Decide(s.Facts).Status) == saved, "an unchanged world writes a status")
	}
	// A check that gives no answer in time counts as an objection.
	for _, step := range s.Teardown.Status.Steps {
		if attempt := Latest(step); attempt != nil && Reopened(*attempt) && attempt.Check.Objection.Reason == reason.Overdue {
			s.objected[plan.IDOf(step)] = true
		}
	}
	// The supervisor forgets a task that is no longer called for.
	maps.DeleteFunc(s.Reports, func(task Task, _ Report) bool { return !slices.Contains(Tasks(s.Teardown.Status), task) })
	s.checkStart(before.Status, s.Teardown.Status)
	s.checkVerdict(before.Status, s.Teardown.Status)
	for _, step := range s.Plan.Steps {
		s.checkStep(step, Find(before.Status, step.ID), Find(s.Teardown.Status, step.ID))
	}
}

func (s *simulation) accepted(action v1alpha1.Action, step string) bool {
	for i, answer := range s.Teardown.Status.Overrides {
		if override := s.Teardown.Spec.Overrides[i]; answer.Refusal == "" && override.Action == action &&
			override.Step == step {
			return true
		}
	}
	return false
}

func (s *simulation) forced() bool {
	return s.Teardown.Spec.Abandon != nil || s.accepted(v1alpha1.ActionRelease, "")
}

func (s *simulation) checkStart(before, after v1alpha1.TeardownStatus) {
	spec := s.Teardown.Spec
	if before.StartedAt == nil && after.StartedAt != nil && spec.DeletionConfirmedAt == nil && spec.Abandon == nil {
		s.require(spec.Doubt != nil, "promise 1: a living cluster's teardown started")
		s.require(s.forced() || s.accepted(v1alpha1.ActionStart, "") && spec.Doubt.Reason != v1alpha1.ReasonClusterReplaced,
			"promise 1: a doubt started a teardown")
	}
	s.require(after.StartedAt != nil || len(Tasks(after)) == 0, "promise 1: an armed teardown has tasks")
}

func (s *simulation) checkVerdict(before, after v1alpha1.TeardownStatus) {
	s.require(!before.Phase.Ended() || before.Phase == after.Phase && before.Message == after.Message,
		"promise 5: a receipt changed its verdict")
	s.require(after.Message != "", "promise 6: no message")
	s.require(after.Phase != v1alpha1.PhaseAbandoned || s.forced(), "promise 3: abandoned without a record")
	if after.Phase == v1alpha1.PhaseSucceeded || after.Phase == v1alpha1.PhaseIncomplete {
		s.require(len(s.pods) == 0 && s.confirmed && len(after.Steps) == len(s.Plan.Steps),
			"promise 3: released before the environment was clean")
		s.require(before.Phase.Ended() || !s.forced(), "promise 6: a forced release reads as an end in order")
	}
	for _, step := range after.Steps {
		s.require(after.Phase != v1alpha1.PhaseSucceeded || step.Phase == v1alpha1.StepSucceeded,
			"promise 2: success with a step that is "+string(step.Phase))
		s.require(after.Phase != v1alpha1.PhaseSucceeded || !s.unchecked[plan.IDOf(step)],
			"promise 2: success without a check after the last attempt")
		s.require(after.Phase != v1alpha1.PhaseIncomplete || step.Phase.Ended(), "promise 3: released with an open step")
		s.require(step.Message != "" && len(step.Attempts) <= MaxHistory, "a step has no message, or too long a history")
	}
}

func (s *simulation) checkStep(step plan.Step, before, after v1alpha1.StepStatus) {
	skipped := s.accepted(v1alpha1.ActionSkip, step.ID.String())
	s.require(after.Phase != v1alpha1.StepSucceeded || s.succeeded[step.ID], "promise 2: a success that nobody reported")
	s.require(after.Phase != v1alpha1.StepSucceeded || !skipped, "promise 6: a skip reads as success")
	s.require(after.Phase != v1alpha1.StepSkipped || skipped, "promise 6: a skip without a record")
	s.require(after.Phase != v1alpha1.StepGivenUp || step.Definition.OnFailure == v1alpha1.FailureContinues,
		"a blocking step was given up")
	s.require(!before.Phase.Ended() || before.Phase == after.Phase || s.objected[step.ID],
		"promise 4: an ended step was reopened")
	s.require(len(before.Attempts) == 0 || before.Attempts[0].StartedAt.Equal(&after.Attempts[0].StartedAt),
		"promise 5: the first attempt was dropped")
	if AttemptCount(after) == AttemptCount(before) {
		s.require(len(after.Attempts) == 0 || Latest(before).StartedAt.Equal(&Latest(after).StartedAt),
			"promise 4: a deadline moved")
		return
	}
	s.require(AttemptCount(after) == AttemptCount(before)+1 && (!finished(before) || s.objected[step.ID]),
		"promise 4: a finished step was repeated")
	s.require(!slices.ContainsFunc(slices.Collect(maps.Keys(s.pods)), func(pod Task) bool { return pod.Step == step.ID }),
		"promise 4: attempts overlap")
	s.require(step.Hold == nil && !step.Suspended && s.Admitted[step.ID] && !skipped,
		"an attempt started that was not allowed to")
	s.require(!s.forced(), "an attempt started after the release")
	s.require(s.Teardown.Spec.Doubt == nil || s.Teardown.Spec.Doubt.Reason != v1alpha1.ReasonClusterReplaced,
		"promise 7: an attempt started against a namesake")
	s.requireEnded(step.DependsOn)
}

// requireEnded goes on through the dependencies of those, unless a check has reopened a step under them.
func (s *simulation) requireEnded(dependencies []plan.StepID) {
	for _, step := range s.Plan.Steps {
		if slices.Contains(dependencies, step.ID) {
			s.require(Find(s.Teardown.Status, step.ID).Phase.Ended(), "a step overtook "+step.ID.String())
			s.requireEnded(slices.DeleteFunc(slices.Clone(step.DependsOn), func(id plan.StepID) bool { return s.objected[id] }))
		}
	}
}

// heal shows that no history leaves a teardown stuck once everything works again.
func (s *simulation) heal() {
	s.Teardown.Spec.DeletionConfirmedAt, s.Teardown.Spec.Doubt = &metav1.Time{}, nil
	for i, step := range s.Plan.Steps {
		s.Plan.Steps[i].Hold, s.Plan.Steps[i].Suspended, s.Admitted[step.ID] = nil, false, true
	}
	for range 200 {
		if s.Teardown.Status.Phase.Ended() && len(Tasks(s.Teardown.Status)) == 0 {
			s.require(len(s.pods) == 0, "a pod was left")
			return
		}
		if wakeAt := Decide(s.Facts).WakeAt; !wakeAt.IsZero() && len(Tasks(s.Teardown.Status)) == 0 {
			s.Now = wakeAt
		}
		s.progress(true)
		s.reconcile()
	}
	s.require(false, "promise 6: it never ends")
}

func (s *simulation) note(move ...any) { s.moves = append(s.moves, fmt.Sprint(move...)) }

func (s *simulation) require(holds bool, breach string) {
	if !holds {
		s.t.Fatalf("%s\nlast moves: %q\n%s", breach, s.moves[max(0, len(s.moves)-8):], encode(s.Teardown))
	}
}

func encode(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
