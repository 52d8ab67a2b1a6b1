package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// ConditionBlocked is true when a teardown is not likely to end without an operator.
const ConditionBlocked = "Blocked"

// Phase is where a teardown stands.
type Phase string

const (
	// PhaseArmed means that nothing has started.
	PhaseArmed Phase = "Armed"
	// PhaseRunning means that the deletion is held while steps run.
	PhaseRunning Phase = "Running"
	// PhaseBlocked means that the deletion is held and probably needs an operator. Retries go on.
	PhaseBlocked Phase = "Blocked"
	// PhaseSucceeded means that every step succeeded and no pod is left.
	PhaseSucceeded Phase = "Succeeded"
	// PhaseIncomplete means that the cluster was released with a step skipped, given up or not run, or with
	// something reported as left over.
	PhaseIncomplete Phase = "Incomplete"
	// PhaseAbandoned means that the cluster was force-deleted, released by an operator, or released because observing
	// took too long.
	PhaseAbandoned Phase = "Abandoned"
)

// Ended reports whether the cluster may go.
func (p Phase) Ended() bool {
	return p == PhaseSucceeded || p == PhaseIncomplete || p == PhaseAbandoned
}

// TeardownStatus is where a teardown stands.
type TeardownStatus struct {
	// Phase is Armed, Running, Blocked, Succeeded, Incomplete or Abandoned.
	Phase Phase `json:"phase,omitempty"`
	// Message says where things stand and why. The cluster's owner may get to read it.
	Message string `json:"message,omitempty"`
	// Conditions holds Blocked and, until the teardown starts, Ready.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Plan is what would run, until the teardown starts.
	// +listType=atomic
	Plan []PlannedStep `json:"plan,omitempty"`
	// Rehearsal is the latest, until the teardown starts.
	Rehearsal *Rehearsal `json:"rehearsal,omitempty"`
	// Inventory is kept if a policy asks for one.
	Inventory *Inventory `json:"inventory,omitempty"`
	// StartedAt is when the steps were fixed.
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// ObservingSince is when the deletion began to wait only for policies that observe. Their five minutes count from it.
	ObservingSince *metav1.Time `json:"observingSince,omitempty"`
	// FirstStageFinishedAt is when the platform was let go on, if there are steps of the stage AfterInfrastructure.
	FirstStageFinishedAt *metav1.Time `json:"firstStageFinishedAt,omitempty"`
	// FinishedAt is when the teardown ended. Retention counts from it.
	FinishedAt *metav1.Time `json:"finishedAt,omitempty"`
	// EarlierVerdicts are how the teardown ended before each rerun, oldest first.
	// +listType=atomic
	EarlierVerdicts []Verdict `json:"earlierVerdicts,omitempty"`
	// Admissions has an entry for each policy with maxClustersPerHour that the teardown has reached.
	// +listType=atomic
	Admissions []Admission `json:"admissions,omitempty"`
	// Policies are those that applied at the start, each in the latest version that the teardown has taken.
	// +listType=atomic
	Policies []PolicySnapshot `json:"policies,omitempty"`
	// Blocker says what the teardown is blocked by. It is set while the condition Blocked is true.
	Blocker *Blocker `json:"blocker,omitempty"`
	// AppliedPolicies are, until the teardown starts, those that apply or did so within the last minute. From then on
	// they are those that stopped applying just before the deletion and were not run.
	// +listType=atomic
	AppliedPolicies []AppliedPolicy `json:"appliedPolicies,omitempty"`
	// FirstReachedAt is when a readiness check first reached the living cluster's API server.
	FirstReachedAt *metav1.Time `json:"firstReachedAt,omitempty"`
	// Steps are those of the policies.
	// +listType=atomic
	Steps []StepStatus `json:"steps,omitempty"`
	// KubeSystemUID identifies the dying cluster. It is noted when a step first reaches the cluster,
	// and no step touches one that has another.
	KubeSystemUID types.UID `json:"kubeSystemUID,omitempty"`
	// CloudAccounts has an entry for each cloud step whose credentials have been used.
	// +listType=atomic
	CloudAccounts []CloudAccount `json:"cloudAccounts,omitempty"`
	// FinalCleaning is the last check that no pod of the teardown is left.
	FinalCleaning *Cleaning `json:"finalCleaning,omitempty"`
	// Overrides answers spec.overrides, in the same order.
	// +listType=atomic
	Overrides []OverrideStatus `json:"overrides,omitempty"`
	// SavedInputs are the inputs of which the work namespace has a copy.
	// +listType=atomic
	SavedInputs []InputSource `json:"savedInputs,omitempty"`
}

