package cloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// ReportVersion is that of a Report's JSON.
const ReportVersion = 1

// State is what became of a resource.
type State string

const (
	// Left means that it still exists and is not known to be meant to.
	Left State = "Left"
	// Deleted means that it was listed, and that later listings lack it.
	Deleted State = "Deleted"
	// Kept means that it is meant to stay.
	Kept State = "Kept"
)

// Report is what the cloud has said.
type Report struct {
	Version int `json:"version"`
	Location

	Resources []Finding `json:"resources"`
	// Gone are the inventory's entries that no longer exist in the cloud.
	Gone []Entry `json:"gone,omitempty"`
	// Error says why the work did not end. Resources may then lack some.
	Error string `json:"error,omitempty"`
	// Reason is the error's cause, for programs.
	Reason string `json:"reason,omitempty"`
}

// Finding is one resource in a report.
type Finding struct {
	Kind   Kind   `json:"kind"`
	ID     string `json:"id"`
	State  State  `json:"state"`
	Reason string `json:"reason,omitempty"`
	// Deletable means that it is Left although the rules allow its deletion.
	Deletable bool `json:"deletable,omitempty"`
	// Deleting means that the cloud has accepted its deletion, and still lists it.
	Deleting  bool     `json:"deleting,omitempty"`
	Name      string   `json:"name,omitempty"`
	Addresses []string `json:"addresses,omitempty"`
	// ClusterID is set in a report of orphans.
	ClusterID string `json:"clusterID,omitempty"`
}

// Entry names one of an inventory's things as the inventory does.
type Entry struct {
	Kind Kind   `json:"kind"`
	ID   string `json:"id"`
}

// Failure is an error with a reason of its own.
type Failure struct{ Reason, Message string }

func (f Failure) Error() string { return f.Message }

// Count gives the number of resources in a state.
func (r Report) Count(state State) (count int) {
	for _, finding := range r.Resources {
		if finding.State == state {
			count++
		}
	}
	return count
}

// Deletable gives what is left although the rules allow its deletion.
func (r Report) Deletable() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Resources), func(finding Finding) bool { return !finding.Deletable })
}

// Summary is for a report without an error.
func (r Report) Summary() string {
	left := "nothing is left"
	if count := r.Count(Left); count > 0 {
		left = fmt.Sprintf("%d left", count)
	}
	return fmt.Sprintf("asked %s: %d deleted, %d kept, %s", r.Location, r.Count(Deleted), r.Count(Kept), left)
}

func (v verdict) finding() Finding {
	return Finding{
		Kind: v.Kind, ID: v.ID, Name: v.Name, Addresses: v.Addresses,
		State: cmp.Or(v.spared, Left), Reason: v.reason, Deletable: v.spared == "",
	}
}

func sortFindings(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.ClusterID, b.ClusterID), compareKinds(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
	})
	return findings
}

func compareKinds(a, b Kind) int { return cmp.Compare(slices.Index(Kinds, a), slices.Index(Kinds, b)) }

// Table is for people. It is empty if there are no findings.
func Table(findings []Finding) string {
	const maxCell = 400
	if len(findings) == 0 {
		return ""
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	writeRow := func(cells ...string) {
		if findings[0].ClusterID == "" {
			cells = cells[1:]
		}
		for i, cell := range cells {
			cells[i] = cmp.Or(text.Line(cell, maxCell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	writeRow("CLUSTER", "KIND", "ID", "NAME", "STATE", "REASON")
	for _, f := range findings {
		writeRow(f.ClusterID, string(f.Kind), f.ID, f.Name, string(f.State), f.Reason)
	}
	_ = table.Flush() // a Builder cannot fail
	return out.String()
}
