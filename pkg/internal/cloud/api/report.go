package api

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// State is what became of a resource.
type State string

const (
	// Left means that it still exists and is not known to be meant to.
	Left State = "Left"
	// Deleted means that the cloud has accepted its deletion, and no longer lists it.
	Deleted State = "Deleted"
	// Kept means that it is meant to stay.
	Kept State = "Kept"
)

// Life is what a cloud shows of a cluster. It can show that a cluster is alive, and never that it is dead.
type Life string

const (
	// Alive means that the cluster has a control plane, a machine or its platform's infrastructure.
	Alive Life = "Alive"
	// Unsure means that only a network has the cluster's ID, or that the signs could not be read.
	Unsure Life = "Unsure"
	// NoSign means that nothing shows the cluster to be alive.
	NoSign Life = "NoSign"
)

// Report is what the cloud has said.
type Report struct {
	Version int `json:"version"`
	// Location is the first of Looked.
	Location

	Looked   []Place   `json:"looked,omitempty"`
	Clusters []Cluster `json:"clusters,omitempty"`

	Resources []Finding `json:"resources"`
	// Platform has the cluster's ID and no maker's mark. The cluster's platform is expected to delete it.
	Platform []Finding `json:"platform,omitempty"`
	// Unattributed was made for some cluster, and nothing says for which.
	Unattributed []Finding `json:"unattributed,omitempty"`

	// UnmatchedLiving are the names among the living that fit no cluster here.
	UnmatchedLiving []string `json:"unmatchedLiving,omitempty"`
	// Prices says where the costs are from.
	Prices string `json:"prices,omitempty"`

	// Gone are the inventory's entries that no longer exist.
	Gone []Entry `json:"gone,omitempty"`
	// NotFound are those that are missing from a place where the cluster was never seen, which proves nothing.
	NotFound []Entry `json:"notFound,omitempty"`

	// Error says why the work did not end, or what was not checked.
	Error string `json:"error,omitempty"`
	// Reason is the error's cause, for programs.
	Reason string `json:"reason,omitempty"`
	// Partial means that the error is only about kinds that were not checked. The work on the others has ended.
	Partial bool `json:"partial,omitempty"`
}

// With gives the report as it is printed after an error, or after none.
func (r Report) With(err error) Report {
	r.Version, r.Resources = Version, append([]Finding{}, r.Resources...)
	if err != nil {
		r.Error, r.Reason = err.Error(), ReasonOf(err)
	}
	return r
}

// IsFinished reports whether all that could be asked has been.
func (r Report) IsFinished() bool { return r.Error == "" || r.Partial }

// Place is one account and region that was asked.
type Place struct {
	Location

	// Kinds have been listed whole.
	Kinds      []Kind       `json:"kinds"`
	NotChecked []NotChecked `json:"notChecked,omitempty"`
	// Searched says in which other services the cluster's ID was looked for, and NotSearched where that has failed.
	Searched    []string `json:"searched,omitempty"`
	NotSearched []string `json:"notSearched,omitempty"`
	// MarkedZones are the IDs of the DNS zones that have marks of external-dns.
	MarkedZones []string `json:"markedZones,omitempty"`
	// Error sums up NotChecked, or says why the place could not be asked at all.
	Error string `json:"error,omitempty"`
}

// NotChecked is a kind about which a report can say nothing.
type NotChecked struct {
	Kind  Kind   `json:"kind"`
	Cause string `json:"cause"`
	// Permission is the one that is missing, if that is the cause.
	Permission string `json:"permission,omitempty"`
	// Lasting means that asking again will not help.
	Lasting bool `json:"lasting,omitempty"`
}

// Cluster is what the cloud shows of one of the request's clusters.
type Cluster struct {
	ID   string `json:"id"`
	Life Life   `json:"life"`
	Why  string `json:"why,omitempty"`
	// NoTrace means that nothing has the ID. Similar are then the IDs that it may be a misspelling of.
	NoTrace bool     `json:"noTrace,omitempty"`
	Similar []string `json:"similar,omitempty"`
	// Withheld says why nothing of the cluster is deleted or planned.
	Withheld string `json:"withheld,omitempty"`
	// Newest is when its newest resource was made, if the cloud says.
	Newest time.Time `json:"newest,omitzero"`
	Cost
}

// Cost sums up resources that are left.
type Cost struct {
	Left int `json:"left"`
	// MonthlyCost is in US dollars. It leaves out the Unpriced resources, and is not set if no resource has a price.
	MonthlyCost *float64 `json:"monthlyCost,omitempty"`
	Unpriced    int      `json:"unpriced,omitempty"`
}

