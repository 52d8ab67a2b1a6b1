package rules

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

func orphansOf(orphans api.Orphans, facts Facts) Decision {
	return Decide(api.Request{Orphans: &orphans}, facts)
}

func TestOrphansAreThoseOfNoLivingCluster(t *testing.T) {
	facts := withSigns(factsOf(
		ours(api.LoadBalancer, "living"), ours(api.LoadBalancer, "with a sign", of("prod2")),
		ours(api.LoadBalancer, "dead", of("old")), ours(api.LoadBalancer, "half dead", of("prod", "old")),
		ours(api.LoadBalancer, "all dead", of("older", "old")), ours(api.LoadBalancer, "unmarked", of("old"), unmarked),
	))

	NewWithT(t).Expect(statesOf(orphansOf(api.Orphans{Living: []string{"prod"}}, facts).Resources)).To(Equal(states{
		"dead": goes, "all dead": goes, "unmarked": "Left: it has the cluster's ID, and no mark of a known controller",
	}))
}

func TestAnOrphanIsPlannedOnlyOnSomebodysWord(t *testing.T) {
	now := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	none, match := []string{}, []string{"pr*"}
	for name, test := range map[string]struct {
		orphans api.Orphans
		signs   []api.Life
		age     time.Duration
		want    string
	}{
		"nobody has said":         {api.Orphans{}, nil, 0, "Left: .*pass --living or --match"},
		"not among the living":    {api.Orphans{Living: none}, nil, 0, goes},
		"fits a pattern":          {api.Orphans{Match: match}, nil, 0, goes},
		"fits no pattern":         {api.Orphans{Living: none, Match: []string{"ci-*"}}, nil, 0, "^$"},
		"fits, and lives":         {api.Orphans{Living: []string{"prod"}, Match: match}, nil, 0, "^$"},
		"a network, no word":      {api.Orphans{Match: match}, []api.Life{api.Unsure}, 0, "Left: .* may be alive"},
		"a network, not living":   {api.Orphans{Living: none}, []api.Life{api.Unsure}, 0, goes},
		"alive, and not living":   {api.Orphans{Living: none}, []api.Life{api.Alive}, 0, "^$"},
		"in the midst of a start": {api.Orphans{Living: none}, nil, -time.Second, "Left: .*--older-than"},
	} {
		test.orphans.Before = now
		facts := withSigns(factsOf(ours(api.LoadBalancer, "lb"),
			ours(api.SecurityGroup, "newest", func(r *resource) { r.CreatedAt = now.Add(-test.age) })), test.signs...)

		NewWithT(t).Expect(statesOf(orphansOf(test.orphans, facts).Resources)["lb"]).To(MatchRegexp(test.want), name)
	}
}

func TestALivingClusterIsKnownByEveryNameThatAToolPrints(t *testing.T) {
	for id, names := range map[string][]string{
		"shoot--shop--prod":       {"shoot--shop--prod", "prod", "PROD", "garden-shop/prod", "shoot.core.gardener.cloud/prod"},
		"Prod":                    {"prod", "arn:aws:eks:eu-west-1:123456789012:cluster/Prod"},
		"team_prod-control-plane": {"prod", "cluster.cluster.x-k8s.io/prod", "team/prod-control-plane"},
	} {
		for _, name := range names {
			decision := orphansOf(api.Orphans{Living: []string{name, "staging"}}, factsOf(ours(api.LoadBalancer, "lb", of(id))))

			NewWithT(t).Expect(decision).
				To(And(HaveField("Resources", BeEmpty()), HaveField("UnmatchedLiving", ConsistOf("staging"))), "%s as %s", id, name)
		}
	}
}

func TestWhatAMakerMadeForNoKnownClusterIsShownAndNeverPlanned(t *testing.T) {
	decision := orphansOf(api.Orphans{Living: []string{}}, factsOf(
		ours(
			api.Volume,
			"disk",
			of(),
		),
		ours(api.NetworkInterface, "interface", of()),
		ours(api.Volume, "by hand", of(), unmarked),
	))

	NewWithT(t).Expect(decision.Unattributed).To(ConsistOf(HaveField("ID", "disk"), HaveField("ID", "interface")))
	NewWithT(t).Expect(decision.Plan().Deletions).To(BeEmpty())
}

func TestASignOfLifeInAnyPlaceCountsInAll(t *testing.T) {
	facts := factsOf(ours(api.LoadBalancer, "lb"))
	facts.Listings = append(facts.Listings, provider.Listing{
		Location: api.Location{Account: "other"}, Signs: []provider.Sign{{ClusterID: "prod", Life: api.Alive}},
	})

	NewWithT(t).Expect(orphansOf(api.Orphans{Living: []string{}}, facts).Resources).To(BeEmpty())
}

func TestAKindThatHoldsDataOrRunsWorkloadsGoesOnlyIfItIsNamed(t *testing.T) {
	g, request := NewWithT(t), requestWith()
	machine := ours(
		api.Machine,
		"i-1",
		func(r *resource) { r.Maker = &provider.Maker{Name: "Karpenter", OnRequest: true} },
	)

	g.Expect(judge(withAll(request), machine)["i-1"]).To(HaveSuffix("is deleted only if kinds names it"))
	request.Kinds = []api.Kind{api.Machine}
	g.Expect(judge(request, machine)).To(Equal(states{"i-1": goes}))
}
