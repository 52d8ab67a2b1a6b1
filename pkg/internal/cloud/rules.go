package cloud

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// Rules decide which resources are a cluster's, and which of those may be deleted.
type Rules struct {
	ClusterID string
	// DNSOwner is the cluster's ID in DNS records.
	DNSOwner string
	// CreatedAt is the cluster's. An ID is only a name, so what is older may be an earlier cluster's.
	CreatedAt time.Time
	Inventory Inventory
	// AllDisks is the operator's word that a volume or snapshot which the inventory lacks may go.
	AllDisks bool
}

// verdict is what the rules say of one of the cluster's resources.
type verdict struct {
	Resource

	// spared is Kept or Left. It is empty for a resource that may be deleted.
	spared State
	reason string
}

// judge leaves out what is not the cluster's. What a spared resource uses is spared with it.
func (r Rules) judge(resources []Resource) []verdict {
	var verdicts []verdict
	for _, resource := range resources {
		if id := r.idIn(resource.Kind); isMarked(resource, id) {
			spared, reason := r.spare(resource, id)
			verdicts = append(verdicts, verdict{Resource: resource, spared: spared, reason: reason})
		}
	}
	spareUsed(verdicts)
	return verdicts
}

func (r Rules) idIn(kind Kind) string {
	if kind == DNSRecord {
		return r.DNSOwner
	}
	return r.ClusterID
}

// isMarked needs both witnesses. A provider's own infrastructure has the cluster's ID too, but no maker's mark.
func isMarked(resource Resource, id string) bool {
	return id != "" && resource.Maker != "" &&
		(slices.Contains(resource.Owners, id) || slices.Contains(resource.SharedWith, id))
}

func (r Rules) spare(resource Resource, id string) (State, string) {
	others := slices.DeleteFunc(clustersOf(resource), func(other string) bool { return other == id })
	known, kept := r.Inventory.lookUp(resource)
	unknownDisk := !known && (resource.Kind == Volume || resource.Kind == Snapshot)
	switch {
	case kept:
		return Kept, "the inventory says that it is meant to stay"
	case resource.Ambiguous:
		return Left, "its marks are ambiguous: it could belong to " + strings.Join(resource.Owners, " or ")
	case resource.Doubt != "":
		return Left, resource.Doubt
	case len(others) > 0:
		return Kept, "it is shared with cluster " + text.List(others)
	case slices.Contains(resource.SharedWith, id):
		return Kept, "it is marked as shared"
	case resource.Protection != "":
		return Kept, resource.Protection
	case !resource.CreatedAt.IsZero() && resource.CreatedAt.Before(r.CreatedAt):
		return Left, "it is older than this cluster: it was made at " + resource.CreatedAt.UTC().Format(time.RFC3339)
	case unknownDisk && !r.AllDisks:
		return Left, "no inventory says that it was meant to go"
	case unknownDisk && r.Inventory.omitsKept:
		return Left, "it may be meant to stay: the inventory had no room for all that is"
	}
	return "", ""
}

func clustersOf(resource Resource) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(resource.Owners, resource.SharedWith))))
}

// spareUsed goes on until nothing changes, because a user can be used in turn.
func spareUsed(verdicts []verdict) {
	byID := map[string]*verdict{}
	for i := range verdicts {
		byID[verdicts[i].ID] = &verdicts[i]
	}
	for changed := true; changed; {
		changed = false
		for i := range verdicts {
			used := &verdicts[i]
			for _, id := range used.UsedBy {
				user := cmp.Or(byID[id], &verdict{spared: Left})
				if used.spared == "" && user.spared != "" {
					used.spared, used.reason, changed = user.spared, "it is used by "+id+", which is not deleted", true
				}
			}
		}
	}
}
