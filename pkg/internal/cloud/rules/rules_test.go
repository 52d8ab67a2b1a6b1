package rules

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

type (
	resource = provider.Resource
	change   = func(*resource)
	states   = map[string]string
)

const goes = "goes"

var controller = &provider.Maker{Name: "the controller"}

// ours has both marks of the cluster prod.
func ours(kind api.Kind, id string, changes ...change) resource {
	made := resource{Kind: kind, ID: id, Maker: controller, Owners: []string{"prod"}}
	for _, change := range changes {
		change(&made)
	}
	return made
}

func of(owners ...string) change  { return func(r *resource) { r.Owners = owners } }
func usedBy(ids ...string) change { return func(r *resource) { r.UsedBy = ids } }
func at(address string) change    { return func(r *resource) { r.Addresses = []string{address} } }
func madeFor(name string) change  { return func(r *resource) { r.MadeFor = name } }
func unmarked(r *resource)        { r.Maker = nil }
func locked(r *resource)          { r.Protection = "it is locked" }

func entry(kind api.Kind, id string, state api.EntryState) api.InventoryEntry {
	return api.InventoryEntry{Kind: kind, ID: id, State: state}
}

func requestWith(resources ...api.InventoryEntry) api.Request {
	return api.Request{
		ClusterIDs: []string{"prod"}, DNS: api.DNS{Owner: "prod", Zones: []string{"example.com"}},
		Evidence: api.Evidence{Inventory: api.Inventory{Resources: resources}},
	}
}

func withAll(request api.Request) api.Request {
	request.All = []api.Kind{api.Volume, api.Snapshot, api.FloatingIP}
	return request
}

func factsOf(resources ...resource) Facts {
	return Facts{Listings: []provider.Listing{{Resources: resources}}}
}

// statesOf gives "State: reason", or goes.
func statesOf(verdicts []Verdict) states {
	found := states{}
	for _, v := range verdicts {
		if found[v.ID] = string(v.Spared) + ": " + v.Reason; v.Spared == "" {
			found[v.ID] = goes
		}
	}
	return found
}

func judge(request api.Request, resources ...resource) states {
	return statesOf(Decide(request, factsOf(resources...)).Resources)
}

func TestPromise8_NothingIsDeletedOnOneWitness(t *testing.T) {
	born := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	request := requestWith(entry(api.Volume, "delete", "Unconfirmed"),
		api.InventoryEntry{Kind: api.Volume, ID: "retain", State: api.EntryKept, Object: "pv-1"},
		api.InventoryEntry{Kind: api.Volume, ID: "aws://north-1a/old-style", State: api.EntryKept, Object: "pv-2"},
		api.InventoryEntry{Kind: api.Volume, ID: "unwatched", State: "Awaited", Unwatched: true})
	request.CreatedAt = born
	with := func(changes ...change) resource { return ours(api.LoadBalancer, "lb", changes...) }
	older := func(r *resource) { r.CreatedAt = born.Add(-time.Second) }
	sendsTo := func(ids ...string) change {
		return func(r *resource) { r.Targets = []provider.Target{{ID: "i-1", ClusterIDs: ids}} }
	}
	const ignored = "^$"
	for name, test := range map[string]struct {
		resource resource
		all      bool
		want     string
	}{
		"both marks":                      {with(), false, goes},
		"no maker's mark":                 {with(unmarked), true, "Left: .* no mark of a known controller"},
		"a maker that is only named":      {with(func(r *resource) { r.Maker = &provider.Maker{NamedOnly: true} }), true, "Left: .* by hand"},
		"no ID":                           {with(of()), true, ignored},
		"a longer ID":                     {with(of("prod2")), true, ignored},
		"another case":                    {with(of("Prod")), true, ignored},
		"a second owner":                  {with(of("prod", "test")), true, "Kept: it is shared with cluster test"},
		"a second user":                   {with(func(r *resource) { r.SharedWith = []string{"test"} }), true, "Kept: it is shared with cluster test"},
		"shared":                          {with(func(r *resource) { r.Owners, r.SharedWith = nil, r.Owners }), true, "Kept: it is marked as shared"},
		"protected":                       {with(locked), true, "Kept: it is locked"},
		"a copy":                          {with(func(r *resource) { r.Doubt = "it is a copy" }), true, "Left: it is a copy"},
		"older":                           {with(older), true, "Left: it is older than this cluster"},
		"as old":                          {with(func(r *resource) { r.CreatedAt = born }), true, goes},
		"older, and in the inventory":     {ours(api.Volume, "delete", older), false, goes},
		"used by a stranger":              {with(usedBy("theirs")), true, "Left: it is used by theirs"},
		"its own target":                  {with(sendsTo("prod")), false, goes},
		"another cluster's target":        {with(sendsTo("test")), true, "Left: it sends traffic to i-1, which is of cluster test"},
		"an unknown target":               {with(sendsTo()), true, "Left: it sends traffic to i-1, which is not known"},
		"ambiguous":                       {with(of("prod", "prod_eu"), func(r *resource) { r.Ambiguous = true }), true, "Left: .*prod or prod_eu"},
		"a disk with Delete":              {ours(api.Volume, "delete"), false, goes},
		"a disk with Retain":              {ours(api.Volume, "retain"), true, "Kept: .* meant to stay"},
		"a disk from before CSI":          {ours(api.Volume, "old-style"), true, "Kept: .* meant to stay"},
		"a disk that went unwatched":      {ours(api.Volume, "unwatched"), false, "Left: .* not current"},
		"an unknown disk":                 {ours(api.Volume, "unknown"), false, "Left: no inventory says"},
		"an unknown disk, with All":       {ours(api.Volume, "unknown"), true, goes},
		"an unknown address":              {ours(api.FloatingIP, "unknown"), false, "Left: no inventory says"},
		"a snapshot with a disk's handle": {ours(api.Snapshot, "delete"), false, "Left: no inventory says"},
		"a named disk of another cluster": {ours(api.Volume, "delete", of("test")), true, "Left: .* it has the ID test"},
	} {
		request := request
		if test.all {
			request = withAll(request)
		}
		NewWithT(t).Expect(judge(request, test.resource)[test.resource.ID]).To(MatchRegexp(test.want), name)
	}
}

