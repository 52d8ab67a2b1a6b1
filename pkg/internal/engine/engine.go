// Package engine decides what a teardown does next. It is a function of plan, status and time, and
// holds no client. It alone owns dependencies, retries, backoff and the verdict.
package engine

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Activity is what a task does.
type Activity string

const (
	// Run carries out an attempt and keeps its logs.
	Run Activity = "Run"
	// Clean removes pods and confirms that they are gone.
	Clean Activity = "Clean"
	// Check looks once more at what an attempt has removed.
	Check Activity = "Check"
	// ListInventory keeps a living cluster's inventory.
	ListInventory Activity = "Survey"
	// WatchInventory keeps a dying one's. No step waits for it, and nor does the release.
	WatchInventory Activity = "Watch"
)

// Task is blocking work. It can be started again after a crash.
type Task struct {
	Activity Activity
	Step     plan.StepID
	Attempt  int32
}

// finalCleaning covers every pod of the teardown, whichever attempt it belongs to.
var finalCleaning = Task{Activity: Clean}

// Report is all that a task has to say so far.
type Report struct {
	Progress string
	// Stuck means that Progress names an obstacle, which keeps the task from ending.
	Stuck bool

	// Of Run.
	Objects  []v1alpha1.Object
	Record   *v1alpha1.Record
	Identity types.UID

	// Of Run and Check.
	Result *v1alpha1.Result

	// Of the inventory.
	Inventory *v1alpha1.Inventory

	// Of Clean.
	Cleaned bool
	// NoPodsLeft means that the whole teardown was then seen to have no pod, with no other step open.
	NoPodsLeft bool
	TimedOut   bool
	Problem    string
	Logs       *v1alpha1.Logs
}

// Facts are what a decision is made from.
type Facts struct {
	Teardown *v1alpha1.Teardown
	Plan     plan.Plan
	Reports  map[Task]Report
	// Inputs holds the present digest of the inputs of steps that are backing off.
	Inputs map[plan.StepID]string
	// Admitted holds the queued steps that have been given a slot.
	Admitted map[plan.StepID]bool
	// NoSlot says, for the other queued steps, what holds the slots.
	NoSlot map[plan.StepID]string
	// WithinRate answers Decision.RateQuestions, by policy.
	WithinRate map[string]bool
	// Namesake says why no rerun may run: a cluster with this one's name or ID lives, or may.
	Namesake string
	// Suspended starts no attempt of any step.
	Suspended bool
	Backoff   Backoff
	// Unverified says why it is unknown whether the cluster's name is still its own. Nothing then starts.
	Unverified *v1alpha1.Cause
	// ResumedAt is when this controller began to lead.
	ResumedAt time.Time
	Now       time.Time
}

// Decision is what follows from the facts. Its tasks may start only once its status is saved.
type Decision struct {
	Status v1alpha1.TeardownStatus
	// Stop holds the running tasks that are to end early.
	Stop map[Task]bool
	// RateQuestions holds the maxClustersPerHour of each policy that the teardown has just reached. The caller answers
	// them, and decides again.
	RateQuestions map[string]int32
	// WakeAt is when time alone changes the decision. It is zero if it never does.
	WakeAt time.Time
}

// Decide changes nothing that it is given. Deciding again on its own status gives the same status.
func Decide(facts Facts) Decision {
	// Saved times have no finer precision.
	facts.Now = facts.Now.Truncate(time.Microsecond)
	d := &decider{
		Facts: facts,
		Decision: Decision{
			Status:        *facts.Teardown.Status.DeepCopy(),
			Stop:          map[Task]bool{},
			RateQuestions: map[string]int32{},
		},
		awaited: map[plan.StepID]int{},
	}
	d.started = facts.Teardown.Started()
	if d.started && !d.Status.Phase.Ended() {
		d.adoptPlan()
	}
	for i := range d.Status.Steps {
		d.absorb(&d.Status.Steps[i])
	}
	d.absorbInventory()
	d.answerOverrides()
	if !d.started && d.observeDoubt() {
		d.started = true
		d.adoptPlan()
	}
	if !d.started {
		d.summarizeArmed()
		return d.Decision
	}
	d.shrink()
	for i := range d.Status.Steps {
		d.enforceDeadlines(&d.Status.Steps[i])
	}
	d.advanceSteps()
	d.conclude()
	return d.Decision
}

