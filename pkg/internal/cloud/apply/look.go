package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/rules"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// run is a job while it is carried out.
type run struct {
	Job

	regions []*region
	// indexOf finds a region, and its listing.
	indexOf map[api.Location]int
	// lost are the regions in which the login has failed, and unreachable is the first one's error.
	lost        []api.Place
	unreachable error

	facts    rules.Facts
	decision rules.Decision
	seen     map[rules.Key]*tracked
	// deleting means that the deletions have begun. Of the planned ones, the cloud has accepted some.
	deleting, isConfirmed bool
	planned, accepted     int
	// postponed means that the latest round of deletions has ended before each had its turn.
	postponed atomic.Bool
	// hasLeft and hadLeft mean that something is not meant to stay in the latest listing, and in the one before.
	hasLeft, hadLeft bool
	// search gives one result for each region. It is nil until the search is started.
	search func() []provider.Search
}

type region struct {
	provider.Provider

	query provider.Query
	// failures are those of the latest listing, and earlierFailures those of the one before. A kind is clean only if
	// both have had it.
	failures, earlierFailures []provider.Failure
	markedZones               []string
}

// tracked is one of the cluster's resources that any listing has had.
type tracked struct {
	rules.Verdict

	// vanished means that the latest whole listing of its kind lacks it.
	vanished bool
	// askedAt is when the cloud last accepted its deletion, and refusal is its latest reason not to.
	askedAt time.Time
	refusal error
	// unanswered means that the run has ended a call for its deletion.
	unanswered bool
}

// connect goes on without a place in which the login fails, unless that is every place.
func (j Job) connect(ctx context.Context) (*run, error) {
	r := &run{Job: j, seen: map[rules.Key]*tracked{}, indexOf: map[api.Location]int{}, facts: rules.Facts{Plan: j.Plan}}
	for _, place := range j.Connect(ctx) {
		if place.Err != nil {
			r.unreachable = cmp.Or(r.unreachable, place.Err)
			r.lost = append(r.lost, api.Place{Location: place.Location, Kinds: []api.Kind{}, Error: place.Err.Error()})
			continue
		}
		r.indexOf[place.Location], r.regions = len(r.regions), append(r.regions, &region{Provider: place.Provider})
	}
	if len(r.regions) == 0 {
		return r, r.unreachable
	}
	planned, hasGlobal := j.plannedClusters(), map[string]bool{}
	for _, region := range r.regions {
		location := region.Location()
		if err := errors.Join(j.checkLocation(location), j.checkKinds(region.Kinds())); err != nil {
			return r, err
		}
		region.query = j.queryFor(region, j.asksForRecords(location, hasGlobal[location.Account]))
		hasGlobal[location.Account] = true
		if j.Plan != nil {
			region.query.ClusterIDs = provider.SortedSet(planned[location])
		}
	}
	return r, nil
}

// plannedClusters keeps a plan for a thousand clusters from searching every place for all of them.
func (j Job) plannedClusters() map[api.Location][]string {
	planned := map[api.Location][]string{}
	for _, deletion := range cmp.Or(j.Plan, &api.Plan{}).Deletions {
		planned[deletion.Location()] = append(planned[deletion.Location()], deletion.ClusterIDs()...)
	}
	return planned
}

// asksForRecords is true once in each account, because DNS records are in no region. A plan has them where they were found.
func (j Job) asksForRecords(location api.Location, wasAsked bool) bool {
	if j.Plan == nil {
		return !wasAsked
	}
	return slices.ContainsFunc(j.Plan.Deletions,
		func(deletion api.Finding) bool {
			return deletion.Kind == api.DNSRecord && deletion.Location() == location
		})
}

func (j Job) checkLocation(location api.Location) error {
	expected := j.Request.Expected
	expected = api.Location{
		Account: cmp.Or(expected.Account, location.Account),
		Region:  cmp.Or(expected.Region, location.Region),
	}
	if expected != location {
		return api.Failure{Reason: reason.DifferentAccount, Message: location.Mismatch(expected)}
	}
	return nil
}

// checkKinds allows kinds that the provider lacks, so that one policy serves clusters in several clouds.
func (j Job) checkKinds(available []api.Kind) error {
	message := ""
	switch {
	case j.Request.Wants(api.DNSRecord) && !slices.Contains(available, api.DNSRecord):
		message = "DNS records are not supported on " + j.Request.Provider
	case !slices.ContainsFunc(available, j.Request.Wants):
		message = fmt.Sprintf("%s has none of the kinds %s", j.Request.Provider, api.JoinKinds(j.Request.Kinds))
	default:
		return nil
	}
	return api.Failure{Reason: reason.InvalidStep, Message: message}
}

