package deletion

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/metadata"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/sleep"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

const (
	defaultQuietPeriod = 5 * time.Second
	// maxRecreations is how many looks may find new objects before it is clear that something makes them.
	maxRecreations = 3
)

// Findings are what one look at a cluster has found.
type Findings struct {
	// Now is removed, and watched even where it is empty. Later waits for the look after that.
	Now, Later []Batch
	// Problem says what could not be seen. With one, finding nothing is not clean.
	Problem error
}

// Deleter clears a cluster of what Look finds. All of its functions are called from one goroutine.
type Deleter struct {
	*builtin.Session

	Settings v1alpha1.Removal
	// Namespace is the only one that is watched, if it is set.
	Namespace string

	// Look changes nothing in the cluster.
	Look func(ctx context.Context) (Findings, error)
	// Settled reports whether the wait for an object is over. It is asked on each change to the object,
	// and every second. Without it, an object has to be gone.
	Settled func(object *Object) bool
	// Attend is called every second with the objects that are awaited. It is optional.
	Attend func(ctx context.Context, awaited []*Object) error

	seen        sets.Set[types.UID]
	recreations int
	// recreation describes the latest one.
	recreation string
	kept       int
	// planned counts what a rehearsal would delete.
	planned int
	// outdatedAt is when LookAgain was first called during this removal, or zero. Another look follows after a quiet
	// period.
	outdatedAt time.Time
}

// Run returns nil once a look has found nothing, a quiet period after the last removal. In the final
// check, and in a rehearsal, it only looks.
func (r *Deleter) Run(ctx context.Context) error {
	record := &r.Record
	// An earlier attempt may have ended in the gap before something is made again.
	disturbed := !r.Checking && record.Removed+record.Remaining > 0
	for {
		findings, err := r.Look(ctx)
		if err != nil {
			return err
		}
		all := slices.Concat(findings.Now, findings.Later)
		now, later := ObjectsOf(findings.Now), ObjectsOf(findings.Later)
		record.Remaining = int32(len(now) + len(later))

		switch {
		case r.Rehearsing():
			r.logPlan(all)
			return findings.Problem
		case r.Checking && record.Remaining > 0:
			return r.report(reason.CameBack, "found again: ", ObjectsOf(all))
		case len(now) > 0:
			if err := r.remove(ctx, findings); err != nil {
				return err
			}
		case findings.Problem != nil || len(later) > 0:
			r.Waiting("nothing more can be removed", leftovers(later))
			return cmp.Or(findings.Problem, errors.New("objects are left that cannot be removed yet"))
		case !disturbed:
			return nil
		}
		disturbed = record.Remaining > 0
		if !disturbed {
			r.Waiting(phrase.Join("all is gone; making sure that nothing comes back", r.recreation), nil)
			if err := sleep.For(ctx, r.quietPeriod()); err != nil {
				return err
			}
		}
	}
}

// LookAgain has another look follow soon, even though objects are still awaited.
func (r *Deleter) LookAgain() { r.outdatedAt = cmp.Or(r.outdatedAt, time.Now()) }

func (r *Deleter) quietPeriod() time.Duration {
	return plan.DurationOr(r.Settings.QuietPeriod, defaultQuietPeriod)
}

func (r *Deleter) remove(ctx context.Context, findings Findings) error {
	if recreated := r.recreated(findings); len(recreated) > 0 {
		r.recreations++
		if r.recreations == maxRecreations {
			return r.report(reason.Recreated, "recreated as fast as it is deleted; stop what makes it, or put a fence first: ",
				recreated)
		}
		r.recreation = "recreated: " + describe(recreated, madeBy)
	}
	if err := r.Save(ctx); err != nil {
		return err
	}
	r.outdatedAt = time.Time{}
	return newRemoval(r, findings).run(ctx)
}

// recreated gives what has been made since the first look.
func (r *Deleter) recreated(findings Findings) (recreated []*Object) {
	first := r.seen == nil
	if first {
		r.seen = sets.New[types.UID]()
	}
	for _, batch := range slices.Concat(findings.Now, findings.Later) {
		for _, object := range batch.Objects {
			if !first && !r.seen.Has(object.UID) && !batch.AwaitOnly && !object.Terminating() {
				recreated = append(recreated, object)
			}
			r.seen.Insert(object.UID)
		}
	}
	return recreated
}

func (r *Deleter) report(reason, prefix string, objects []*Object) error {
	for _, object := range objects {
		object.Cause = madeBy(object)
	}
	message := prefix + describe(objects, madeBy)
	r.Waiting(message, leftovers(objects))
	return step.Fail(reason, "%s", message)
}

func (r *Deleter) logPlan(batches []Batch) {
	for _, batch := range batches {
		for _, object := range batch.Objects {
			line := "wait for " + object.String()
			if batch.deletes(object) {
				r.planned++
				line = "delete " + object.String()
			}
			if object.Asset != nil {
				line += fmt.Sprintf(" (%s)", object.Asset)
			}
			r.Logf("%s", line)
		}
	}
}

// Objects gives a client for the metadata of an object's resource, in that object's namespace.
func (r *Deleter) Objects(like *Object) metadata.ResourceInterface {
	return r.Cluster.Objects(like.Resource).Namespace(like.Namespace)
}

// Done is for a step whose Run has returned nil.
func (r *Deleter) Done(remarks ...string) builtin.Done {
	if r.Rehearsing() {
		return builtin.Done{Message: "would delete " + phrase.Count(r.planned, "object")}
	}
	return builtin.Done{
		Reason:  reason.Clean,
		Message: phrase.Join(append(remarks, r.describeKept())...),
		Recheck: !r.Settings.SkipFinalCheck,
	}
}

// ObjectsOf gives the objects of all batches.
func ObjectsOf(batches []Batch) (objects []*Object) {
	for _, batch := range batches {
		objects = append(objects, batch.Objects...)
	}
	return objects
}
