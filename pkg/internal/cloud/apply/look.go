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

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/rules"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// run is a job while it is carried out.
type run struct {
	Job

	regions []*region
	// lost are the regions in which the login has failed, and unreachable is the first one's error.
	lost        []api.Place
	unreachable error

	facts    rules.Facts
	decision rules.Decision
	seen     map[rules.Key]*tracked
	// deleting means that the deletions have begun. Of the planned ones, the cloud has accepted some.
	deleting          bool
	planned, accepted int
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

// connect goes on without a region in which the login fails, unless that is every region.
func (j Job) connect(ctx context.Context) (*run, error) {
	r := &run{Job: j, seen: map[rules.Key]*tracked{}}
	names := j.Request.Regions
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		connected, err := j.Connect(ctx, name)
		if err != nil {
			r.unreachable = cmp.Or(r.unreachable, err)
			r.lost = append(r.lost, api.Place{Location: api.Location{Region: name}, Kinds: []api.Kind{}, Error: err.Error()})
			continue
		}
		r.regions = append(r.regions, &region{Provider: connected})
	}
	if len(r.regions) == 0 {
		return r, r.unreachable
	}
	for i, region := range r.regions {
		if err := errors.Join(j.checkLocation(region.Location()), j.checkKinds(region.Kinds())); err != nil {
			return r, err
		}
		region.query = j.queryFor(region, i == 0)
	}
	return r, nil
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

// queryFor asks only the first region for DNS records, which are in none.
func (j Job) queryFor(region provider.Provider, isFirst bool) provider.Query {
	query := provider.Query{
		ClusterIDs: j.Request.ClusterIDs, Handles: rules.HandlesOf(j.Request), DNS: j.Request.DNS,
		Probe: j.Request.Action == api.Check,
	}
	for _, kind := range region.Kinds() {
		if j.Request.Wants(kind) && (kind != api.DNSRecord || isFirst) {
			query.Kinds = append(query.Kinds, kind)
		}
	}
	return query
}

func inEachRegion[T provider.Listing | provider.Search](regions []*region, ask func(*region) T) []T {
	answers := make([]T, len(regions))
	var asking sync.WaitGroup
	for i, region := range regions {
		asking.Go(func() { answers[i] = ask(region) })
	}
	asking.Wait()
	return answers
}

// look lists every region, and asks the rules. It fails only if the context ends.
func (r *run) look(ctx context.Context) error {
	listings := inEachRegion(r.regions, func(region *region) provider.Listing { return region.List(ctx, region.query) })
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for i, region := range r.regions {
		listings[i].SignsError = cmp.Or(listings[i].SignsError, r.unreachable)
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

func (r *run) regionIndexOf(resource *tracked) int {
	return slices.IndexFunc(r.regions, func(region *region) bool { return region.Location() == resource.Location })
}

func (r *run) listingOf(resource *tracked) *provider.Listing {
	return &r.facts.Listings[r.regionIndexOf(resource)]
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
	return (r.decision.Refusal == nil || !r.hasLeft) && !slices.ContainsFunc(r.regions, func(region *region) bool {
		return slices.ContainsFunc(region.failures, func(f provider.Failure) bool { return !rules.NotChecked(f).Lasting })
	})
}

// startSearch searches once, beside the listings or in the pause between them.
func (r *run) startSearch(ctx context.Context) {
	if r.search == nil {
		r.search = sync.OnceValue(func() []provider.Search {
			return inEachRegion(r.regions, func(region *region) provider.Search { return region.Search(ctx, region.query) })
		})
		go r.search()
	}
}
