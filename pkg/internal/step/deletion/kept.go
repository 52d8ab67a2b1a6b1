package deletion

import (
	"cmp"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

// Keep records what a look has spared, in place of what the one before had. The log gets all of it.
func (r *Deleter) Keep(list []v1alpha1.Thing) {
	slices.SortFunc(list,
		func(a, b v1alpha1.Thing) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID)) })
	list = slices.CompactFunc(list, v1alpha1.Thing.Is)
	if kept := statuslist.Capped(list); len(list) != r.kept || !slices.Equal(kept, r.Record.Kept) {
		r.Record.Kept, r.kept = kept, len(list)
		for _, resource := range list {
			r.Logf("keep %s: %s", resource, resource.Note)
		}
	}
}

func (r *Deleter) describeKept() string {
	if r.kept == 0 {
		return ""
	}
	names := make([]string, r.kept)
	for i, resource := range r.Record.Kept[:min(len(r.Record.Kept), r.kept)] {
		names[i] = resource.String()
	}
	return "kept: " + phrase.List(names)
}