func (j Job) queryFor(region provider.Provider, withRecords bool) provider.Query {
	query := provider.Query{
		ClusterIDs: j.Request.ClusterIDs, Handles: rules.HandlesOf(j.Request), DNS: j.Request.DNS,
		Named: j.Request.Kinds, Probe: j.Request.Action == api.Check,
	}
	if uids := j.Request.Inventory.KubeSystemUIDs; len(uids) == 1 && len(query.ClusterIDs) == 1 {
		query.KubeSystemUID = uids[0]
	}
	for _, kind := range region.Kinds() {
		if j.Request.Wants(kind) && (kind != api.DNSRecord || withRecords) {
			query.Kinds = append(query.Kinds, kind)
		}
	}
	return query
}

// parallelPlaces bounds the connections and the memory. Each place makes a dozen calls at once.
const parallelPlaces = 48

func inEachRegion[T provider.Listing | provider.Search](regions []*region, ask func(*region) T) []T {
	answers := make([]T, len(regions))
	var asking errgroup.Group
	asking.SetLimit(parallelPlaces)
	for i, region := range regions {
		asking.Go(func() error {
			answers[i] = ask(region)
			return nil
		})
	}
	_ = asking.Wait() // each answer has its own errors
	return answers
}

// look lists every region, and asks the rules. It fails only if the context ends.
func (r *run) look(ctx context.Context) error {
	var answered int
	var counting sync.Mutex
	listings := inEachRegion(r.regions, func(region *region) provider.Listing {
		listing := region.List(ctx, region.query)
		counting.Lock()
		defer counting.Unlock()
		if answered++; r.Progress != nil {
			r.Progress(answered, len(r.regions))
		}
		return listing
	})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for i, region := range r.regions {
		for _, zone := range listings[i].Zones {
			if zone.Marked {
				region.markedZones = provider.SortedSet(append(region.markedZones, zone.ID))
			}
		}
		region.earlierFailures, region.failures = region.failures, slices.Concat(listings[i].Failures,
			rules.ZoneFailures(listings[i], slices.Concat(r.Request.MarkedZones, region.markedZones)))
	}
	r.facts.Listings, r.facts.Earlier = listings, nil
	for _, resource := range r.seen {
		r.facts.Earlier = append(r.facts.Earlier, resource.Verdict)
	}
	r.decide()
	r.hadLeft = r.hasLeft
	r.hasLeft = slices.ContainsFunc(r.decision.Resources, func(v rules.Verdict) bool { return v.Spared != api.Kept })
	return nil
}

// hasJustTurnedClean asks for one more listing. This one may only have missed what the one before has had.
func (r *run) hasJustTurnedClean() bool { return r.hadLeft && !r.hasLeft }

// decide asks the rules about the facts as they stand.
func (r *run) decide() {
	r.decision = rules.Decide(r.Request, r.facts)
	for _, resource := range r.seen {
		resource.vanished = resource.vanished || !r.listingOf(resource).Failed(resource.Kind)
	}
	for _, verdict := range r.decision.Resources {
		resource := cmp.Or(r.seen[verdict.Key()], &tracked{})
		// A load balancer loses its addresses while it is deleted.
		if len(resource.Addresses) > len(verdict.Addresses) {
			verdict.Addresses = resource.Addresses
		}
		resource.Verdict, resource.vanished, r.seen[verdict.Key()] = verdict, false, resource
	}
}

func (r *run) listingOf(resource *tracked) *provider.Listing {
	return &r.facts.Listings[r.indexOf[resource.Location]]
}

// deletable is in the order in which deletions are started.
func (r *run) deletable() (deletable []*tracked) {
	for _, verdict := range r.decision.Resources {
		if verdict.Spared == "" {
			deletable = append(deletable, r.seen[verdict.Key()])
		}
	}
	slices.SortStableFunc(deletable, func(a, b *tracked) int { return api.CompareKinds(a.Kind, b.Kind) })
	return deletable
}

// mayBeClean is false if the request has to be made again anyway, so that a second listing would be of no use.
func (r *run) mayBeClean() bool {
	return (r.decision.Refusal == nil || !r.hasLeft || r.deleting) &&
		!slices.ContainsFunc(r.regions, func(region *region) bool {
			return slices.ContainsFunc(region.failures, func(f provider.Failure) bool { return !rules.NotChecked(f).Lasting })
		})
}

// startSearch searches once, beside the listings or in the pause between them. It needs the clusters' IDs.
func (r *run) startSearch(ctx context.Context) {
	if r.search == nil && r.Request.Orphans == nil {
		r.search = sync.OnceValue(func() []provider.Search {
			return inEachRegion(r.regions, func(region *region) provider.Search { return region.Search(ctx, region.query) })
		})
		go r.search()
	}
}
