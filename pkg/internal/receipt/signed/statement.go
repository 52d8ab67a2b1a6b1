// Package signed is a receipt that others can trust: an in-toto statement in a DSSE envelope. It holds no client.
package signed

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

const (
	statementType = "https://in-toto.io/Statement/v1"
	// predicateType ends in the format's version. Within a version, fields may only be added.
	predicateType = "https://" + v1alpha1.GroupName + "/receipt/v1"
)

// findingsLimit leaves room in one object for both envelopes, in base64.
var findingsLimit = statuslist.Limit{Count: 2000, Bytes: 120 << 10}

// Statement is what is signed.
type Statement struct {
	Type          string    `json:"_type"`
	Subject       []Subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     Receipt   `json:"predicate"`
}

// Subject is the cluster. Its digest is that of its UID.
type Subject struct {
	Name   string `json:"name"`
	Digest Digest `json:"digest"`
}

// Digest is in hexadecimal.
type Digest struct {
	SHA256 string `json:"sha256"`
}

// Receipt says how a teardown has ended. It has no logs.
type Receipt struct {
	Teardown    string    `json:"teardown"`
	TeardownUID types.UID `json:"teardownUID"`
	// Revision grows with each rerun and each resolve. The highest one is the last word.
	Revision int         `json:"revision"`
	SignedAt metav1.Time `json:"signedAt"`
	// ForOwner means that this copy leaves out what the cluster's owner may not see.
	ForOwner        bool               `json:"forOwner,omitempty"`
	Seed            string             `json:"seed,omitempty"`
	Cluster         v1alpha1.Cluster   `json:"cluster"`
	Policies        []Policy           `json:"policies"`
	StartedAt       *metav1.Time       `json:"startedAt,omitempty"`
	Verdict         v1alpha1.Verdict   `json:"verdict"`
	EarlierVerdicts []v1alpha1.Verdict `json:"earlierVerdicts,omitempty"`
	Steps           []Step             `json:"steps"`
	Findings        []Finding          `json:"findings"`
	// Omitted counts the findings for which there is no room, or which the owner may not see.
	Omitted   Omitted    `json:"omitted,omitzero"`
	Overrides []Override `json:"overrides,omitempty"`
}

// Policy is the version of a policy that has run. One that was invalid has no digest.
type Policy struct {
	Name   string        `json:"name"`
	Mode   v1alpha1.Mode `json:"mode,omitempty"`
	Digest Digest        `json:"digest,omitzero"`
}

// Step says what a step has checked, or why it has not.
type Step struct {
	Policy  string             `json:"policy"`
	Name    string             `json:"name"`
	Kind    string             `json:"kind,omitempty"`
	Phase   v1alpha1.StepPhase `json:"phase"`
	Reason  string             `json:"reason,omitempty"`
	Message string             `json:"message,omitempty"`
	// Looked is set if a cloud has answered.
	Looked *Place `json:"looked,omitempty"`
}

// ID has the form POLICY/STEP.
func (s Step) ID() string { return plan.StepID{Policy: s.Policy, Name: s.Name}.String() }

// Place is a region of an account, with the kinds that were listed whole.
type Place struct {
	Account string   `json:"account"`
	Region  string   `json:"region,omitempty"`
	Kinds   []string `json:"kinds"`
}

// State is what became of a resource.
type State string

// The states, in the order in which findings are kept if not all fit.
const (
	Left      State = "Left"
	Destroyed State = "Destroyed"
	Kept      State = "Kept"
	Deleted   State = "Deleted"
)

var states = []State{Left, Destroyed, Kept, Deleted}

// Finding is a resource of the cluster. Step is empty if no step has found it.
type Finding struct {
	v1alpha1.Thing

	State State  `json:"state"`
	Step  string `json:"step,omitempty"`
}

// Omitted has the findings that are Left apart from all others.
type Omitted struct {
	Left  int `json:"left,omitempty"`
	Other int `json:"other,omitempty"`
}

func (o *Omitted) add(finding Finding) {
	if finding.State == Left {
		o.Left++
	} else {
		o.Other++
	}
}

