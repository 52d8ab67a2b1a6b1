package engine

import (
	"cmp"
	"encoding/json"
	"flag"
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

var seeds = flag.Uint64("seeds", 250, "how many histories the property test tries")

// simulation plays the world around the plan and the engine: an owner, a policy's author, operators, tasks and crashes.
type simulation struct {
	Facts
	truth

	t      *testing.T
	random *rand.Rand
	moves  []string

	live    []writtenPolicy
	library plan.Library
	stop    map[Task]bool
}

func TestThePromisesAndTheGatesHoldAfterEveryMove(t *testing.T) {
	seen := map[string]int{}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := newSimulation(t, seed)
			for range 130 {
				s.move()
				s.reconcile()
			}
			s.heal()
			seen[string(s.Teardown.Status.Phase)]++
			for _, override := range plan.AcceptedOverrides(s.Teardown) {
				seen[string(override.Action)]++
			}
		})
	}
	for _, what := range []string{"Succeeded", "Incomplete", "Abandoned", "Approve", "Skip", "Rerun", "Resolve", "Retry"} {
		if seen[what] < int(*seeds)/20 {
			t.Errorf("too few histories have %s to show anything: %v", what, seen)
		}
	}
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{
		t: t, random: rand.New(rand.NewPCG(seed, 0)), truth: newTruth(),
		library: plan.Library{Snapshots: map[string]plan.Policy{}},
		Facts: Facts{
			Teardown: &v1alpha1.Teardown{}, Reports: map[Task]Report{}, Admitted: map[plan.StepID]bool{},
			Backoff: DefaultBackoff, Now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
		},
	}
	s.live = []writtenPolicy{s.writePolicy("a", "")}
	if s.chance(50) {
		s.live = append(s.live, s.writePolicy("b", pick(s, "", "a")))
	}
	s.WithinRate = map[string]bool{"a": s.chance(40), "b": s.chance(40)}
	s.Teardown.Spec.SecondHold, s.Teardown.Spec.Unheld = &v1alpha1.SecondHold{}, pick(s, "", "", "", "nothing holds it")
	s.publish()
	s.ownerEdits()
	return s
}

func (s *simulation) chance(percent int) bool { return s.random.IntN(100) < percent }

func pick[Item any](s *simulation, items ...Item) Item { return items[s.random.IntN(len(items))] }

func (s *simulation) publish() {
	s.library.Live = nil
	for _, written := range s.live {
		policy := written.compile()
		s.require(written.invalid || policy.Problem == "", "the simulation has written an invalid policy: "+policy.Problem)
		s.library.Live, s.library.Snapshots[policy.Revision] = append(s.library.Live, policy), policy
		s.versions[policy.Revision] = written
	}
}

func (s *simulation) move() {
	s.Now = s.Now.Add(pick(s, time.Millisecond, time.Millisecond, 3*time.Second, time.Minute))
	spec, status := &s.Teardown.Spec, s.Teardown.Status
	policy := pick(s, s.live...)
	step := plan.StepID{Policy: policy.name, Name: pick(s, policy.steps...).name}
	s.othersReact()
	switch roll := s.random.IntN(1000); {
	case roll < 200 && spec.Cluster.DeletionTimestamp == nil:
		s.note("the deletion begins")
		spec.Cluster.DeletionTimestamp = &metav1.Time{Time: s.Now}
	case roll < 200 && spec.DeletionConfirmedAt == nil && !status.Phase.Ended():
		s.note("the deletion is confirmed")
		spec.DeletionConfirmedAt, spec.Doubt = &metav1.Time{}, nil
	case roll < 230 && spec.DeletionConfirmedAt == nil && spec.Cluster.DeletionTimestamp != nil, roll < 3:
		s.note("doubt")
		spec.Doubt = &v1alpha1.Cause{Reason: pick(s, "Vanished", v1alpha1.ReasonClusterReplaced), Message: "in doubt"}
	case roll < 700:
		s.progress(s.chance(60))
	case roll < 740:
		s.note("restart")
		clear(s.Reports)
	case roll < 790:
		i := s.random.IntN(len(s.live))
		s.live[i] = s.edit(s.live[i])
		s.note(fmt.Sprintf("the policy is edited: %+v", s.live[i]))
		s.publish()
	case roll < 850:
		s.ownerEdits()
	case roll < 920:
		s.answerARequest()
	case roll < 998:
		s.decide(step.String())
	case spec.Cluster.DeletionTimestamp != nil && !spec.Holder.Released:
		s.note("force deletion")
		spec.Abandon = &v1alpha1.Cause{Reason: reason.ForceDeleted, Message: "forced"}
	}
}