// Blocked reports whether the Blocked condition is true.
func (s TeardownStatus) Blocked() bool {
	return meta.IsStatusConditionTrue(s.Conditions, ConditionBlocked)
}

// Verdict is how a teardown ended.
type Verdict struct {
	// Phase is Succeeded, Incomplete or Abandoned.
	Phase Phase `json:"phase"`
	// Message says why.
	Message string `json:"message"`
	// FinishedAt is when.
	FinishedAt metav1.Time `json:"finishedAt"`
}

// Admission says whether a policy's maxClustersPerHour has let the teardown go on.
type Admission struct {
	// Policy is the policy's name.
	Policy string `json:"policy"`
	// AdmittedAt is not set while the teardown waits for approval.
	AdmittedAt *metav1.Time `json:"admittedAt,omitempty"`
	// Approved means that an operator has let the teardown go on. That counts for the limits of all its policies.
	Approved bool `json:"approved,omitempty"`
}

// InputSource is a Secret or ConfigMap in the cluster's namespace.
type InputSource struct {
	// Kind is Secret or ConfigMap.
	Kind string `json:"kind"`
	// Name is the object's.
	Name string `json:"name"`
}

// PolicySnapshot refers to the version of a policy that a teardown runs.
type PolicySnapshot struct {
	// Name is the policy's.
	Name string `json:"name"`
	// Revision names the ControllerRevision in the work namespace that holds the policy's spec.
	Revision string `json:"revision"`
	// Provisional means that the policy could not be used at the start. Its steps wait, and are
	// fixed once it can.
	Provisional bool `json:"provisional,omitempty"`
}

// Blocker is the first thing that keeps a teardown from ending without an operator.
type Blocker struct {
	// Policy is that of the step. It is empty if no step is the cause.
	Policy string `json:"policy,omitempty"`
	// Step names the step.
	Step string `json:"step,omitempty"`
	// Reason is that of the condition. For a step that keeps failing, it is that of the latest failure.
	Reason string `json:"reason"`
	// Objects are the first three things that the step has left over, or else of its pods and Jobs that may exist.
	// +listType=atomic
	Objects []Thing `json:"objects,omitempty"`
}

// AppliedPolicy is a policy that applies to a living cluster, or did.
type AppliedPolicy struct {
	// Name is the policy's.
	Name string `json:"name"`
	// Revision names the ControllerRevision from which the policy runs if it is deleted along with the cluster.
	Revision string `json:"revision,omitempty"`
	// WithdrawnAt is when the policy was found deleted, or no longer to match the cluster.
	WithdrawnAt *metav1.Time `json:"withdrawnAt,omitempty"`
	// BeforeDeletion means that the cluster stopped matching while it was known to live.
	BeforeDeletion bool `json:"beforeDeletion,omitempty"`
}

// StepPhase is where a step stands.
type StepPhase string

const (
	// StepPending means that the step waits for another, is suspended, or cannot start.
	StepPending StepPhase = "Pending"
	// StepQueued means that the step waits for a free slot.
	StepQueued StepPhase = "Queued"
	// StepRunning means that an attempt is under way.
	StepRunning StepPhase = "Running"
	// StepCleaning means that an attempt has ended and its pods are being removed.
	StepCleaning StepPhase = "Cleaning"
	// StepBackingOff means that the step waits for its next attempt.
	StepBackingOff StepPhase = "BackingOff"
	// StepSucceeded means that an attempt succeeded and its pods are gone.
	StepSucceeded StepPhase = "Succeeded"
	// StepIncomplete means that the step has done all that it can, and something is left over.
	StepIncomplete StepPhase = "Incomplete"
	// StepNotRun means that the step could not start, and that nothing waits until it can. Its reason says why.
	StepNotRun StepPhase = "NotRun"
	// StepSkipped means that an operator has skipped the step.
	StepSkipped StepPhase = "Skipped"
	// StepGivenUp means that the step was tried, and gets no further attempt.
	StepGivenUp StepPhase = "GivenUp"
	// StepAbandoned means that the cluster went before the step had succeeded.
	StepAbandoned StepPhase = "Abandoned"
)

