package cloud

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

// maxInventoryBytes leaves room for the rest among a pod's 256 KiB of annotations.
const maxInventoryBytes = 200 << 10

func (t *task) request(action api.Action, known evidence) api.Request {
	settings, spec, account := t.settings, t.Teardown.Spec, t.account()
	// A Teardown of an earlier release lacks the cluster's age. Its own spares more.
	created := cmp.Or(spec.Cluster.CreationTimestamp, &t.Teardown.CreationTimestamp)
	infrastructureGone := ptr.Deref(spec.SecondHold, v1alpha1.SecondHold{}).InfrastructureGoneAt != nil
	isRerun := plan.IsRerun(t.Teardown.Status)
	request := api.Request{
		Version: api.Version, Action: action, Provider: settings.Provider, Endpoint: settings.Endpoint,
		ClusterIDs: []string{settings.ClusterID}, CreatedAt: created.UTC(), MaxDeletions: int(settings.MaxDeletions),
		// The rest of the attempt is for the pod's start, and for its report.
		Wait: plan.Timeout(t.Definition) * 3 / 4,
		Evidence: api.Evidence{
			// Otherwise a sign of life may be that of another cluster, which this controller does not know.
			Going:                        !isRerun && !t.mayBeStrangers,
			InfrastructureGone:           infrastructureGone,
			PlatformDeletesLoadBalancers: spec.Cluster.PlatformDeletesLoadBalancers() && !infrastructureGone && !isRerun,
			OwnCredentials:               !credentialsOf(settings).Shared,
			SeenHere:                     isMatch(account.Match),
			MarkedZones:                  strings.Fields(account.MarkedZones),
			Inventory:                    known.inventory(),
			All:                          t.operatorsWord(known),
		},
	}
	// A cluster's owner can forge its UID, which with shared credentials would reach another cluster's resources.
	if uid := inventoryOf(t.Teardown).KubeSystemUID; uid != "" && request.OwnCredentials {
		request.Inventory.KubeSystemUIDs = []string{string(uid)}
	}
	if action != api.Check || account.Match == v1alpha1.CloudConfirmed {
		request.Expected = locationOf(account)
	}
	if settings.Region != "" {
		request.Regions = []string{settings.Region}
	}
	for _, kind := range settings.Kinds {
		request.Kinds = append(request.Kinds, api.Kind(kind))
	}
	for _, kind := range known.keeps {
		request.Keep = append(request.Keep, api.Kind(kind).WithItsLike()...)
	}
	if dns := settings.DNS; dns != nil {
		request.DNS = api.DNS{
			Owner: dns.OwnerID, Zones: dns.Zones,
			TXTPrefix: dns.TXTPrefix, TXTSuffix: dns.TXTSuffix, TXTWildcardReplacement: dns.TXTWildcardReplacement,
		}
	}
	return request
}

func (t *task) operatorsWord(known evidence) (all []api.Kind) {
	if t.settings.Disks == v1alpha1.CloudDisksAll {
		all = append(all, api.Volume.WithItsLike()...)
	}
	if t.settings.Snapshots == v1alpha1.CloudDisksAll && !known.mayKeep {
		all = append(all, api.Snapshot.WithItsLike()...)
	}
	if t.settings.Addresses == v1alpha1.CloudDisksAll {
		all = append(all, api.FloatingIP)
	}
	return all
}

// inventory has room first for the reasons to keep something.
func (e evidence) inventory() api.Inventory {
	var entries []api.InventoryEntry
	for _, resource := range e.Assets {
		entry := api.InventoryEntry{
			Kind: api.Kind(
				resource.Kind,
			),
			ID:           cloudresource.IDOf(resource),
			State:        api.EntryState(resource.State),
			Object:       resource.Object,
			Driver:       resource.Driver,
			HeldBy:       resource.HeldBy,
			KeepsAddress: resource.KeepsAddress,
			Unwatched:    resource.Unwatched || e.mayKeep && resource.Kind == v1alpha1.AssetSnapshot,
		}
		if len(resource.IDs) > 1 {
			entry.Addresses = resource.IDs
		}
		entries = append(entries, entry)
	}
	kept, dropped := statuslist.Fit(
		entries,
		statuslist.Limit{Count: len(entries), Bytes: maxInventoryBytes},
		rankOf,
		statuslist.EncodedSize,
	)
	inventory := api.Inventory{
		Resources: kept,
		Problem:   e.Gap,
		OmitsKept: e.OmitsKept || slices.ContainsFunc(dropped, isKept),
	}
	if len(dropped) > 0 {
		inventory.Problem = cmp.Or(e.Gap, "not all of it fits in a request")
	}
	return inventory
}

func isKept(entry api.InventoryEntry) bool { return entry.State == api.EntryKept || entry.KeepsAddress }

func rankOf(entry api.InventoryEntry) int {
	switch {
	case isKept(entry):
		return 0
	case entry.Unwatched:
		return 1
	case entry.State != api.EntryGone:
		return 2
	}
	return 3
}
