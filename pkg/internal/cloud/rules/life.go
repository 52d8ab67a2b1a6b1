package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// judgeClusters goes by the signs of all places: one in any region or account counts in all.
func (d *decider) judgeClusters() {
	d.clusters, d.blind = map[string]*api.Cluster{}, map[api.Location]bool{}
	seen := d.describeAll()
	if d.Orphans != nil {
		d.chooseOrphans(seen)
	}
	d.Clusters = make([]api.Cluster, len(d.ClusterIDs))
	for i, id := range d.ClusterIDs {
		cluster, known := seen[id]
		if !known {
			cluster = &api.Cluster{ID: id, Life: api.NoSign, NoTrace: true, Similar: d.similarIDs(id, seen)}
			if len(d.blind) > 0 {
				cluster.Life, cluster.Why = api.Unsure, signsUnreadable
			}
		}
		if cluster.Withheld = d.whyWithheld(*cluster); cluster.Life == api.Alive && !d.Going && d.Refusal == nil {
			d.Refusal = api.Failure{Reason: reason.ClusterAlive, Message: cluster.Withheld}
		}
		d.Clusters[i] = *cluster
		d.clusters[id] = &d.Clusters[i]
	}
}

const signsUnreadable = "the signs of life cannot be read"

// describeAll gives every cluster of which the places show anything. A DNS record is in no place.
func (d *decider) describeAll() map[string]*api.Cluster {
	seen := map[string]*api.Cluster{}
	note := func(id string, life api.Life, why string) *api.Cluster {
		cluster := cmp.Or(seen[id], &api.Cluster{ID: id, Life: api.NoSign})
		if seen[id] = cluster; cluster.Life != api.Alive && life != api.NoSign && life != cluster.Life {
			cluster.Life, cluster.Why = life, why
		}
		return cluster
	}
	for _, listing := range d.Listings {
		for _, sign := range listing.Signs {
			note(sign.ClusterID, sign.Life, sign.Why)
		}
		if listing.SignsError != nil {
			d.blind[listing.Location] = true
		}
	}
	for _, v := range slices.Concat(d.listed, d.Earlier) {
		if v.Kind == api.DNSRecord && d.Orphans == nil {
			continue
		}
		for _, id := range v.ClusterIDs() {
			cluster := note(id, api.NoSign, "")
			if d.blind[v.Location] {
				note(id, api.Unsure, signsUnreadable).Withheld = signsUnreadable
			}
			if v.CreatedAt.After(cluster.Newest) {
				cluster.Newest = v.CreatedAt.UTC()
			}
		}
	}
	return seen
}

func (d *decider) whyWithheld(cluster api.Cluster) string {
	switch planned, isPlanned := d.planned[cluster.ID]; {
	case d.Going:
		return ""
	case cluster.Life == api.Alive:
		return "cluster " + cluster.ID + " is alive: " + cluster.Why
	case cluster.Withheld != "":
		return cluster.Withheld
	case cluster.Life == api.Unsure && (d.Orphans != nil && d.Orphans.Living == nil || isPlanned && planned.Life != api.Unsure):
		return "cluster " + cluster.ID + " may be alive: " + cluster.Why
	case isPlanned && cluster.Newest.After(planned.Newest):
		return "cluster " + cluster.ID + " may be alive: it has a resource that is newer than the plan"
	case d.Orphans != nil:
		return whyOrphanIsWithheld(*d.Orphans, cluster)
	}
	return ""
}

func (d *decider) isGoing(id string) bool {
	return d.clusters[id] != nil && d.clusters[id].Withheld == ""
}

// whyNotGoing takes what has no ID of the request's, such as a record of its DNS owner, to be of all its clusters.
func (d *decider) whyNotGoing(v Verdict, id string) string {
	why := ""
	if cluster := d.clusters[id]; cluster != nil && (v.Kind != api.DNSRecord || d.DNS.Owner == "") {
		why = cluster.Withheld
	} else {
		for _, cluster := range d.Clusters {
			why = cmp.Or(why, cluster.Withheld)
		}
	}
	if why == "" && d.blind[v.Location] && !d.Going {
		return signsUnreadable
	}
	return why
}

func (d *decider) isInfrastructureGone(id string) bool {
	return d.InfrastructureGone || d.clusters[id] != nil && d.clusters[id].Life == api.NoSign
}

// similarIDs finds misspellings, and short names such as a Shoot's.
func (d *decider) similarIDs(id string, seen map[string]*api.Cluster) []string {
	const maxSimilar, maxDistance = 5, 2
	known := slices.Collect(maps.Keys(seen))
	for _, search := range d.Searches {
		known = append(known, search.ClusterIDs...)
	}
	wanted := strings.ToLower(id)
	known = slices.DeleteFunc(provider.SortedSet(known), func(other string) bool {
		other = strings.ToLower(other)
		return !strings.Contains(other, wanted) && !strings.Contains(wanted, other) &&
			levenshtein.ComputeDistance(other, wanted) > maxDistance
	})
	return known[:min(len(known), maxSimilar)]
}
