package providertest

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/apply"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// Run runs the suite as parallel subtests. Run it under the race detector.
//
// No test lists a kind while several of its resources are being deleted, so that a recording can stand in for a cloud.
func Run(t *testing.T, cloud Cloud) {
	for name, test := range map[string]func(*fixture){
		"every page is read":                           everyPageIsRead,
		"a denied page costs only its kind":            aDeniedPageCostsOnlyItsKind,
		"a lasting server error is not clean":          aLastingServerErrorIsNotClean,
		"throttling and brief errors are waited out":   throttlingAndBriefErrorsAreWaitedOut,
		"what is still listed is awaited":              whatIsStillListedIsAwaited,
		"what is not yet listed is found":              whatIsNotYetListedIsFound,
		"what is in use is refused and never forced":   whatIsInUseIsRefusedAndNeverForced,
		"what is gone already is no error":             whatIsGoneAlreadyIsNoError,
		"a denied deletion is left and stops no other": aDeniedDeletionIsLeftAndStopsNoOther,
		"one provider serves many callers":             oneProviderServesManyCallers,
		"a listing that was cancelled shows nothing":   aListingThatWasCancelledShowsNothing,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newFixture(t, cloud))
		})
	}
}

// planted has the IDs of each kind.
type planted map[api.Kind][]string

// plant makes resources of every kind.
func (f *fixture) plant(count int) planted {
	ids := planted{}
	for _, kind := range f.cloud.Kinds {
		for range count {
			ids[kind] = append(ids[kind], f.Plant(kind, clusterID))
		}
	}
	return ids
}

// query asks for every kind, and whether these volumes exist.
func (f *fixture) query(volumes ...string) provider.Query {
	query := provider.Query{Kinds: f.cloud.Kinds, ClusterIDs: []string{clusterID}}
	for _, id := range volumes {
		query.Handles = append(query.Handles, provider.Handle{Kind: api.Volume, ID: id, Controller: f.cloud.Driver})
	}
	return query
}

func (f *fixture) list(volumes ...string) provider.Listing {
	return f.provider.List(f.t.Context(), f.query(volumes...))
}

// find expects the listing to have the resource once, as the cluster's and with a maker's mark.
func (f *fixture) find(listing provider.Listing, kind api.Kind, id string) (found provider.Resource) {
	f.t.Helper()
	f.Expect(listing.Resources).To(gomega.ContainElement(gomega.HaveField("ID", id), &found), "%s %s", kind, id)
	f.Expect(found.Kind).To(gomega.Equal(kind))
	f.Expect(found.Owners).To(gomega.ConsistOf(clusterID))
	f.Expect(found.Maker).NotTo(gomega.BeNil())
	return found
}

// expectWholeOrNothing expects each kind to be listed whole, or to have failed and not to be listed at all.
func (f *fixture) expectWholeOrNothing(listing provider.Listing, ids planted) {
	f.t.Helper()
	for kind, ofKind := range ids {
		if listing.Failed(kind) {
			f.Expect(listing.Resources).NotTo(gomega.ContainElement(gomega.HaveField("Kind", kind)))
			continue
		}
		for _, id := range ofKind {
			f.find(listing, kind, id)
		}
	}
	f.Expect(listing.Absent).To(gomega.BeEmpty())
}

func (f *fixture) expectWhole(listing provider.Listing, ids planted) {
	f.t.Helper()
	f.Expect(listing.Failures).To(gomega.BeEmpty())
	f.Expect(listing.SignsError).NotTo(gomega.HaveOccurred())
	f.Expect(listing.Location).To(gomega.Equal(f.provider.Location()))
	f.expectWholeOrNothing(listing, ids)
}

func (f *fixture) awaitGone(id string) {
	f.t.Helper()
	f.Eventually(f.Exists, "2m", "100ms").WithArguments(id).Should(gomega.BeFalse())
}

// deleteAll has the operator's word for everything.
func (f *fixture) deleteAll(kinds ...api.Kind) (api.Report, error) {
	return apply.Job{
		Request: api.Request{
			Version: api.Version, Action: api.Delete, ClusterIDs: []string{clusterID}, Kinds: kinds,
			Evidence: api.Evidence{All: api.Kinds}, MaxDeletions: api.DefaultMaxDeletions, Wait: 2 * time.Minute,
		},
		Connect: func(context.Context) []provider.Place { return []provider.Place{provider.PlaceOf(f.provider)} },
		Log:     func(line string) { f.t.Log(line) },
	}.Run(f.t.Context())
}

func finding(id string, state api.State) gomega.OmegaMatcher {
	return gomega.And(gomega.HaveField("ID", id), gomega.HaveField("State", state))
}

func permissionOf(err error) string {
	denied, _ := errors.AsType[provider.DeniedError](err)
	return denied.Permission
}

