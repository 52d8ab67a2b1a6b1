package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/rules"
)

const (
	// maxListingAge is how long deletions may go on before the rules are asked again.
	maxListingAge = 30 * time.Second
	// repeatAfter is for a deletion that was accepted and has had no effect.
	repeatAfter = 2 * time.Minute
	// A wait below minLimitingWait may end before one call has. It does not cut calls off, or nothing would be deleted.
	minLimitingWait = 5 * time.Second

	parallelDeletions = 16
)

// deleteReady asks for each deletion that nothing stands in the way of. One that fails does not stop the others.
func (r *run) deleteReady(ctx context.Context, deletable []*tracked, deadline time.Time) (accepted int) {
	if r.Request.Wait >= minLimitingWait {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	before, began := r.accepted, time.Now()
	r.postponed.Store(false)
	var mutex sync.Mutex
	var group errgroup.Group
	group.SetLimit(parallelDeletions * min(len(r.regions), parallelPlaces/parallelDeletions))
	for _, resource := range deletable {
		isRepeat := resource.refusal != nil || resource.isGoing()
		if resource.obstacle() != "" || resource.isRefusedForGood() || isRepeat && r.Request.Wait <= 0 {
			continue
		}
		group.Go(func() error {
			if ctx.Err() != nil || time.Since(began) > maxListingAge {
				r.postponed.Store(true)
				return nil
			}
			err := r.regions[r.indexOf[resource.Location]].Delete(ctx, resource.Resource)
			if err == nil || ctx.Err() == nil {
				mutex.Lock()
				defer mutex.Unlock()
				r.noteAnswer(resource, err)
			} else {
				resource.unanswered = true
			}
			return nil
		})
	}
	_ = group.Wait() // each resource has its own error
	return r.accepted - before
}

func (r *run) noteAnswer(resource *tracked, err error) {
	if err == nil {
		if resource.askedAt.IsZero() {
			r.accepted++
		}
		resource.askedAt = time.Now()
		r.Log(fmt.Sprintf("deleting %s %s (%d of %d)", resource.Kind, resource.ID, r.accepted, r.planned))
	} else if resource.refusal == nil {
		r.Log(fmt.Sprintf("%s %s cannot be deleted now: %v", resource.Kind, resource.ID, err))
	}
	resource.refusal = err
}

// mayStillGo is false for what the cloud has refused for good, and for all that this uses.
func (r *run) mayStillGo(resource *tracked) bool {
	visited := map[*tracked]bool{}
	var isHeld func(*tracked) bool
	isHeld = func(t *tracked) bool {
		if t == nil || visited[t] {
			return false
		}
		visited[t] = true
		return t.isRefusedForGood() || slices.ContainsFunc(t.UsedBy,
			func(id string) bool { return isHeld(r.seen[rules.Key{Location: t.Location, ID: id}]) })
	}
	return !isHeld(resource)
}

// obstacle says why a deletable resource is not asked to go now.
func (t *tracked) obstacle() string {
	switch {
	case t.Deleting, !t.askedAt.IsZero() && time.Since(t.askedAt) < repeatAfter:
		return "the cloud has accepted its deletion, and was not seen to finish"
	case len(t.UsedBy) > 0:
		return "it is used by " + strings.Join(t.UsedBy, ", ")
	}
	return t.Busy
}

func (t *tracked) isRefusedForGood() bool {
	_, inUse := errors.AsType[provider.InUseError](t.refusal)
	return t.refusal != nil && !inUse
}

// isUnderWay reports whether the cloud is likely to let the resource go without anybody's help.
func (t *tracked) isUnderWay() bool { return t.isGoing() || t.refusal != nil && !t.isRefusedForGood() }

// isGoing reports whether the cloud has accepted the resource's deletion.
func (t *tracked) isGoing() bool { return t.Deleting || !t.askedAt.IsZero() }
