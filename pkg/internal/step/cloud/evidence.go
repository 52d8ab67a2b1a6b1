package cloud

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const (
	// listPatience is what a cluster gets that cannot be listed. It may never answer again.
	listPatience, listTimeout = 10 * time.Second, 2 * time.Minute
	// watchPatience is what the inventory gets to save a removal that its watch has just seen.
	watchPatience = 5 * time.Second
	evidencePoll  = 500 * time.Millisecond
)

// evidence is what Kubernetes says about the cluster's resources. No cloud can show it.
type evidence struct {
	cloudresource.Saved

	// isFresh means that the cluster was listed just now.
	isFresh bool
	// keeps are the kinds that a policy keeps, and mayKeep says that a policy which cannot be read may do so.
	keeps   []v1alpha1.AssetKind
	mayKeep bool
	// hasOtherCloudSteps means that the cluster may be in more than one region.
	hasOtherCloudSteps bool
	// namesake is set while another cluster with the same ID may live.
	namesake *step.Failure
}

func (t *task) gatherEvidence(ctx context.Context) (known evidence, _ error) {
	current, listErr := t.listCluster(ctx)
	if err := t.refresh(ctx, t.APIReader); err != nil {
		return known, err
	}
	for began := time.Now(); listErr == nil && t.inventoryLags(current) && time.Since(began) < watchPatience && t.pause(ctx, evidencePoll); {
		if err := t.refresh(ctx, t.APIReader); err != nil {
			return known, err
		}
	}
	known = evidence{Saved: merge(t.Teardown, current, listErr == nil), isFresh: listErr == nil}
	if listErr != nil && !plan.NeverHadAPIServer(t.Teardown) && !wasWatchedToTheEnd(t.Teardown) {
		known.Gap = cmp.Or(known.Gap, printable.SteadyLine("the cluster cannot be listed: "+listErr.Error(), 300))
	}
	work, err := t.Plan(ctx, t.Teardown)
	if err != nil {
		return known, err
	}
	for _, other := range work.Steps {
		known.keeps = append(known.keeps, plan.DefinitionOf(other.Definition).Keeps()...)
		known.hasOtherCloudSteps = known.hasOtherCloudSteps || other.Definition.Cloud != nil && other.ID != t.Step
	}
	known.mayKeep = work.Held()
	return known, t.addNamesakes(ctx, &known)
}

var errReleased = errors.New("it has been released")

func (t *task) listCluster(ctx context.Context) (cloudresource.Saved, error) {
	// The kubeconfig of a cluster that has been released may be another's by now.
	if plan.IsRerun(t.Teardown.Status) {
		return cloudresource.Saved{}, errReleased
	} else if t.Rehearsing() && t.Teardown.Spec.Cluster.Hibernated() {
		return cloudresource.Saved{}, errors.New("it is hibernated")
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	for began := time.Now(); ; {
		current, err := inventory.ListNow(ctx, t.Routes, t.Teardown)
		_, isAbsent := errors.AsType[clusteraccess.Absence](err)
		if err == nil || isAbsent || t.Rehearsing() || releasedAt(t.Teardown) != nil || time.Since(began) >= listPatience ||
			!t.pause(ctx, evidencePoll) {
			return current, err
		}
	}
}

// pause reports false if the attempt is to end.
func (t *task) pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-t.Journal.Stop():
	case <-time.After(duration):
		return true
	}
	return false
}

// inventoryLags reports whether the inventory has yet to save the end of an object that it watches.
func (t *task) inventoryLags(current cloudresource.Saved) bool {
	saved, listed := inventoryOf(t.Teardown), byUID(current.Assets)
	return saved.WatchedSince != nil && saved.FailingSince == nil &&
		slices.ContainsFunc(saved.Assets, func(resource v1alpha1.Asset) bool {
			return !resource.Vanished && !resource.Unwatched && resource.State == v1alpha1.AssetAwaited &&
				listed[resource.UID] == nil
		})
}

func byUID(all []v1alpha1.Asset) map[types.UID]*v1alpha1.Asset {
	found := map[types.UID]*v1alpha1.Asset{}
	for i := range all {
		found[all[i].UID] = &all[i]
	}
	return found
}

// releasedAt is when the platform became free to delete the cluster's API server. It is nil until then.
func releasedAt(teardown *v1alpha1.Teardown) *metav1.Time {
	if teardown.Spec.Unheld != "" {
		return teardown.Spec.Cluster.DeletionTimestamp
	}
	return teardown.Status.FirstStageFinishedAt
}

// wasWatchedToTheEnd reports whether the inventory saw all that an owner did, up to the deletion of the API server.
func wasWatchedToTheEnd(teardown *v1alpha1.Teardown) bool {
	until, released := inventoryOf(teardown).WatchedUntil, releasedAt(teardown)
	return until != nil && released != nil && !until.Before(released)
}

// merge joins what the cluster has now with what the inventory and the steps have saved. A resource is Unwatched unless its
// latest state is known: its object is in the current list, or was seen to go.
func merge(teardown *v1alpha1.Teardown, current cloudresource.Saved, isFresh bool) cloudresource.Saved {
	saved := inventoryOf(teardown)
	merged := cloudresource.Saved{Assets: slices.Clone(current.Assets), OmitsKept: current.OmitsKept || saved.OmitsKept}
	merged.Gap = cmp.Or(current.Gap, inventory.GapOf(teardown))
	index := map[types.UID]int{}
	for i, resource := range merged.Assets {
		index[resource.UID] = i
	}
	add := func(resource v1alpha1.Asset, isCurrent bool) {
		if _, known := index[resource.UID]; !known {
			resource.Unwatched = resource.Unwatched || !isCurrent
			index[resource.UID], merged.Assets = len(merged.Assets), append(merged.Assets, resource)
		}
	}
	for _, resource := range saved.Assets {
		sawItGo := resource.Vanished && saved.WatchedSince != nil && !resource.Since.Before(saved.WatchedSince)
		if !cloudresource.WentWhileLiving(resource, teardown.Spec.Cluster.DeletionTimestamp) {
			add(resource, sawItGo || !resource.Vanished && !isFresh && wasWatchedToTheEnd(teardown))
		}
	}
	for _, status := range teardown.Status.Steps {
		record := ptr.Deref(status.Record, v1alpha1.Record{})
		merged.OmitsKept = merged.OmitsKept || record.OmitsKept
		for _, resource := range record.Assets {
			// What a step has told an operator is kept stays so.
			if add(resource, resource.State == v1alpha1.AssetGone); resource.State == v1alpha1.AssetKept {
				merged.Assets[index[resource.UID]].State = resource.State
			}
		}
	}
	return merged
}
