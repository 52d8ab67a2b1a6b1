// Package provider is the contract between teardown-cloud and the clouds. Each cloud has a folder below it. A provider
// lists and deletes. It reports facts, and never decides.
package provider

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
)

// Provider is one account in one region. It is safe for concurrent use, waits out throttling and brief server
// errors itself, and names the call in each error. Package providertest holds each provider to this.
type Provider interface {
	// Location is what the cloud has said at the login.
	Location() api.Location
	// Kinds are those that List can give.
	Kinds() []api.Kind
	// List gives what has one of the query's IDs or handles. It may give any other resource too.
	List(ctx context.Context, query Query) Listing
	// Search looks for the query's IDs where List does not, and for disks that have no cluster's ID.
	Search(ctx context.Context, query Query) Search
	// Delete asks for the deletion of a resource from the latest listing, and does not wait. It never detaches or
	// forces. It gives nil for a resource that is gone, and an InUseError for one that cannot go yet.
	Delete(ctx context.Context, resource Resource) error
}

// NetworkLister is a Provider that can say what holds a network.
type NetworkLister interface {
	// ListNetwork gives all that keeps the network from being deleted, of any owner or none. It reports false if the
	// region has no such network.
	ListNetwork(ctx context.Context, id string) (listing Listing, found bool)
}

// Query says what to list.
type Query struct {
	Kinds []api.Kind
	// Named are the kinds that the request asks for by name. A listing cannot do without one of them.
	Named []api.Kind
	// ClusterIDs is empty when every cluster's resources are wanted, and what a maker has made for no known cluster.
	ClusterIDs []string
	// KubeSystemUID is that of the one cluster in ClusterIDs, if it is known.
	KubeSystemUID string
	Handles       []Handle
	DNS           api.DNS
	// Probe asks to try each permission that a listing may need, also those that this one does not.
	Probe bool
}

// Wants reports whether a kind is asked for.
func (q Query) Wants(kind api.Kind) bool { return slices.Contains(q.Kinds, kind) }

// Concerns reports whether a resource has one of the query's IDs.
func (q Query) Concerns(resource Resource) bool {
	return len(q.ClusterIDs) == 0 ||
		slices.ContainsFunc(resource.ClusterIDs(), func(id string) bool { return slices.Contains(q.ClusterIDs, id) })
}

// Handle is how a Kubernetes object names a resource: a load balancer's address, or a volume's or snapshot's handle.
type Handle struct {
	Kind api.Kind
	ID   string
	// Controller is a CSI driver, or the finalizer of a load balancer's controller. It is empty for the cloud
	// controller manager's load balancers, and where it is unknown.
	Controller string
}

// Listing is one look at an account in a region.
type Listing struct {
	api.Location

	// Resources has none of a kind if any page of a listing has failed that the kind depends on.
	Resources []Resource
	Failures  []Failure
	// Skipped are the kinds that could not be listed, and that the listing can do without. NotAsked says why.
	Skipped []api.Kind
	// Absent are the query's handles that could only be this provider's, and that it does not have.
	Absent []Handle
	// Zones are the DNS zones that have been read.
	Zones []Zone

	// Signs are read whatever kinds are asked for. SignsError says why some may be missing.
	Signs      []Sign
	SignsError error
	// NotAsked names what the listing has done without, such as a call that was denied.
	NotAsked []string
}

// AddSigns gives each of the clusters a sign.
func (l *Listing) AddSigns(life api.Life, why string, clusterIDs ...string) {
	for _, id := range clusterIDs {
		l.Signs = append(l.Signs, Sign{ClusterID: id, Life: life, Why: why})
	}
}