// Ended reports whether the step is over. Only the final check can reopen it.
func (p StepPhase) Ended() bool {
	return p == StepSucceeded || p == StepIncomplete || p == StepNotRun || p == StepSkipped || p == StepGivenUp ||
		p == StepAbandoned
}

// StepStatus is where a step stands.
type StepStatus struct {
	// Policy is the name of the step's policy.
	Policy string `json:"policy"`
	// Name is the step's.
	Name string `json:"name"`
	// Stage is the step's at the start. It is empty for the first one.
	Stage Stage `json:"stage,omitempty"`
	// Kind is spelled as the step's field is, such as pod.
	Kind string `json:"kind,omitempty"`
	// DependsOn names steps of the same policy.
	// +listType=atomic
	DependsOn []string `json:"dependsOn,omitempty"`
	// After names policies whose steps of the same stage come first.
	// +listType=atomic
	After []string `json:"after,omitempty"`
	// Observes means that the step's policy has the mode Observe.
	Observes bool `json:"observes,omitempty"`
	// InCluster means that the step works inside the cluster.
	InCluster bool `json:"inCluster,omitempty"`
	// Optional means that the steps after it start even if it is given up, or if the cluster that it works in is gone.
	Optional bool `json:"optional,omitempty"`
	// When is the step's condition, once that has been found true.
	When string `json:"when,omitempty"`
	// Approval means that the step is one. Skipping it also needs the verb approve.
	Approval bool `json:"approval,omitempty"`
	// HoldsAll means that the step is an approval without dependencies. Every other step of its stage waits for it.
	HoldsAll bool `json:"holdsAll,omitempty"`
	// AwaitsApproval means that only an operator's approval is missing.
	AwaitsApproval bool `json:"awaitsApproval,omitempty"`
	// Phase is Pending, Queued, Running, Cleaning, BackingOff, Succeeded, Incomplete, NotRun, Skipped,
	// GivenUp or Abandoned.
	Phase StepPhase `json:"phase"`
	// Reason says why the step is blocked, or why it has ended without doing its work.
	Reason string `json:"reason,omitempty"`
	// Message says where the step stands and why.
	Message string `json:"message,omitempty"`
	// NextAttemptAt is when the step is tried again.
	NextAttemptAt *metav1.MicroTime `json:"nextAttemptAt,omitempty"`
	// QueuedAt is the step's place in the queue.
	QueuedAt *metav1.MicroTime `json:"queuedAt,omitempty"`
	// Leftovers are what the step last reported as still there, less what a step has resolved since.
	// +listType=atomic
	Leftovers []Thing `json:"leftovers,omitempty"`
	// MoreLeftovers are those for which the last entry of leftovers stands, if they are known. It holds 1,000, without
	// their notes. A step with more stays Incomplete, even if another step resolves them.
	// +listType=atomic
	MoreLeftovers []Thing `json:"moreLeftovers,omitempty"`
	// Resolved are what the step's attempts have reported as gone. They count once the step has succeeded.
	// +listType=atomic
	Resolved []Thing `json:"resolved,omitempty"`
	// Record is what a built-in step has found and done, across its attempts.
	Record *Record `json:"record,omitempty"`
	// Attempts holds the first attempt and the latest ones.
	// +listType=atomic
	Attempts []Attempt `json:"attempts,omitempty"`
}

// Thing is something that a step names.
type Thing struct {
	// Kind is chosen by the step, such as LoadBalancer.
	Kind string `json:"kind"`
	// ID identifies the thing among those of its kind.
	ID string `json:"id"`
	// Note says more about it, such as what holds it.
	Note string `json:"note,omitempty"`
	// Where is set by a step that has looked in one place of several, such as a cloud's account and region.
	Where string `json:"where,omitempty"`
}

