package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Action is what an override does. All but Retry need the verb of their name, in lower case, on
// teardowns.
//
// +kubebuilder:validation:Enum=Retry;Skip;Release;Start;Approve;Rerun;Resolve
type Action string

const (
	// ActionRetry ends the backoff of every step or of one. If it names a running step, that attempt is
	// stopped first.
	ActionRetry Action = "Retry"
	// ActionSkip stops a step and lets its dependents start. The teardown ends Incomplete.
	ActionSkip Action = "Skip"
	// ActionRelease stops every step and lets the cluster go. The teardown ends Abandoned.
	ActionRelease Action = "Release"
	// ActionStart starts a teardown that has a doubt.
	ActionStart Action = "Start"
	// ActionApprove approves one step that is waiting for approval. A teardown's first one may name no step, and then
	// approves all that are waiting.
	ActionApprove Action = "Approve"
	// ActionRerun tries the unfinished steps of a finished teardown once more, or one of them.
	ActionRerun Action = "Rerun"
	// ActionResolve records that one leftover of a finished teardown, or every one, was removed by hand.
	ActionResolve Action = "Resolve"
)

// Override is an operator's decision.
//
// +kubebuilder:validation:XValidation:rule="self.action == 'Retry' || has(self.rerun) || has(self.reason) && self.reason.trim().size() > 0",message="a reason is required"
// +kubebuilder:validation:XValidation:rule="self.action in ['Retry', 'Approve'] || has(self.rerun) || has(self.step) == (self.action == 'Skip')",message="Skip needs a step; Release and Start take none, and nor does Resolve"
// +kubebuilder:validation:XValidation:rule="has(self.rerun) == (self.action == 'Rerun')",message="Rerun needs the field rerun, which may be {}; no other action takes it"
// +kubebuilder:validation:XValidation:rule="!has(self.leftover) || self.action == 'Resolve'",message="only Resolve takes a leftover"
type Override struct {
	// Action is Retry, Skip, Release, Start, Approve, Rerun or Resolve.
	Action Action `json:"action"`
	// Step has the form POLICY/STEP.
	// +kubebuilder:validation:Pattern=`^[a-z0-9.-]+/[a-z0-9-]+$`
	// +kubebuilder:validation:MaxLength=127
	Step string `json:"step,omitempty"`
	// Reason says why, for whoever reads the receipt.
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason,omitempty"`
	// By is the user who adds the override, as "kubectl auth whoami" shows it. The API server checks it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317
	By string `json:"by"`
	// KeepRunning keeps a Retry that names a step from stopping that step's attempt.
	KeepRunning bool `json:"keepRunning,omitempty"`
	// Rerun has the settings of a Rerun.
	Rerun *Rerun `json:"rerun,omitempty"`
	// Leftover is the one that a Resolve is about. Without it, all are resolved.
	Leftover *Thing `json:"leftover,omitempty"`
}

// Rerun has the settings of a rerun.
type Rerun struct {
	// Inputs name Secrets or ConfigMaps in the work namespace, by the names of the inputs that they stand in for.
	// +kubebuilder:validation:MaxProperties=32
	Inputs map[string]string `json:"inputs,omitempty"`
}

// OverrideStatus is the controller's answer to an override.
type OverrideStatus struct {
	// SeenAt is when the override took effect or was refused.
	SeenAt metav1.MicroTime `json:"seenAt"`
	// Refusal says why the override has no effect.
	Refusal string `json:"refusal,omitempty"`
}