func everyPageIsRead(f *fixture) {
	ids := f.plant(3)
	f.expectWhole(f.list(ids[api.Volume]...), ids)
	for kind := range ids {
		f.Expect(f.callsThat(laterPageOf(kind))).NotTo(gomega.BeEmpty(), "%s", kind)
		f.Expect(f.callsThat(deletionOf(kind))).To(gomega.BeEmpty())
	}
}

func aDeniedPageCostsOnlyItsKind(f *fixture) {
	ids := f.plant(2)
	isDisk := func(kind api.Kind) bool { return kind == api.Volume || kind == api.Snapshot }
	for _, kind := range f.cloud.Kinds {
		for _, page := range []func(Call) bool{firstPageOf(kind), laterPageOf(kind)} {
			f.always(Deny, page)
			listing := f.list(ids[api.Volume]...)
			f.Expect(listing.Failed(kind)).To(gomega.BeTrue(), "%s", kind)
			f.expectWholeOrNothing(listing, ids)
			denied := f.callsThat(page)
			f.Expect(denied).To(gomega.HaveLen(1), "a denied call is not repeated")
			// One kind may need another's listing, as a security group needs that of its users.
			for _, failure := range listing.Failures {
				f.Expect(isDisk(failure.Kind)).To(gomega.Equal(isDisk(kind)), "%s has failed with %s", failure.Kind, kind)
				f.Expect(permissionOf(failure.Err)).To(gomega.Equal(denied[0].Permission))
				f.Expect(failure.Err).To(gomega.MatchError(gomega.ContainSubstring(denied[0].Permission)))
			}
		}
	}
}

func aLastingServerErrorIsNotClean(f *fixture) {
	volumes := []string{f.Plant(api.Volume, clusterID), f.Plant(api.Volume, clusterID)}
	group := f.Plant(api.SecurityGroup, clusterID)
	f.always(Fail, laterPageOf(api.Volume))
	report, err := f.deleteAll(api.Volume, api.SecurityGroup)
	f.Expect(err).To(gomega.MatchError(gomega.ContainSubstring(f.callsThat(laterPageOf(api.Volume))[0].Permission)))
	f.Expect(report.NotChecked()).To(gomega.HaveEach(gomega.And(
		gomega.HaveField("Kind", api.Volume), gomega.HaveField("Lasting", false), gomega.HaveField("Permission", ""))))
	f.Expect(report.Resources).To(gomega.ConsistOf(finding(group, api.Deleted)))
	f.Expect(volumes).To(gomega.HaveEach(gomega.Satisfy(f.Exists)))
}

func throttlingAndBriefErrorsAreWaitedOut(f *fixture) {
	ids := planted{api.Volume: {f.Plant(api.Volume, clusterID), f.Plant(api.Volume, clusterID)}}
	remaining := f.inTurn(laterPageOf(api.Volume), Throttle, Fail, Throttle)
	listing := f.list()
	f.expectWhole(listing, ids)
	f.Expect(remaining()).To(gomega.BeZero())

	remaining = f.inTurn(deletionOf(api.Volume), Throttle, Fail)
	f.Expect(f.provider.Delete(f.t.Context(), f.find(listing, api.Volume, ids[api.Volume][0]))).To(gomega.Succeed())
	f.Expect(remaining()).To(gomega.BeZero())
	f.awaitGone(ids[api.Volume][0])
}

func whatIsStillListedIsAwaited(f *fixture) {
	id := f.Plant(api.Volume, clusterID)
	remaining := f.inTurn(firstPageOf(api.Volume), Pass, Lag, Lag, Pass)
	report, err := f.deleteAll(api.Volume)
	f.Expect(report.Resources, err).To(gomega.ConsistOf(finding(id, api.Deleted)))
	f.Expect(remaining()).To(gomega.BeZero())
	f.Expect(f.callsThat(deletionOf(api.Volume))).To(gomega.HaveLen(1))
	f.Expect(f.Exists(id)).To(gomega.BeFalse())
}

func whatIsNotYetListedIsFound(f *fixture) {
	f.expectWhole(f.list(), nil)
	id := f.Plant(api.Volume, clusterID)
	f.inTurn(firstPageOf(api.Volume), Lag)
	f.Expect(f.list().Resources).NotTo(gomega.ContainElement(gomega.HaveField("ID", id)), "the listing has to lag")

	f.inTurn(firstPageOf(api.Volume), Lag)
	report, err := f.deleteAll(api.Volume)
	f.Expect(report.Resources, err).To(gomega.ConsistOf(finding(id, api.Deleted)))
}