// Is reports whether both name the same thing, whatever their notes say.
func (t Thing) Is(other Thing) bool {
	return t.Kind == other.Kind && t.ID == other.ID && (t.Where == other.Where || t.Where == "" || other.Where == "")
}

// String gives the kind and the ID.
func (t Thing) String() string { return t.Kind + " " + t.ID }

// Attempt is one try of a step.
type Attempt struct {
	// Number counts from 1.
	Number int32 `json:"number"`
	// StartedAt is what the attempt's deadlines count from.
	StartedAt metav1.MicroTime `json:"startedAt"`
	// Deadline is when the step's timeout passes.
	Deadline *metav1.MicroTime `json:"deadline,omitempty"`
	// Overdue means that the attempt has no result, although it should have by now. The teardown is then blocked.
	Overdue bool `json:"overdue,omitempty"`
	// StopRequestedAt is when the attempt was first told to end early.
	StopRequestedAt *metav1.MicroTime `json:"stopRequestedAt,omitempty"`
	// Revision names the ControllerRevision that holds the definition that the attempt uses.
	Revision string `json:"revision"`
	// Parameters are the values that the attempt uses. Only the latest attempt keeps them.
	Parameters map[string]string `json:"parameters,omitempty"`
	// Objects are what the attempt has launched.
	// +listType=atomic
	Objects []Object `json:"objects,omitempty"`
	// Progress says what the attempt is waiting for.
	Progress string `json:"progress,omitempty"`
	// Result is set once the attempt has ended and its logs are kept.
	Result *Result `json:"result,omitempty"`
	// Cleaning is the removal of the attempt's pods.
	Cleaning *Cleaning `json:"cleaning,omitempty"`
	// Check is the last look at the attempt's work, once every step has ended.
	Check *Check `json:"check,omitempty"`
	// Superseded means that a rerun has asked for another attempt.
	Superseded bool `json:"superseded,omitempty"`
}

// Check is the last look at what a step has removed.
type Check struct {
	// StartedAt is when the look was called for.
	StartedAt metav1.MicroTime `json:"startedAt"`
	// FinishedAt is when its answer was saved.
	FinishedAt *metav1.MicroTime `json:"finishedAt,omitempty"`
	// Objection says what has come back, or why the look failed. It reopens the step.
	Objection *Cause `json:"objection,omitempty"`
}

// Object is something that an attempt has launched.
type Object struct {
	// Kind is the object's.
	Kind string `json:"kind"`
	// Namespace is the object's.
	Namespace string `json:"namespace"`
	// Name is the object's.
	Name string `json:"name"`
	// UID is saved before the object may run. Another object of the same name is never adopted.
	UID types.UID `json:"uid"`
	// LaunchedAt is when it was created. A verify pod's creation deadline counts from it.
	// +optional
	LaunchedAt metav1.MicroTime `json:"launchedAt,omitzero"`
}

// Outcome is how an attempt ended.
type Outcome string

const (
	// OutcomeSucceeded means that the work is done.
	OutcomeSucceeded Outcome = "Succeeded"
	// OutcomeIncomplete means that something is left over, and that another attempt would not help.
	OutcomeIncomplete Outcome = "Incomplete"
	// OutcomeFailed means that the work failed or could not start.
	OutcomeFailed Outcome = "Failed"
	// OutcomeCreationTimedOut means that the main container did not run in time.
	OutcomeCreationTimedOut Outcome = "CreationTimedOut"
	// OutcomeTimedOut means that the attempt did not end in time.
	OutcomeTimedOut Outcome = "TimedOut"
	// OutcomeInterrupted means that the attempt was stopped, or its pod deleted or evicted.
	OutcomeInterrupted Outcome = "Interrupted"
	// OutcomeLost means that the pod vanished, and how it ended is unknown.
	OutcomeLost Outcome = "Lost"
)

// The reasons of an attempt whose verify command passed.
const (
	// ReasonVerified means that its cleanup succeeded too.
	ReasonVerified = "Verified"
	// ReasonAlreadyClean means that its cleanup failed.
	ReasonAlreadyClean = "AlreadyClean"
)

