package rules

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

func TestABackupFollowsTheSnapshotsOnceKindsNamesIt(t *testing.T) {
	onRequest := func(r *resource) { r.Maker = &provider.Maker{Name: "the driver", OnRequest: true} }
	named, all := []api.Kind{api.Backup}, api.Snapshot.WithItsLike()
	reclaimed, retained := entry(api.Snapshot, "b", "Unconfirmed"), entry(api.Snapshot, "b", api.EntryKept)
	other := entry(api.Volume, "other", "Unconfirmed")
	for name, test := range map[string]struct {
		kinds, all  []api.Kind
		entry       api.InventoryEntry
		owner, want string
	}{
		"no kinds":          {nil, all, reclaimed, "prod", "Left: .* only if kinds names it"},
		"only Snapshot":     {[]api.Kind{api.Snapshot}, all, reclaimed, "prod", "Left: .* only if kinds names it"},
		"only Volume":       {[]api.Kind{api.Volume}, all, reclaimed, "prod", "^$"},
		"meant to go":       {named, nil, reclaimed, "prod", goes},
		"meant to stay":     {named, all, retained, "prod", "Kept: "},
		"unknown":           {named, nil, other, "prod", "Left: no inventory says"},
		"unknown, with All": {named, all, other, "prod", goes},
		"a misspelled keep": {named, all, entry(api.Snapshot, "bb", api.EntryKept), "prod", "Left: it may be meant to stay"},
		"another cluster's": {named, all, reclaimed, "test", "Left: the inventory names it, but"},
	} {
		request := requestWith(test.entry)
		request.Kinds, request.All = test.kinds, test.all
		NewWithT(t).Expect(judge(request, ours(api.Backup, "b", onRequest, of(test.owner)))["b"]).
			To(MatchRegexp(test.want), name)
	}
}
