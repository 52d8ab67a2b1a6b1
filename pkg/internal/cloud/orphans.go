package cloud

import (
	"context"
	"slices"
	"strings"
)

// Orphans lists the resources whose marks name no living cluster. It deletes nothing.
func Orphans(ctx context.Context, provider Provider, query Query, living []string) ([]Finding, error) {
	resources, err := provider.List(ctx, query)
	if err == nil && len(findOrphans(resources, living)) == 0 {
		if err = sleep(ctx, settleTime); err == nil {
			resources, err = provider.List(ctx, query)
		}
	}
	return findOrphans(resources, living), err
}

func findOrphans(resources []Resource, living []string) (findings []Finding) {
	for _, resource := range resources {
		clusters := clustersOf(resource)
		if resource.Maker == "" || len(clusters) == 0 ||
			slices.ContainsFunc(clusters, func(id string) bool { return slices.Contains(living, id) }) {
			continue
		}
		orphan := verdict{Resource: resource, spared: Left, reason: "its cluster is not among the living"}
		switch {
		case resource.Protection != "":
			orphan.spared, orphan.reason = Kept, resource.Protection
		case len(resource.SharedWith) > 0:
			orphan.spared, orphan.reason = Kept, "it is marked as shared"
		case slices.ContainsFunc(clusters, isDefaultID):
			orphan.reason = "its cluster ID is a default, so it may belong to any cluster that lives"
		case resource.Ambiguous:
			orphan.reason = "it belongs to one of these clusters, and none is among the living"
		}
		finding := orphan.finding()
		finding.ClusterID = strings.Join(clusters, ",")
		findings = append(findings, finding)
	}
	return sortFindings(findings)
}
