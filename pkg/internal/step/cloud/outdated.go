package cloud

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
)

// recheckInterval lies between two looks at the cluster while a pod deletes.
const recheckInterval = 5 * time.Second

// askWhileCurrent stops a pod whose request lets something go that the evidence would now spare. A pod may wait minutes for
// its image or for a disk, and one that was made before a restart has a request of that time.
func (t *task) askWhileCurrent(ctx context.Context, tool tool, known evidence) (answer, error) {
	request := t.request(api.Delete, known)
	started, err := tool.startedWith(ctx, mainPod)
	if err != nil {
		return answer{}, err
	}
	running, stop := ptr.Deref(started, request), make(chan struct{})
	watchCtx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	change := t.outdated(running, known)
	if change != "" {
		close(stop)
	} else {
		watcher := *t
		watching.Go(func() {
			defer close(stop)
			change = watcher.awaitChange(watchCtx, running)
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
func (t *task) awaitChange(ctx context.Context, running api.Request) (change string) {
	for change == "" && t.pause(ctx, recheckInterval) {
		// While the host does not answer, the pod could not be stopped either.
		if known, err := t.gatherEvidence(ctx); err == nil && ctx.Err() == nil {
			change = t.outdated(running, known)
		}
	}
	return change
}

// outdated names something that a running request may delete, and that the evidence would spare.
func (t *task) outdated(running api.Request, known evidence) string {
	if known.namesake != nil {
		return known.namesake.Message
	}
	current := t.request(api.Delete, known)
	entries := map[string]api.InventoryEntry{}
	for _, entry := range running.Inventory.Resources {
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
	for _, entry := range current.Inventory.Resources {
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