func TestARecordNeedsAZoneAndTheOwnerRatherThanTheClusterID(t *testing.T) {
	g, request := NewWithT(t), requestWith()
	records := []resource{ours(api.DNSRecord, "by-id"), ours(api.DNSRecord, "by-owner", of("owner"))}

	request.DNS.Owner = "owner"
	g.Expect(judge(request, records...)).To(Equal(states{"by-owner": goes}))
	request.DNS.Zones = nil
	g.Expect(judge(request, records...)).To(BeEmpty())
}

func TestPromise8_ADiskWithoutAnIDNeedsTheClustersOwnCredentialsAndAMarkThatAgrees(t *testing.T) {
	g, request := NewWithT(t), requestWith(api.InventoryEntry{Kind: api.Volume, ID: "a", State: "Awaited", Object: "pv"})
	stranger := HaveKeyWithValue("a", HavePrefix("Left: the inventory names it, but it lacks the marks"))

	g.Expect(judge(request, ours(api.Volume, "a", of(), madeFor("pv")))).To(stranger)
	request.OwnCredentials = true
	g.Expect(judge(request, ours(api.Volume, "a", of(), madeFor("pv")))).To(Equal(states{"a": goes}))
	g.Expect(judge(request, ours(api.Volume, "a", of(), madeFor("other")))).To(stranger)
	g.Expect(judge(request, ours(api.Volume, "a", of("test"), madeFor("pv")))).To(stranger)
}

func TestTheOperatorsWordCoversOneKindAndYieldsToEveryReasonToKeep(t *testing.T) {
	g, request := NewWithT(t), requestWith(entry(api.Volume, "named", "Awaited"))
	disks := []resource{ours(api.Volume, "named"), ours(api.Volume, "unknown"), ours(api.Snapshot, "copy")}

	request.All = []api.Kind{api.Volume}
	g.Expect(judge(request, disks...)).
		To(And(HaveKeyWithValue("unknown", goes), HaveKeyWithValue("copy", HavePrefix("Left"))))
	request = withAll(request)
	request.Keep, request.Inventory.OmitsKept = []api.Kind{api.Snapshot}, true
	g.Expect(judge(request, disks...)).To(And(HaveKeyWithValue("named", goes),
		HaveKeyWithValue("unknown", HavePrefix("Left")), HaveKeyWithValue("copy", HavePrefix("Kept"))))
}