// ReasonAPIServerGone is that of an attempt inside a cluster which had an API server, and has none now.
const ReasonAPIServerGone = "APIServerGone"

// Result is how an attempt ended.
type Result struct {
	// FinishedAt is when the result was saved.
	FinishedAt metav1.MicroTime `json:"finishedAt"`
	// Outcome is Succeeded, Incomplete, Failed, CreationTimedOut, TimedOut, Interrupted or Lost.
	Outcome Outcome `json:"outcome"`
	// Reason is the cause, for programs.
	Reason string `json:"reason,omitempty"`
	// Message is the cause, for people. It never holds logs.
	Message string `json:"message,omitempty"`
	// Permanent means that trying the same again cannot help.
	Permanent bool `json:"permanent,omitempty"`
	// Recheck means that the work is looked at once more before the cluster is released.
	Recheck bool `json:"recheck,omitempty"`
	// RetryAfter is the delay that the step has asked for.
	RetryAfter *metav1.Duration `json:"retryAfter,omitempty"`
	// Inputs is a digest of the versions of the inputs that the attempt found.
	Inputs string `json:"inputs,omitempty"`
	// Outputs are what dependent steps can read.
	Outputs map[string]string `json:"outputs,omitempty"`
	// Container is the one that decided the outcome.
	Container string `json:"container,omitempty"`
	// ExitCode is that container's, if it ended.
	ExitCode *int32 `json:"exitCode,omitempty"`
	// Images are those that the attempt's containers ran.
	// +listType=atomic
	Images []Image `json:"images,omitempty"`
	// Details are kept for the latest attempts only.
	Details *Details `json:"details,omitempty"`
	// Logs says where the attempt's logs are.
	Logs *Logs `json:"logs,omitempty"`
}

// Image is what a container ran.
type Image struct {
	// Name is as the node reports it.
	Name string `json:"name"`
	// ID holds the digest.
	ID string `json:"id,omitempty"`
}

// Details explain a result. The values of the pod's Secrets are masked in them.
type Details struct {
	// TerminationMessage is what the deciding container wrote to /dev/termination-log, or the
	// message in it if that is a report in JSON.
	TerminationMessage string `json:"terminationMessage,omitempty"`
	// Leftovers are what the attempt reported as still there.
	// +listType=atomic
	Leftovers []Thing `json:"leftovers,omitempty"`
	// Resolved are what the attempt reported as gone.
	// +listType=atomic
	Resolved []Thing `json:"resolved,omitempty"`
	// Events are the latest warnings about the pod.
	// +listType=atomic
	Events []string `json:"events,omitempty"`
	// LastLines end the log of the container that failed.
	// +listType=atomic
	LastLines []string `json:"lastLines,omitempty"`
}

// Logs refers to a log archive.
type Logs struct {
	// Namespace is that of the archive's Secret.
	Namespace string `json:"namespace,omitempty"`
	// Secret holds the archive. It is empty if the archive could not be written.
	Secret string `json:"secret,omitempty"`
	// Bytes is the archive's stored size.
	Bytes int64 `json:"bytes,omitempty"`
	// Problem says what could not be fetched, masked or stored.
	Problem string `json:"problem,omitempty"`
}

// Cleaning is a wait until no pod is left.
type Cleaning struct {
	// StartedAt is what the cleaning deadline counts from.
	StartedAt metav1.MicroTime `json:"startedAt"`
	// FinishedAt is when an uncached read showed no pod.
	FinishedAt *metav1.MicroTime `json:"finishedAt,omitempty"`
	// Progress says what is being waited for.
	Progress string `json:"progress,omitempty"`
	// TimedOut means that pods were left at the deadline. The wait goes on.
	TimedOut bool `json:"timedOut,omitempty"`
	// Problem says what could not be removed besides the pods: their access to the dying cluster, or a copy of an input.
	Problem string `json:"problem,omitempty"`
	// Logs are those of the pods that were in the way.
	Logs *Logs `json:"logs,omitempty"`
}
