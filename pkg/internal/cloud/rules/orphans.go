package rules

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
)

// chooseOrphans makes the clusters that nothing shows to live the request's.
func (d *decider) chooseOrphans(seen map[string]*api.Cluster) {
	living, matched := map[string]bool{}, map[string]bool{}
	for _, name := range d.Orphans.Living {
		for alias := range strings.FieldsSeq(name) {
			living[lastPartOf(alias)] = true
		}
	}
	d.ClusterIDs, d.living = nil, map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(seen)) {
		d.living[id] = seen[id].Life == api.Alive
		for _, name := range namesOfCluster(id) {
			d.living[id], matched[name] = d.living[id] || living[name], true
		}
		fits := func(pattern string) bool {
			fits, _ := path.Match(pattern, id) // a pattern that is malformed fits nothing
			return fits
		}
		if !d.living[id] && (len(d.Orphans.Match) == 0 || slices.ContainsFunc(d.Orphans.Match, fits)) {
			d.ClusterIDs = append(d.ClusterIDs, id)
		}
	}
	for _, name := range d.Orphans.Living {
		if !slices.ContainsFunc(strings.Fields(name), func(alias string) bool { return matched[lastPartOf(alias)] }) {
			d.UnmatchedLiving = append(d.UnmatchedLiving, strings.Fields(name)[0])
		}
	}
}

// lastPartOf takes an ARN, kind/name or namespace/name.
func lastPartOf(name string) string { return strings.ToLower(path.Base(name)) }

// namesOfCluster gives all by which a list of the living may know a cluster. One name too many only hides an orphan.
func namesOfCluster(id string) []string {
	id = strings.ToLower(id)
	names := []string{id, path.Base(id)}
	// Gardener writes shoot--PROJECT--NAME, and Cluster API NAMESPACE_NAME or NAMESPACE_NAME-control-plane.
	for _, separator := range []string{"--", "_"} {
		if i := strings.LastIndex(id, separator); i >= 0 {
			short := id[i+len(separator):]
			names = append(names, short, strings.TrimSuffix(short, "-control-plane"))
		}
	}
	return names
}

func whyOrphanIsWithheld(orphans api.Orphans, cluster api.Cluster) string {
	switch {
	case api.ValidateID(cluster.ID) != nil:
		return "its cluster ID is a default or is malformed, so it may belong to any cluster that lives"
	case cluster.Newest.After(orphans.Before):
		return "the cluster has a resource as new as " + cluster.Newest.Format(time.RFC3339) + "; see --older-than"
	case orphans.Living == nil && len(orphans.Match) == 0:
		return "the cloud cannot show that a cluster is dead; pass --living or --match"
	}
	return ""
}
