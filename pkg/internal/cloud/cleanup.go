package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// DefaultMaxDeletions is more than most clusters leave.
const DefaultMaxDeletions = 200

const (
	// settleTime lies between the two listings that show a cloud to be clean. One listing may lag.
	settleTime = 5 * time.Second
	// The time between listings grows while nothing changes.
	minPoll, maxPoll = 500 * time.Millisecond, 10 * time.Second
	// busyPatience is short, because nothing here detaches a disk.
	busyPatience = time.Minute
	// repeatAfter is for a deletion that was accepted and has had no effect.
	repeatAfter = 2 * time.Minute

	parallelDeletions = 16
)

// Cleanup is one look at a cluster's resources, or one removal of them. It keeps nothing that the cloud does not
// have, so after a crash a new one goes on where the last one ended.
type Cleanup struct {
	Provider Provider
	Query    Query
	Rules    Rules

	// MaxDeletions is compared with all that is deletable, before any of it is deleted.
	MaxDeletions int
	// Patience limits the wait for deletions. What remains after it is Left.
	Patience time.Duration
	// Confirm, if it is set, is asked once before the first deletion.
	Confirm func(deletable []Finding) bool
	// Log is told of each change.
	Log func(line string)

	seen map[string]*tracked
	// listings counts them, and quietSince is the first of the latest ones that had nothing deletable.
	listings, quietSince int
}

// tracked is one of the cluster's resources that any listing has had.
type tracked struct {
	verdict

	lastListing int
	// askedAt is when the cloud last accepted its deletion, and refusal is its latest reason not to.
	askedAt time.Time
	refusal string
}

// List deletes nothing.
func (c *Cleanup) List(ctx context.Context) (Report, error) {
	deletable, err := c.list(ctx)
	if err == nil && len(deletable) == 0 {
		if err = sleep(ctx, settleTime); err == nil {
			_, err = c.list(ctx)
		}
	}
	return c.report(ctx, err)
}

// Delete returns once two listings have had nothing deletable. The report is filled in after an error too.
func (c *Cleanup) Delete(ctx context.Context) (Report, error) { return c.report(ctx, c.deleteAll(ctx)) }

func (c *Cleanup) deleteAll(ctx context.Context) error {
	deadline, changedAt, poll, remaining := time.Now().Add(c.Patience), time.Now(), minPoll, 0
	for {
		deletable, err := c.list(ctx)
		if err != nil || len(deletable) == 0 && c.listings > c.quietSince {
			return err
		}
		if len(deletable) > 0 && c.listings > 1 && time.Now().After(deadline) {
			return nil
		}
		if err := c.permit(deletable); err != nil {
			return err
		}
		accepted, err := c.deleteReady(ctx, deletable)
		if err != nil {
			return err
		}
		if poll = min(2*poll, maxPoll); accepted > 0 || len(deletable) != remaining {
			changedAt, poll, remaining = time.Now(), minPoll, len(deletable)
		}
		if len(deletable) == 0 {
			poll = settleTime
		} else if time.Since(changedAt) >= busyPatience && !slices.ContainsFunc(deletable, (*tracked).isUnderWay) {
			return nil
		}
		if err := sleep(ctx, poll); err != nil {
			return err
		}
	}
}

// list gives what the rules allow to be deleted.
func (c *Cleanup) list(ctx context.Context) (deletable []*tracked, _ error) {
	resources, err := c.Provider.List(ctx, c.Query)
	if err != nil {
		return nil, err
	}
	if c.listings++; c.seen == nil {
		c.seen, c.quietSince = map[string]*tracked{}, 1
	}
	for _, verdict := range c.Rules.judge(c.withoutDeletedUsers(resources)) {
		resource := cmp.Or(c.seen[verdict.ID], &tracked{})
		if resource.lastListing == c.listings {
			continue // pages that shift can repeat an item
		}
		// A load balancer loses its addresses while it is deleted.
		if len(resource.Addresses) > len(verdict.Addresses) {
			verdict.Addresses = resource.Addresses
		}
		resource.verdict, resource.lastListing, c.seen[verdict.ID] = verdict, c.listings, resource
		if verdict.spared == "" {
			deletable, c.quietSince = append(deletable, resource), c.listings+1
		}
	}
	slices.SortStableFunc(deletable, func(a, b *tracked) int { return compareKinds(a.Kind, b.Kind) })
	return deletable, nil
}