// othersReact plays the queue and the trigger.
func (s *simulation) othersReact() {
	spec, status := &s.Teardown.Spec, s.Teardown.Status
	for _, step := range s.Plan.Steps {
		s.Admitted[step.ID] = s.chance(80)
	}
	spec.Holder.Released = spec.Holder.Released || status.Phase.Ended()
	if status.FirstStageFinishedAt != nil && s.chance(30) {
		spec.SecondHold.InfrastructureGoneAt = &metav1.Time{}
	}
}

// ownerEdits changes the cluster, and saves that as a trigger does.
func (s *simulation) ownerEdits() {
	next, isProduction, isHard := *s.Teardown.Spec.DeepCopy(), s.chance(60), s.chance(60)
	s.note("the owner sets production and hard: ", isProduction, isHard)
	next.Cluster.Labels, next.Choices = map[string]string{"tier": map[bool]string{true: "production"}[isProduction]}, nil
	for _, policy := range s.live {
		mode := map[bool]string{true: "hard", false: "soft"}[isHard]
		next.Choices = append(
			next.Choices,
			v1alpha1.PolicyChoice{Name: policy.name, Parameters: map[string]string{"mode": mode}},
		)
	}
	if next.Cluster.DeletionTimestamp == nil && !s.Teardown.Started() {
		s.wasProduction, s.wasHard = isProduction, isHard
	}
	plan.KeepAsAtDeletion(s.Teardown, &next)
	s.Teardown.Spec = next
}

// answerARequest approves a step that is shown to wait. A second person may answer the same request, and name no step.
func (s *simulation) answerARequest() {
	for _, step := range s.Teardown.Status.Steps {
		if step.AwaitsApproval {
			s.override(v1alpha1.Override{Action: v1alpha1.ActionApprove, Step: plan.IDOf(step).String()})
			if s.reconcile(); s.chance(50) && len(s.approved) > 0 {
				s.override(v1alpha1.Override{Action: v1alpha1.ActionApprove})
			}
			return
		}
	}
}

func (s *simulation) decide(step string) {
	if s.Teardown.Status.Phase.Ended() {
		open := append(OpenLeftovers(s.Teardown), Leftover{Thing: disk})
		s.override(
			pick(s, rerunAll, rerunAll, v1alpha1.Override{Action: v1alpha1.ActionRerun, Rerun: &v1alpha1.Rerun{}, Step: step},
				v1alpha1.Override{Action: v1alpha1.ActionResolve, Leftover: new(pick(s, open...).Thing)}),
		)
		return
	}
	override := pick(s, []v1alpha1.Override{
		{Action: v1alpha1.ActionRetry},
		{Action: v1alpha1.ActionRetry, Step: step},
		{Action: v1alpha1.ActionStart},
		{
			Action: v1alpha1.ActionRetry,
			Step:   "no/such",
		},
		{Action: v1alpha1.ActionSkip, Step: step},
		{Action: v1alpha1.ActionRelease},
	}...)
	s.override(override)
}

func (s *simulation) override(override v1alpha1.Override) {
	s.note("override ", override.Action, " ", override.Step, override.Leftover)
	s.Teardown.Spec.Overrides = append(s.Teardown.Spec.Overrides, override)
}

