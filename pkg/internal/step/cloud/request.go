package cloud

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/assets"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/things"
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
			// After the release, a sign of life may be that of a new cluster which this controller does not know.
			Going:                        !isRerun,
			InfrastructureGone:           infrastructureGone,
			PlatformDeletesLoadBalancers: spec.Cluster.PlatformDeletesLoadBalancers() && !infrastructureGone && !isRerun,
			OwnCredentials:               !credentialsOf(settings).Shared,
			SeenHere:                     isMatch(account.Match),
			MarkedZones:                  account.MarkedZones,
			Inventory:                    known.inventory(),
			All:                          t.operatorsWord(known),
		},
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
		request.Keep = append(request.Keep, api.Kind(kind))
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
		all = append(all, api.Volume)
	}
	if t.settings.Snapshots == v1alpha1.CloudDisksAll && !known.mayKeep {
		all = append(all, api.Snapshot)
	}
	if t.settings.Addresses == v1alpha1.CloudDisksAll {
		all = append(all, api.FloatingIP)
	}
	return all
}

// inventory has room first for the reasons to keep something.
func (e evidence) inventory() api.Inventory {
	var entries []api.InventoryEntry
	for _, asset := range e.Assets {
		entry := api.InventoryEntry{
			Kind: api.Kind(asset.Kind), ID: assets.IDOf(asset), State: api.EntryState(asset.State), Object: asset.Object,
			Driver: asset.Driver, HeldBy: asset.HeldBy, KeepsAddress: asset.KeepsAddress,
			Unwatched: asset.Unwatched || e.mayKeep && asset.Kind == v1alpha1.AssetSnapshot,
		}
		if len(asset.IDs) > 1 {
			entry.Addresses = asset.IDs
		}
		entries = append(entries, entry)
	}
	kept, dropped := things.Fit(entries, things.Limit{Count: len(entries), Bytes: maxInventoryBytes}, rankOf, things.EncodedSize)
	inventory := api.Inventory{Things: kept, Problem: e.Gap, OmitsKept: e.OmitsKept || slices.ContainsFunc(dropped, isKept)}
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

// askWhileCurrent stops a pod whose request lets something go that is now meant to stay. A pod may wait minutes for its
// image or for a disk, and one that was made before a restart has a request of that time.
func (t *task) askWhileCurrent(ctx context.Context, tool tool, request api.Request, known evidence) (answer, error) {
	if request.Action != api.Delete {
		return tool.ask(ctx, mainPod, request, t.Journal.Stop())
	}
	started, err := tool.startedWith(ctx, mainPod)
	if err != nil {
		return answer{}, err
	}
	running, stop := ptr.Deref(started, request), make(chan struct{})
	var watching sync.WaitGroup
	watchCtx, cancel := context.WithCancel(ctx)
	change := ""
	if started != nil {
		change = outdated(running, request)
	}
	if change != "" {
		close(stop)
	} else {
		watching.Go(func() {
			defer close(stop)
			change = t.awaitChange(watchCtx, running, known)
		})
	}
	said, err := tool.ask(ctx, mainPod, request, stop)
	cancel()
	if watching.Wait(); change != "" && !said.exited() {
		said.Message = "the pod was stopped, because " + change
	}
	return said, err
}

// awaitChange gives nothing if the attempt ends first.
func (t *task) awaitChange(ctx context.Context, running api.Request, known evidence) string {
	before, revision := byUID(inventoryOf(t.Teardown).Assets), inventoryOf(t.Teardown).Revision
	for t.pause(ctx) {
		teardown := &v1alpha1.Teardown{}
		err := t.Client.Get(ctx, client.ObjectKeyFromObject(t.Teardown), teardown)
		if err != nil || inventoryOf(teardown).Revision <= revision {
			continue
		}
		// The list that the request is made from was newer than the inventory of that time.
		saved := inventoryOf(teardown)
		known.Assets = slices.DeleteFunc(saved.Assets, func(asset v1alpha1.Asset) bool {
			return !assets.IsRetained(asset) || before[asset.UID] != nil && assets.IsRetained(*before[asset.UID])
		})
		known.OmitsKept, revision = saved.OmitsKept, saved.Revision
		if change := outdated(running, api.Request{Evidence: api.Evidence{Inventory: known.inventory()}}); change != "" {
			return change
		}
	}
	return ""
}

// outdated names something that a running request may delete, and that the current one would spare.
func outdated(running, current api.Request) string {
	entries := map[string]api.InventoryEntry{}
	for _, entry := range running.Inventory.Things {
		entries[entry.ID] = entry
	}
	for _, kind := range current.Keep {
		if !slices.Contains(running.Keep, kind) {
			return "a policy now keeps every " + string(kind)
		}
	}
	coversUnknown := len(running.All) > 0 && !running.Inventory.OmitsKept
	if coversUnknown && current.Inventory.OmitsKept {
		return "more is meant to stay than the inventory can name"
	}
	for _, entry := range current.Inventory.Things {
		old, named := entries[entry.ID]
		switch isMeantToGo := named && !old.Unwatched; {
		case isKept(old):
		case isKept(entry) && (isMeantToGo || coversUnknown):
			return string(entry.Kind) + " " + entry.ID + " is now meant to stay"
		case entry.Unwatched && isMeantToGo:
			return "it is no longer known whether " + string(entry.Kind) + " " + entry.ID + " is meant to go"
		}
	}
	return ""
}