// Override is one that has taken effect.
type Override struct {
	Action   v1alpha1.Action `json:"action"`
	Step     string          `json:"step,omitempty"`
	Leftover *v1alpha1.Thing `json:"leftover,omitempty"`
	By       string          `json:"by,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	At       metav1.Time     `json:"at"`
}

// Facts are what a statement is made from.
type Facts struct {
	// Teardown has ended.
	Teardown *v1alpha1.Teardown
	// Policies holds the teardown's snapshots, by their names.
	Policies map[string]plan.Policy
	Seed     string
	Now      time.Time
}

// RevisionOf counts the overrides that have taken effect since the teardown first ended, from 1.
func RevisionOf(teardown *v1alpha1.Teardown) int {
	return 1 + len(slices.DeleteFunc(plan.AcceptedOverrides(teardown), func(override plan.AcceptedOverride) bool {
		return override.Action != v1alpha1.ActionRerun && override.Action != v1alpha1.ActionResolve
	}))
}

// Statement gives the whole statement, for operators and auditors.
func (f Facts) Statement() Statement {
	teardown, status, cluster := f.Teardown, f.Teardown.Status, f.Teardown.Spec.Cluster.WithoutReferences()
	r := Receipt{
		Teardown:        teardown.Name,
		TeardownUID:     teardown.UID,
		Revision:        RevisionOf(teardown),
		SignedAt:        cloudresource.Seconds(f.Now),
		Seed:            f.Seed,
		Cluster:         cluster,
		StartedAt:       status.StartedAt,
		EarlierVerdicts: status.EarlierVerdicts,
		Verdict:         v1alpha1.Verdict{Phase: status.Phase, Message: status.Message, FinishedAt: *status.FinishedAt},
		Policies:        []Policy{},
		Steps:           []Step{},
	}
	for _, fixed := range status.Policies {
		policy := Policy{Name: fixed.Name}
		if snapshot, found := f.Policies[fixed.Name]; found {
			policy.Mode, policy.Digest = snapshot.Mode(), digestOf(snapshot.Snapshot)
		}
		r.Policies = append(r.Policies, policy)
	}
	for _, step := range status.Steps {
		r.Steps = append(r.Steps, stepOf(step))
		if step.Record != nil && step.Record.Cloud != nil {
			r.Omitted.Other += int(step.Record.Cloud.Omitted)
		}
	}
	findings, dropped := statuslist.Fit(findingsOf(teardown), findingsLimit,
		func(finding Finding) int { return slices.Index(states, finding.State) }, statuslist.EncodedSize)
	r.Findings = append([]Finding{}, findings...)
	for _, finding := range dropped {
		r.Omitted.add(finding)
	}
	for _, accepted := range plan.AcceptedOverrides(teardown) {
		r.Overrides = append(r.Overrides, Override{
			Action: accepted.Action, Step: accepted.Step, Leftover: accepted.Leftover, By: accepted.By,
			Reason: accepted.Reason, At: cloudresource.Seconds(accepted.At),
		})
	}
	subject := Subject{Name: path.Join(cluster.Namespace, cluster.Name), Digest: digestOf([]byte(cluster.UID))}
	return Statement{Type: statementType, Subject: []Subject{subject}, PredicateType: predicateType, Predicate: r}
}

func digestOf(content []byte) Digest {
	sum := sha256.Sum256(content)
	return Digest{SHA256: hex.EncodeToString(sum[:])}
}

func stepOf(status v1alpha1.StepStatus) Step {
	step := Step{
		Policy: status.Policy, Name: status.Name, Kind: status.Kind, Phase: status.Phase, Reason: status.Reason,
		Message: status.Message,
	}
	if attempt := engine.LastEnded(status); attempt != nil && step.Reason == "" && step.Phase != v1alpha1.StepSkipped {
		step.Reason = attempt.Result.Reason
	}
	if cloud := ptr.Deref(status.Record, v1alpha1.Record{}).Cloud; cloud != nil {
		step.Looked = &Place{Account: cloud.Account, Region: cloud.Region, Kinds: append([]string{}, cloud.Kinds...)}
	}
	return step
}

func findingsOf(teardown *v1alpha1.Teardown) (findings []Finding) {
	add := func(state State, step string, all ...v1alpha1.Thing) {
		for _, resource := range all {
			findings = append(findings, Finding{Thing: resource, State: state, Step: step})
		}
	}
	for _, leftover := range engine.OpenLeftovers(teardown) {
		add(Left, leftover.Step, leftover.Thing)
	}
	add(Destroyed, "", cloudresource.Destroyed(teardown.Spec.Cluster, teardown.Status)...)
	for _, step := range teardown.Status.Steps {
		record := ptr.Deref(step.Record, v1alpha1.Record{})
		add(Kept, plan.IDOf(step).String(), receipt.Kept(record)...)
		add(Deleted, plan.IDOf(step).String(), receipt.Deleted(record)...)
	}
	return findings
}