func TestAKeptEntryIsObeyedHoweverItsIDIsPasted(t *testing.T) {
	disks := []resource{ours(api.Volume, "vol-1", madeFor("pvc-1")), ours(api.Volume, "vol-2")}
	for _, kept := range []api.InventoryEntry{
		{ID: " VOL-1"}, {ID: "arn:aws:ec2:north:1:volume/vol-1"}, {ID: "pvc-1"}, {ID: "pv/pvc-1"}, {ID: "vol-0,vol-1"},
		{ID: "aws://a/vol-1 aws://a/vol-0"}, {ID: `'vol-1'`}, {ID: "vol-1", Kind: api.Snapshot}, {ID: "vol-1", Kind: api.LoadBalancer},
	} {
		if kept.State = api.EntryKept; kept.Kind == "" {
			kept.Kind = api.Volume
		}
		NewWithT(t).Expect(judge(withAll(requestWith(kept, entry(api.Volume, "vol-1", "Gone"))), disks...)).
			To(Equal(states{"vol-1": "Kept: the inventory says that it is meant to stay", "vol-2": goes}), kept.ID)
	}
}

func TestAKeptEntryOfAPersonsThatFitsNothingWithholdsTheOperatorsWord(t *testing.T) {
	g, request := NewWithT(t), withAll(requestWith(entry(api.Volume, "orders-db", api.EntryKept)))

	g.Expect(judge(request, ours(api.Volume, "vol-1"))).
		To(HaveKeyWithValue("vol-1", ContainSubstring(`keeps "orders-db"`)))
	request.Inventory.Resources[0].Object = "pv-1"
	g.Expect(judge(request, ours(api.Volume, "vol-1"))).To(Equal(states{"vol-1": goes}))
}

func TestTheInventoryKeepsAnAddressWithoutItsLoadBalancer(t *testing.T) {
	request := withAll(
		requestWith(api.InventoryEntry{Kind: api.LoadBalancer, ID: "192.0.2.1", State: "Gone", KeepsAddress: true}),
	)

	NewWithT(
		t,
	).Expect(judge(request, ours(api.FloatingIP, "ip", at("192.0.2.1")), ours(api.LoadBalancer, "lb", at("192.0.2.1")))).
		To(And(HaveKeyWithValue("ip", HavePrefix("Kept")), HaveKeyWithValue("lb", goes)))
}

func TestWhatASparedResourceUsesIsSparedWithIt(t *testing.T) {
	NewWithT(t).Expect(judge(requestWith(), ours(api.SecurityGroup, "group", usedBy("interface")),
		ours(api.NetworkInterface, "interface", usedBy("lb")), ours(api.LoadBalancer, "lb", locked))).
		To(And(HaveLen(3), HaveEach(HavePrefix("Kept"))))
}

func TestPromise8_ADiskThatAnotherClusterHasHadIsLeftAlsoOnceItIsFree(t *testing.T) {
	g, request := NewWithT(t), withAll(requestWith())
	attached := ours(api.Volume, "a", func(r *resource) { r.AttachedTo = []string{"i-1"} })
	want := states{"a": "Left: it was seen attached to i-1, which is of cluster test"}

	first := Decide(request, factsOf(attached, ours(api.Machine, "i-1", of("test"), unmarked))).Resources
	later := factsOf(ours(api.Volume, "a"))
	later.Earlier = first

	g.Expect(statesOf(first)).To(Equal(want))
	g.Expect(statesOf(Decide(request, later).Resources)).To(Equal(want))
}

func TestAKeptLoadBalancerIsLeftIfThePlatformWillDeleteIt(t *testing.T) {
	request := requestWith()
	request.PlatformDeletesLoadBalancers = true

	NewWithT(t).Expect(judge(request, ours(api.LoadBalancer, "lb", locked), ours(api.Volume, "a", locked))).To(Equal(
		states{"lb": "Left: it is locked, but Gardener will try to delete it next", "a": "Kept: it is locked"}))
}

