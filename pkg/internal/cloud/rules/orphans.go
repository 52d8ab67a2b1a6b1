package rules

import (
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// Orphans gives the resources whose marks name no cluster that is among the living, or shows a sign of life.
func Orphans(request api.Request, listings []provider.Listing, living []string) (findings []api.Finding) {
	alive := map[string]bool{}
	for _, id := range living {
		alive[id] = true
	}
	for _, listing := range listings {
		for _, sign := range listing.Signs {
			alive[sign.ClusterID] = alive[sign.ClusterID] || sign.Life == api.Alive
		}
	}
	for _, orphan := range flatten(Facts{Listings: listings}) {
		clusters := orphan.ClusterIDs()
		if orphan.Maker == nil || len(clusters) == 0 || !request.Wants(orphan.Kind) ||
			slices.ContainsFunc(clusters, func(id string) bool { return alive[id] }) {
			continue
		}
		orphan.ClusterID, orphan.Spared, orphan.Reason = strings.Join(
			clusters,
			",",
		), api.Left, "its cluster is not among the living"
		switch {
		case orphan.Protection != "":
			orphan.Spared, orphan.Reason = api.Kept, orphan.Protection
		case len(orphan.SharedWith) > 0:
			orphan.Spared, orphan.Reason = api.Kept, "it is marked as shared"
		case slices.ContainsFunc(clusters, api.IsDefaultID):
			orphan.Reason = "its cluster ID is a default, so it may belong to any cluster that lives"
		case orphan.Ambiguous:
			orphan.Reason = "it belongs to one of these clusters, and none is among the living"
		}
		findings = append(findings, orphan.Finding())
	}
	return api.SortFindings(findings)
}
