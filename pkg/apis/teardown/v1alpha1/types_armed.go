package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// ConditionReady says of an armed Teardown whether anything is known that would block it today.
const ConditionReady = "Ready"

// AnnotationRehearse on an armed Teardown asks for a rehearsal. Its value is plan or preflight, a dash,
// and any text that makes it new. Setting it needs the verb rehearse on teardowns.
const AnnotationRehearse = GroupName + "/rehearse"

// The beginnings of the value of AnnotationRehearse.
const (
	// RehearsePlan lists what the built-in steps and the cloud steps would do.
	RehearsePlan = "plan-"
	// RehearsePreflight also runs each preflight command.
	RehearsePreflight = "preflight-"
)

// PlannedStep is a step that would run if the cluster were deleted now.
type PlannedStep struct {
	// Policy is the name of the step's policy.
	Policy string `json:"policy"`
	// Name is the step's.
	Name string `json:"name"`
	// Kind is spelled as the step's field is, such as pod.
	Kind string `json:"kind"`
	// Stage is empty for the first one.
	Stage Stage `json:"stage,omitempty"`
	// DependsOn names steps of the same policy.
	// +listType=atomic
	DependsOn []string `json:"dependsOn,omitempty"`
	// After names policies, all of whose steps end first.
	// +listType=atomic
	After []string `json:"after,omitempty"`
	// When is the step's condition.
	When string `json:"when,omitempty"`
	// HoldsAll means that the step is an approval without dependencies. Every other step of its stage waits for it.
	HoldsAll bool `json:"holdsAll,omitempty"`
}

// Rehearsal is the answer to AnnotationRehearse.
type Rehearsal struct {
	// Request is the annotation's value.
	Request string `json:"request"`
	// FinishedAt is when every step had been rehearsed.
	FinishedAt *metav1.Time `json:"finishedAt,omitempty"`
	// Steps are those of the plan.
	// +listType=atomic
	Steps []RehearsedStep `json:"steps,omitempty"`
}

// RehearsedStep is how one step's rehearsal stands.
type RehearsedStep struct {
	PlannedStep `json:",inline"`

	// Outcome is an attempt's. It is empty while the step is rehearsed, and if there is nothing to try.
	Outcome Outcome `json:"outcome,omitempty"`
	// Message says what the step would do, or how its preflight went.
	Message string `json:"message,omitempty"`
	// Logs hold each object that a built-in step would delete, or the preflight's log.
	Logs *Logs `json:"logs,omitempty"`
}

// Inventory is what the cluster has had in the cloud.
type Inventory struct {
	// Revision grows with each change.
	Revision int64 `json:"revision"`
	// TakenAt is when the cluster was first listed, or last seen to change. During the deletion, each list sets it.
	TakenAt *metav1.Time `json:"takenAt,omitempty"`
	// WatchedSince is when the cluster was first listed during its deletion.
	WatchedSince *metav1.Time `json:"watchedSince,omitempty"`
	// WatchedUntil is when a watch of the cluster last broke off.
	WatchedUntil *metav1.Time `json:"watchedUntil,omitempty"`
	// KubeSystemUID identifies the cluster that was listed.
	KubeSystemUID types.UID `json:"kubeSystemUID,omitempty"`
	// Problem says why the inventory is not current.
	Problem string `json:"problem,omitempty"`
	// FailingSince is when that problem began.
	FailingSince *metav1.Time `json:"failingSince,omitempty"`
	// Gap says why it may have missed something. That counts as a leftover.
	Gap string `json:"gap,omitempty"`
	// OmitsKept means that it has had no room for something that is meant to stay.
	OmitsKept bool `json:"omitsKept,omitempty"`
	// DNSNames are those of a Shoot's DNSEntry objects. Their records have no mark in the zone.
	// +listType=atomic
	DNSNames []string `json:"dnsNames,omitempty"`
	// OmitsDNSNames means that it has had no room for all of those.
	OmitsDNSNames bool `json:"omitsDNSNames,omitempty"`
	// Assets are the load balancers, volumes and snapshots.
	// +listType=atomic
	Assets []Asset `json:"assets,omitempty"`
}