func TestPromise8_ARecordGoesOnlyIfAllThatItPointsAtGoesOrIsGone(t *testing.T) {
	request := requestWith(entry(api.LoadBalancer, "absent", "Awaited"), entry(api.LoadBalancer, "absent-before", "Gone"),
		entry(api.LoadBalancer, "elsewhere", "Unconfirmed"), entry(api.LoadBalancer, "reused", "Gone"))
	for targets, want := range map[string]string{
		"own": goes, "dualstack.own": goes, "dangling": goes, "absent": goes, "absent-before": goes, "own dangling": goes,
		"locked": "Kept: it points at locked, which stays", "own theirs": "Left: it points at theirs, which stays",
		"unknown": "Left: .* nothing shows", "elsewhere": "Left: .* nothing shows", "reused": "Left: .* nothing shows",
	} {
		record := ours(api.DNSRecord, "record")
		for target := range strings.FieldsSeq(targets) {
			record.PointsAt = append(record.PointsAt, provider.Pointer{Address: target, Dangling: target == "dangling"})
		}
		facts := factsOf(record, ours(api.LoadBalancer, "1", at("own")), ours(api.LoadBalancer, "2", at("locked"), locked),
			ours(api.LoadBalancer, "3", at("theirs"), of("test")))
		facts.Listings[0].Absent = HandlesOf(request)[:2]

		NewWithT(t).Expect(statesOf(Decide(request, facts).Resources)["record"]).To(MatchRegexp(want), targets)
	}
}

func TestPromise9_ARecordWithoutAMarkIsNamedIfItPointsAtWhatTheClusterHasOrHad(t *testing.T) {
	g, request := NewWithT(t), requestWith(entry(api.LoadBalancer, "former", "Gone"))
	to := func(address string) resource {
		return resource{
			Kind:     api.DNSRecord,
			ID:       "to-" + address,
			PointsAt: []provider.Pointer{{Address: address, Dangling: address == "lost"}},
		}
	}
	facts := factsOf(ours(api.LoadBalancer, "lb", at("own")), to("own"), to("former"), to("lost"), to("unknown"))
	facts.Listings[0].Absent = HandlesOf(request)

	decision := Decide(request, facts)

	g.Expect(statesOf(decision.Resources)).To(And(HaveLen(3),
		HaveKeyWithValue("to-own", HavePrefix("Left")), HaveKeyWithValue("to-former", HavePrefix("Left"))))
	g.Expect(decision.Unattributed).To(ConsistOf(HaveField("ID", "to-lost")))
}

func withSigns(facts Facts, lives ...api.Life) Facts {
	for _, life := range lives {
		facts.Listings[0].AddSigns(life, "a sign", "prod")
	}
	facts.Listings[0].AddSigns(api.Alive, "a sign", "prod2")
	return facts
}

func TestPromise8_OnlyAClusterWithoutASignOfLifeOrOneThatIsGoingLosesAnything(t *testing.T) {
	for name, test := range map[string]struct {
		signs             []api.Life
		unreadable        error
		going, deletesAny bool
		life              api.Life
	}{
		"no sign":           {life: api.NoSign, deletesAny: true},
		"a network":         {signs: []api.Life{api.Unsure}, life: api.Unsure, deletesAny: true},
		"a machine":         {signs: []api.Life{api.Unsure, api.Alive, api.Unsure}, life: api.Alive},
		"unreadable":        {unreadable: errors.New("403"), life: api.Unsure},
		"alive, and going":  {signs: []api.Life{api.Alive}, going: true, life: api.Alive, deletesAny: true},
		"unreadable, going": {unreadable: errors.New("403"), going: true, life: api.Unsure, deletesAny: true},
	} {
		g, request, facts := NewWithT(t), requestWith(), withSigns(factsOf(), test.signs...)
		request.Going, facts.Listings[0].SignsError = test.going, test.unreadable
		facts.Listings[0].Resources = []resource{ours(api.LoadBalancer, "lb")}

		decision := Decide(request, facts)

		g.Expect(decision.Clusters).To(ConsistOf(HaveField("Life", test.life)), name)
		g.Expect(decision.Refusal != nil).To(Equal(test.life == api.Alive && !test.going), name)
		g.Expect(len(decision.Plan().Deletions) > 0).To(Equal(test.deletesAny), name)
	}
}

func TestPromise8_UnreadableSignsSpareEachClusterThatHasAnythingInThatPlace(t *testing.T) {
	request := requestWith()
	request.ClusterIDs = []string{"prod", "test"}
	facts := factsOf(ours(api.LoadBalancer, "of prod"), ours(api.LoadBalancer, "of test", of("test")))
	facts.Listings = append(facts.Listings, provider.Listing{
		Location: api.Location{Region: "south"}, SignsError: errors.New("403"),
		Resources: []resource{ours(api.LoadBalancer, "of prod, in the south")},
	})

	NewWithT(t).Expect(Decide(request, facts).Plan().Deletions).To(ConsistOf(HaveField("ID", "of test")))
}