func whatIsInUseIsRefusedAndNeverForced(f *fixture) {
	for _, kind := range []api.Kind{api.Volume, api.SecurityGroup} {
		id := f.Plant(kind, clusterID)
		unused := f.find(f.list(), kind, id)
		f.Expect(unused.Busy).To(gomega.BeEmpty())
		f.Expect(unused.UsedBy).To(gomega.BeEmpty())

		f.Use(kind, id)
		f.Expect(f.provider.Delete(f.t.Context(), unused)).To(gomega.BeAssignableToTypeOf(provider.InUseError{}))
		f.Expect(f.Exists(id)).To(gomega.BeTrue())
		f.Expect(f.find(f.list(), kind, id)).To(gomega.Or(
			gomega.HaveField("Busy", gomega.Not(gomega.BeEmpty())), gomega.HaveField("UsedBy", gomega.Not(gomega.BeEmpty()))))
	}
}

func whatIsGoneAlreadyIsNoError(f *fixture) {
	ids, neighbours := f.plant(1), f.Plant(api.Volume, neighbourID)
	listing := f.list()
	for _, kind := range f.cloud.Kinds {
		resource := f.find(listing, kind, ids[kind][0])
		f.Expect(f.provider.Delete(f.t.Context(), resource)).To(gomega.Succeed())
		f.awaitGone(resource.ID)
		f.Expect(f.provider.Delete(f.t.Context(), resource)).To(gomega.Succeed())
	}
	listing = f.list(ids[api.Volume][0], neighbours)
	for _, ofKind := range ids {
		f.Expect(listing.Resources).NotTo(gomega.ContainElement(gomega.HaveField("ID", ofKind[0])))
	}
	f.Expect(listing.Absent).To(gomega.ConsistOf(gomega.HaveField("ID", ids[api.Volume][0])))
}

func aDeniedDeletionIsLeftAndStopsNoOther(f *fixture) {
	volume, group := f.Plant(api.Volume, clusterID), f.Plant(api.SecurityGroup, clusterID)
	f.always(Deny, deletionOf(api.Volume))
	report, err := f.deleteAll(api.Volume, api.SecurityGroup)
	denied := f.callsThat(deletionOf(api.Volume))
	f.Expect(denied).To(gomega.HaveLen(1))
	f.Expect(report.Resources, err).To(gomega.ConsistOf(finding(group, api.Deleted),
		gomega.And(finding(volume, api.Left), gomega.HaveField("Reason", gomega.ContainSubstring(denied[0].Permission)))))

	err = f.provider.Delete(f.t.Context(), f.find(f.list(), api.Volume, volume))
	f.Expect(permissionOf(err)).To(gomega.Equal(denied[0].Permission))
	f.Expect(f.Exists(volume)).To(gomega.BeTrue())
}

func oneProviderServesManyCallers(f *fixture) {
	const callers = 4
	ids, ctx := f.plant(2), f.t.Context()
	listings, searches := make([]provider.Listing, callers), make([]provider.Search, callers)
	f.inTurn(laterPageOf(api.Volume), Fail, Fail)
	var calls sync.WaitGroup
	for i := range callers {
		calls.Go(func() { listings[i] = f.list() })
		calls.Go(func() { searches[i] = f.provider.Search(ctx, f.query()) })
	}
	calls.Wait()
	for i, listing := range listings {
		f.expectWhole(listing, ids)
		f.Expect(searches[i].NotSearched).To(gomega.BeEmpty())
	}

	groups := provider.Query{Kinds: []api.Kind{api.SecurityGroup}, ClusterIDs: []string{clusterID}}
	errs := make([]error, len(ids[api.Volume]))
	for i, id := range ids[api.Volume] {
		volume := f.find(listings[i], api.Volume, id)
		calls.Go(func() { errs[i] = f.provider.Delete(ctx, volume) })
		calls.Go(func() { listings[callers-1-i] = f.provider.List(ctx, groups) })
	}
	calls.Wait()
	f.Expect(errors.Join(errs...)).To(gomega.Succeed())
	for _, listing := range listings[callers-len(errs):] {
		f.expectWhole(listing, planted{api.SecurityGroup: ids[api.SecurityGroup]})
	}
	for _, id := range ids[api.Volume] {
		f.awaitGone(id)
	}
}

func aListingThatWasCancelledShowsNothing(f *fixture) {
	id := f.Plant(api.Volume, clusterID)
	// A call may still get out, so a recording needs its answer.
	f.find(f.list(), api.Volume, id)
	ctx, cancel := context.WithCancel(f.t.Context())
	cancel()
	listing := f.provider.List(ctx, f.query(id))
	for _, kind := range f.cloud.Kinds {
		f.Expect(listing.Failed(kind)).To(gomega.BeTrue(), "%s", kind)
	}
	f.Expect(listing.Absent).To(gomega.BeEmpty())
	f.Expect(listing.SignsError).To(gomega.HaveOccurred())
}