// Tasks gives the work that a saved status calls for.
func Tasks(status v1alpha1.TeardownStatus) (tasks []Task) {
	for _, step := range status.Steps {
		if task := taskOf(step, status.Phase); task.Activity != "" {
			tasks = append(tasks, task)
		}
	}
	if status.FinalCleaning != nil && !isDone(status.FinalCleaning) {
		tasks = append(tasks, finalCleaning)
	}
	return tasks
}

// taskOf has no activity if the step's latest attempt calls for none.
func taskOf(step v1alpha1.StepStatus, phase v1alpha1.Phase) Task {
	task := Task{Step: plan.IDOf(step), Attempt: AttemptCount(step)}
	switch attempt := Latest(step); {
	case attempt == nil:
	case attempt.Result == nil:
		task.Activity = Run
	case !isDone(attempt.Cleaning):
		task.Activity = Clean
	case isChecking(attempt) && !phase.Ended():
		task.Activity = Check
	}
	return task
}

// Latest gives a step's latest attempt, or nil.
func Latest(step v1alpha1.StepStatus) *v1alpha1.Attempt {
	if len(step.Attempts) == 0 {
		return nil
	}
	return &step.Attempts[len(step.Attempts)-1]
}

// Find gives a step's status, which is empty if there is none.
func Find(status v1alpha1.TeardownStatus, id plan.StepID) v1alpha1.StepStatus {
	for _, step := range status.Steps {
		if plan.IDOf(step) == id {
			return step
		}
	}
	return v1alpha1.StepStatus{Policy: id.Policy, Name: id.Name}
}

type decider struct {
	Facts
	Decision

	started bool
	// noPodsLeft means that a cleaning which has just ended stands for the final one.
	noPodsLeft bool
	// overrides are those that have been accepted so far.
	overrides []plan.AcceptedOverride
	// awaited counts, for each step, the dependencies that have not ended.
	awaited map[plan.StepID]int
	// blockers are what keeps the teardown from ending without an operator.
	blockers []blockage
}

// adoptPlan adds or removes steps only at the start, and where a provisional policy has changed.
func (d *decider) adoptPlan() {
	if d.Status.StartedAt == nil {
		d.rememberPolicies()
		d.Status.StartedAt, d.Status.Plan, d.Status.Rehearsal = d.seconds(), nil, nil
		meta.RemoveStatusCondition(&d.Status.Conditions, v1alpha1.ConditionReady)
	}
	var steps []v1alpha1.StepStatus
	for _, step := range d.Plan.Steps {
		status := Find(d.Status, step.ID)
		// A step that a mended policy brings after the end runs only in a rerun that has shown it.
		if status.Phase == "" && (d.Status.Phase.Ended() || !d.holdsDeletion()) {
			status.Phase, status.Message = v1alpha1.StepAbandoned, step.ID.String()+" was abandoned after 0 attempts"
		}
		outline(&status, step)
		steps = append(steps, status)
	}
	d.Status.Policies, d.Status.Steps = slices.Clone(d.Plan.Policies), steps
}

func (d *decider) wakeAt(at time.Time) {
	if at.After(d.Now) && (d.WakeAt.IsZero() || at.Before(d.WakeAt)) {
		d.WakeAt = at
	}
}

// isDue reports whether a time has come. If not, the engine looks again then.
func (d *decider) isDue(at time.Time) bool {
	d.wakeAt(at)
	return !d.Now.Before(at)
}

func (d *decider) micros() metav1.MicroTime { return metav1.NewMicroTime(d.Now) }

func (d *decider) seconds() *metav1.Time { return new(cloudresource.Seconds(d.Now)) }