// progress lets one ordered task do its next resource.
func (s *simulation) progress(well bool) {
	tasks := Tasks(s.Teardown.Status)
	if len(tasks) == 0 {
		return
	}
	task := pick(s, tasks...)
	s.note(task, " goes well: ", well)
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
		delete(s.pods, Task{Activity: Run, Step: task.Step, Attempt: task.Attempt})
	case !s.pods[task]:
		s.pods[task] = true
		for step := range s.unchecked {
			// The cluster of a finished first stage is gone.
			s.unchecked[step] = s.unchecked[step] || s.Teardown.Status.FirstStageFinishedAt == nil && s.reruns == 0
		}
	case well && (!s.stop[task] || s.chance(10)):
		s.Reports[task] = Report{Result: s.succeed(task.Step)}
	default:
		result := pick(
			s,
			leaking,
			failure,
			v1alpha1.Result{Outcome: v1alpha1.OutcomeLost},
			v1alpha1.Result{Outcome: v1alpha1.OutcomeTimedOut},
		)
		if result.Permanent = s.chance(10); result.Details == leaking.Details {
			result.Details = &v1alpha1.Details{Leftovers: []v1alpha1.Thing{{Kind: "Volume", ID: task.Step.String()}}}
		}
		s.Reports[task] = Report{Result: &result}
	}
}

// succeed gives a look-up's entry under the key of the version that it runs. No entry is an empty output, or none.
func (s *simulation) succeed(step plan.StepID) *v1alpha1.Result {
	result, version := success, s.versions[Latest(Find(s.Teardown.Status, step)).Revision]
	if _, decided := s.hasEntry[step]; !decided {
		s.hasEntry[step] = s.chance(75)
	}
	if s.hasEntry[step] || s.chance(50) {
		result.Outputs = map[string]string{version.key: map[bool]string{true: "7"}[s.hasEntry[step]]}
	}
	delete(s.unchecked, step)
	if result.Recheck = version.step(step.Name).sort == builtInInCluster; result.Recheck {
		s.unchecked[step] = true
	}
	s.succeeded[step] = true
	return &result
}

// reconcile sometimes crashes before the decision is saved.
func (s *simulation) reconcile() {
	before := s.Teardown.DeepCopy()
	s.Plan = plan.Build(s.Teardown, s.library)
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
	// The supervisor forgets a task that is no longer called for.
	maps.DeleteFunc(s.Reports, func(task Task, _ Report) bool { return !slices.Contains(Tasks(s.Teardown.Status), task) })
	s.judge(before.Status, s.Teardown.Status)
}

// heal shows that no history leaves a teardown stuck once everything works again, and operators answer.
func (s *simulation) heal() {
	spec := &s.Teardown.Spec
	spec.DeletionConfirmedAt, spec.Doubt, spec.SecondHold.InfrastructureGoneAt = &metav1.Time{}, nil, &metav1.Time{}
	spec.Cluster.DeletionTimestamp = cmp.Or(spec.Cluster.DeletionTimestamp, &metav1.Time{Time: s.Now})
	for i := range s.live {
		s.live[i].invalid, s.live[i].suspended = false, false
	}
	s.publish()
	for range 300 {
		s.Now = s.Now.Add(time.Millisecond)
		s.reconcile()
		status := s.Teardown.Status
		if status.Phase.Ended() && len(Tasks(status)) == 0 {
			s.require(len(s.pods) == 0, "a pod was left")
			return
		}
		for _, step := range status.Steps {
			if s.Admitted[plan.IDOf(step)] = true; step.Reason == reason.OutputMissing && isOpen(step) {
				s.override(v1alpha1.Override{Action: v1alpha1.ActionSkip, Step: plan.IDOf(step).String()})
			}
		}
		if wakeAt := Decide(s.Facts).WakeAt; !wakeAt.IsZero() && len(Tasks(status)) == 0 {
			s.Now = wakeAt
		}
		s.progress(true)
		s.answerARequest()
	}
	s.require(false, "promise 6: it never ends")
}

func (s *simulation) note(move ...any) { s.moves = append(s.moves, fmt.Sprint(move...)) }

func (s *simulation) require(holds bool, breach string) {
	if holds {
		return
	}
	for _, step := range s.Teardown.Status.Steps {
		breach += fmt.Sprintf("\n  %s: %s", step.Phase, step.Message)
	}
	s.t.Fatalf("%s\npolicies: %+v\nlast moves: %q", breach, s.live, s.moves[max(0, len(s.moves)-8):])
}

func encode(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