// Add counts a resource in, if it is left.
func (c *Cost) Add(finding Finding) {
	if finding.State != Left {
		return
	}
	if c.Left++; finding.MonthlyCost == nil {
		c.Unpriced++
		return
	}
	c.MonthlyCost = new(Cents(*cmp.Or(c.MonthlyCost, new(0.0)) + *finding.MonthlyCost))
}

// Cents rounds dollars.
func Cents(dollars float64) float64 { return math.Round(dollars*100) / 100 }

// Finding is one resource in a plan or a report.
type Finding struct {
	Kind   Kind   `json:"kind"`
	ID     string `json:"id"`
	State  State  `json:"state"`
	Reason string `json:"reason,omitempty"`
	// Deletable means that it is Left although the rules allow its deletion.
	Deletable bool `json:"deletable,omitempty"`
	// Deleting means that the cloud has accepted its deletion, and was not seen to finish.
	Deleting  bool     `json:"deleting,omitempty"`
	Name      string   `json:"name,omitempty"`
	Addresses []string `json:"addresses,omitempty"`
	// ClusterID is the one that the resource has. It is left out if the request has only that one.
	ClusterID string `json:"clusterID,omitempty"`
	Account   string `json:"account,omitempty"`
	Region    string `json:"region,omitempty"`
	// Created is not set if the cloud does not say.
	Created time.Time `json:"created,omitzero"`
	// Type is what its price depends on, and Size is in GiB.
	Type string `json:"type,omitempty"`
	Size int64  `json:"size,omitempty"`
	// MonthlyCost is an estimate in US dollars. It is not set if the price is unknown.
	MonthlyCost *float64 `json:"monthlyCost,omitempty"`
}

// Location is where the resource is.
func (f Finding) Location() Location { return Location{Account: f.Account, Region: f.Region} }

// ClusterIDs gives more than one for a resource that is shared.
func (f Finding) ClusterIDs() []string {
	return strings.FieldsFunc(f.ClusterID, func(r rune) bool { return r == ',' })
}

// NotReached is the reason of a resource that was still waiting for its turn when a run ended.
const NotReached = "the run ended before its deletion was asked for"

// Entry names one of an inventory's resources as the inventory does.
type Entry struct {
	Kind Kind   `json:"kind"`
	ID   string `json:"id"`
}

// Failure is an error with a reason of its own.
type Failure struct{ Reason, Message string }

func (f Failure) Error() string { return f.Message }

// ReasonOf gives any error a reason.
func ReasonOf(err error) string {
	failure, _ := errors.AsType[Failure](err)
	return cmp.Or(failure.Reason, reason.CloudRequestFailed)
}

// In gives the resources in a state.
func (r Report) In(state State) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Resources), func(finding Finding) bool { return finding.State != state })
}

// Deletable gives what is left although the rules allow its deletion.
func (r Report) Deletable() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Resources), func(finding Finding) bool { return !finding.Deletable })
}

// NotChecked gives that of all places.
func (r Report) NotChecked() (all []NotChecked) {
	for _, place := range r.Looked {
		all = append(all, place.NotChecked...)
	}
	return all
}

// ShowsCluster reports whether the cluster has been where the report has looked. A DNS zone is in no region, and backup
// tools copy snapshots with their tags to other regions and accounts.
func (r Report) ShowsCluster() bool {
	return slices.ContainsFunc(
		r.Clusters,
		func(cluster Cluster) bool { return cluster.Life != NoSign && !cluster.NoTrace },
	) ||
		slices.ContainsFunc(slices.Concat(r.Resources, r.Platform), func(finding Finding) bool {
			return finding.Kind != DNSRecord && (finding.Kind != Snapshot || finding.Deletable || finding.State == Deleted)
		})
}

// SortFindings gives them the order of a report.
func SortFindings(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.ClusterID, b.ClusterID),
			cmp.Compare(a.Account, b.Account),
			cmp.Compare(a.Region, b.Region),
			CompareKinds(a.Kind, b.Kind),
			cmp.Compare(a.ID, b.ID),
		)
	})
	return findings
}

// HasFailedPlace reports whether a place, or a kind in it, could not be asked.
func (r Report) HasFailedPlace() bool {
	return slices.ContainsFunc(r.Looked, func(place Place) bool { return place.Error != "" })
}