func TestPromise9_WhatHasTheIDAndFitsNoRuleIsNamed(t *testing.T) {
	for name, test := range map[string]struct {
		signs                           []api.Life
		infrastructureGone, isPlatforms bool
	}{
		"while the platform is there": {signs: []api.Life{api.Alive}, isPlatforms: true},
		"while a network is there":    {signs: []api.Life{api.Unsure}, isPlatforms: true},
		"with no sign of life":        {},
		"after the infrastructure":    {signs: []api.Life{api.Alive}, infrastructureGone: true},
	} {
		g, request := NewWithT(t), requestWith()
		request.Going, request.InfrastructureGone = true, test.infrastructureGone
		facts := withSigns(factsOf(ours(api.SecurityGroup, "nodes", unmarked)), test.signs...)
		facts.Searches = []provider.Search{{Resources: []resource{ours(api.Other, "queue", unmarked)}}}

		decision := Decide(request, facts)

		g.Expect(statesOf(slices.Concat(decision.Resources, decision.Platform))).
			To(And(HaveLen(2), HaveEach(HavePrefix("Left"))), name)
		g.Expect(statesOf(decision.Resources)).To(HaveKey("queue"), name)
		g.Expect(len(decision.Platform) == 1).To(Equal(test.isPlatforms), name)
	}
}

func TestWhatOnlyTheSearchHasFoundIsNeverInAPlan(t *testing.T) {
	facts := factsOf(ours(api.Volume, "listed"))
	facts.Searches = []provider.Search{{Resources: []resource{ours(api.Volume, "listed"), ours(api.Volume, "found")}}}

	NewWithT(t).Expect(statesOf(Decide(withAll(requestWith()), facts).Resources)).
		To(Equal(states{"listed": goes, "found": "Left: only the search has found it, and no listing"}))
}

func TestPromise9_AnIDThatNothingHasComesWithThoseThatItMayStandFor(t *testing.T) {
	facts := withSigns(
		factsOf(
			ours(api.Volume, "a", of("shoot--a--prod")),
			ours(api.Volume, "b", of("Prud")),
			ours(api.Volume, "c", of("test")),
		),
	)

	NewWithT(t).Expect(Decide(requestWith(), facts).Clusters).To(Equal([]api.Cluster{
		{ID: "prod", Life: api.NoSign, NoTrace: true, Similar: []string{"Prud", "prod2", "shoot--a--prod"}},
	}))
}

func TestPromise9_AZoneProvesSomethingOnlyIfItHasHadReadableMarks(t *testing.T) {
	listing := provider.Listing{Zones: []provider.Zone{
		{ID: "1", Name: "marked", Marked: true}, {ID: "2", Name: "marked"}, {ID: "3", Name: "earlier"},
		{ID: "4", Name: "bare"}, {ID: "5", Name: "secret", Marked: true, Encrypted: true},
	}}

	NewWithT(t).Expect(ZoneFailures(listing, []string{"3"})).To(HaveExactElements(
		HaveField("Err", MatchError(HavePrefix("zone bare has no TXT record"))),
		HaveField("Err", MatchError(HavePrefix("zone secret has encrypted")))))
}

func TestPromise9_AResourceWithoutAnIDIsNotCheckedIfTheInventoryHasAGap(t *testing.T) {
	for kind, notChecked := range map[api.Kind]api.Kind{
		api.Volume: api.Volume, api.Share: api.Volume, api.Snapshot: api.Snapshot, api.LoadBalancer: api.LoadBalancer,
	} {
		g, request, resource := NewWithT(t), requestWith(), ours(kind, "a", of())
		resource.Maker = &provider.Maker{NeedsWitness: kind == api.LoadBalancer}
		unattributed := Decide(request, factsOf(resource)).Unattributed

		g.Expect(UnattributedFailures(request, unattributed)).To(BeEmpty())
		request.Inventory.Problem = "the cluster cannot be listed"
		g.Expect(UnattributedFailures(request, unattributed)).To(ConsistOf(HaveField("Kind", notChecked)))
	}
}