// withoutDeletedUsers is for a listing that lags: a user that this cleanup has deleted is no stranger that spares
// what it used. If it does still use it, the cloud refuses the deletion.
func (c *Cleanup) withoutDeletedUsers(resources []Resource) []Resource {
	listed := map[string]bool{}
	for _, resource := range resources {
		listed[resource.ID] = true
	}
	for i, resource := range resources {
		resources[i].UsedBy = slices.DeleteFunc(slices.Clone(resource.UsedBy), func(id string) bool {
			return !listed[id] && c.seen[id] != nil && c.seen[id].spared == ""
		})
	}
	return resources
}

// permit counts all that this cleanup has found deletable, so that something which is made again and again ends it.
func (c *Cleanup) permit(deletable []*tracked) error {
	var all []Finding
	for _, resource := range c.seen {
		if resource.spared == "" {
			all = append(all, resource.finding())
		}
	}
	if len(all) > c.MaxDeletions {
		return Failure{Reason: reason.TooManyDeletions, Message: fmt.Sprintf(
			"%d resources would be deleted, and the limit is %d, so %s", len(all), c.MaxDeletions, c.describeHalt())}
	}
	if confirm := c.Confirm; confirm != nil && len(deletable) > 0 {
		if c.Confirm = nil; !confirm(sortFindings(all)) {
			return ErrDeclined
		}
	}
	return nil
}

// ErrDeclined means that Confirm has said no.
var ErrDeclined = errors.New("nothing was deleted; answer yes, or pass --yes")

func (c *Cleanup) describeHalt() string {
	for _, resource := range c.seen {
		if !resource.askedAt.IsZero() {
			return "no more are deleted"
		}
	}
	return "nothing is deleted"
}

// deleteReady asks for each deletion that nothing stands in the way of. One that fails does not stop the others.
func (c *Cleanup) deleteReady(ctx context.Context, deletable []*tracked) (accepted int, _ error) {
	ready := slices.DeleteFunc(slices.Clone(deletable), func(resource *tracked) bool { return resource.obstacle() != "" })
	errs := make([]error, len(ready))
	var group errgroup.Group
	group.SetLimit(parallelDeletions)
	for i, resource := range ready {
		group.Go(func() error {
			errs[i] = c.Provider.Delete(ctx, resource.Resource)
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	var failures []error
	for i, resource := range ready {
		if errs[i] == nil {
			accepted, resource.askedAt, resource.refusal = accepted+1, time.Now(), ""
			c.log("deleting %s %s", resource.Kind, resource.ID)
			continue
		}
		if resource.refusal == "" {
			c.log("%s %s cannot be deleted now: %v", resource.Kind, resource.ID, errs[i])
		}
		resource.refusal = errs[i].Error()
		if _, inUse := errors.AsType[InUseError](errs[i]); !inUse {
			failures = append(failures, fmt.Errorf("%s %s cannot be deleted: %w", resource.Kind, resource.ID, errs[i]))
		}
	}
	if len(failures) > 1 {
		return accepted, fmt.Errorf("%w (and %s)", failures[0], text.Count(len(failures)-1, "more failed deletion"))
	}
	return accepted, errors.Join(failures...)
}

// obstacle says why a deletable resource is not asked to go now.
func (t *tracked) obstacle() string {
	switch {
	case t.Deleting, !t.askedAt.IsZero() && time.Since(t.askedAt) < repeatAfter:
		return "the cloud has not finished deleting it"
	case len(t.UsedBy) > 0:
		return "it is used by " + strings.Join(t.UsedBy, ", ")
	}
	return t.Busy
}

// isUnderWay reports whether the cloud is likely to let the resource go without anybody's help.
func (t *tracked) isUnderWay() bool { return t.isGoing() || t.refusal != "" }

// isGoing reports whether the cloud has accepted the resource's deletion.
func (t *tracked) isGoing() bool { return t.Deleting || !t.askedAt.IsZero() }

func (c *Cleanup) log(format string, args ...any) { c.Log(fmt.Sprintf(format, args...)) }

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}