// FindAbsent fills Absent in. nameOf gives the ID or the address under which the provider would list a handle's
// resource, or nothing if the handle may be another cloud's.
func (l *Listing) FindAbsent(query Query, nameOf func(Handle) string) {
	listed := map[Handle]bool{}
	for _, resource := range l.Resources {
		for _, name := range append([]string{resource.ID}, resource.Addresses...) {
			listed[Handle{Kind: resource.Kind, ID: strings.TrimPrefix(strings.ToLower(name), "dualstack.")}] = true
		}
	}
	for _, handle := range query.Handles {
		name := nameOf(handle)
		if name != "" && query.Wants(handle.Kind) && !l.Failed(handle.Kind) && !listed[Handle{Kind: handle.Kind, ID: name}] {
			l.Absent = append(l.Absent, handle)
		}
	}
}

// Add takes the resources of a kind, or the error with which its listing has failed.
func (l *Listing) Add(kind api.Kind, resources []Resource, err error) {
	if err != nil {
		l.Failures = append(l.Failures, Failure{Kind: kind, Err: err})
	} else {
		l.Resources = append(l.Resources, resources...)
	}
}

// Lister gives all resources of one kind.
type Lister func() ([]Resource, error)

// AddEach lists the query's kinds side by side. One that fails does not stop the others.
func (l *Listing) AddEach(query Query, listers map[api.Kind]Lister) {
	resources, errs := make([][]Resource, len(query.Kinds)), make([]error, len(query.Kinds))
	var listed sync.WaitGroup
	for i, kind := range query.Kinds {
		if lister := listers[kind]; lister != nil {
			listed.Go(func() { resources[i], errs[i] = lister() })
		}
	}
	listed.Wait()
	for i, kind := range query.Kinds {
		l.Add(kind, resources[i], errs[i])
	}
}

// SkipOptional takes out the failures of kinds whose API many clouds or users lack, unless the query names the kind.
// It gives those that it has taken out.
func (l *Listing) SkipOptional(query Query, isOptional func(Failure) bool) (skipped []Failure) {
	l.Failures = slices.DeleteFunc(l.Failures, func(failure Failure) bool {
		if slices.Contains(query.Named, failure.Kind) || !isOptional(failure) {
			return false
		}
		skipped, l.Skipped = append(skipped, failure), append(l.Skipped, failure.Kind)
		l.NotAsked = append(l.NotAsked, string(failure.Kind)+": "+failure.Err.Error())
		return true
	})
	return skipped
}

// Failed reports whether the listing can say nothing about a kind.
func (l *Listing) Failed(kind api.Kind) bool {
	return slices.Contains(l.Skipped, kind) ||
		slices.ContainsFunc(l.Failures, func(failure Failure) bool { return failure.Kind == kind })
}

// Failure says why a kind is not checked.
type Failure struct {
	Kind api.Kind
	Err  error
}

// Sign shows that a cluster is alive, or may be.
type Sign struct {
	ClusterID string
	Life      api.Life
	Why       string
}

// Zone is a DNS zone.
type Zone struct {
	ID, Name string
	// Marked means that it has a TXT record of external-dns, of any owner. Encrypted means that it has one that
	// cannot be read.
	Marked, Encrypted bool
}

// Search is an extra. It may lag, so it can raise a suspicion and never proves that something is gone.
type Search struct {
	// Resources are never deleted. One that a listing has too is ignored.
	Resources []Resource
	// ClusterIDs are others that it has come across.
	ClusterIDs []string
	// Searched names the services that it has covered, and NotSearched says what it has not.
	Searched, NotSearched []string
	// DisksError says why Resources may lack disks that List does not give. Disks are then not checked.
	DisksError error
}

// Add takes what the search of some services has found, or the error with which it has failed.
func (s *Search) Add(services string, resources []Resource, err error) {
	if err != nil {
		s.NotSearched = append(s.NotSearched, services+": "+err.Error())
	} else {
		s.Searched, s.Resources = append(s.Searched, services), append(s.Resources, resources...)
	}
}

// InUseError is a refusal to delete that may pass.
type InUseError struct{ Cause string }

func (e InUseError) Error() string { return e.Cause }

// DeniedError is a call that the credentials may not make.
type DeniedError struct {
	// Permission is spelled as the cloud's policies do.
	Permission string
	Err        error
}

func (e DeniedError) Error() string { return e.Err.Error() }

func (e DeniedError) Unwrap() error { return e.Err }
