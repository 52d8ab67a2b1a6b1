package aws

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

func (r *region) listControlPlanes(ctx context.Context) ([]string, error) {
	return collect(ctx, "eks:ListClusters", eks.NewListClustersPaginator(r.eks, nil),
		func(page *eks.ListClustersOutput) []string { return page.Clusters })
}

// askForSigns starts the calls that readSigns waits for.
func (l *look) askForSigns() {
	go func() { _, _ = l.controlPlanes() }() // each keeps its error
	go func() { _, _ = l.machines() }()
	go func() { _, _ = l.groups() }()
	go func() { _, _ = l.networks() }()
}

// readSigns puts the sign first that a person would find most telling.
func (l *look) readSigns(listing *provider.Listing) {
	controlPlanes, eksErr := l.controlPlanes()
	// Gardener's policy has no action of EKS. A control plane shows in its security group too.
	if denied, isDenied := errors.AsType[provider.DeniedError](explain(eksErr)); isDenied {
		listing.NotAsked, eksErr = append(listing.NotAsked, denied.Error()), nil
	}
	listing.AddSigns(api.Alive, "EKS has a control plane of that name", controlPlanes...)

	machines, machinesErr := l.machines()
	for _, machine := range machines {
		// Karpenter's machines outlive their cluster.
		if machine.Maker == nil {
			listing.AddSigns(api.Alive, "its machine "+machine.ID+" is "+machine.state, machine.ClusterIDs()...)
		}
	}
	groups, groupsErr := l.groups()
	for _, group := range groups {
		why := "its platform still has the security group " + group.ID + " (" + group.Name + ")"
		listing.AddSigns(api.Alive, why, group.platformsClusters...)
	}
	networks, networksErr := l.networks()
	for _, network := range networks {
		if network.Platform {
			listing.AddSigns(api.Alive, "its platform still has the network "+network.ID, network.Owners...)
		}
		listing.AddSigns(api.Unsure, "the network "+network.ID+" has its ID", network.ClusterIDs()...)
	}
	listing.SignsError = explain(cmp.Or(machinesErr, groupsErr, networksErr, eksErr))
}

// platformsClustersOf gives the clusters for which EKS, Gardener or Cluster API has made a security group.
func platformsClustersOf(group item) []string {
	ids := group.tags.platformsClusters()
	if id := group.tags[controlPlaneTag]; id != "" {
		ids = append(ids, id)
	}
	if id, found := strings.CutSuffix(group.name, "-nodes"); found {
		ids = append(ids, id)
	}
	return ids
}
