package teardown

import (
	"context"
	"fmt"
	"path"
	"time"

	"github.com/gardener/gardener/pkg/controllerutils"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// namesakePoll is how soon a rerun notices a new cluster of its name. No trigger follows a released teardown.
const namesakePoll = 2 * time.Second

// findNamesake gives engine.Facts.Namesake. What cannot be read counts as a namesake.
func (r *Reconciler) findNamesake(ctx context.Context, teardown *v1alpha1.Teardown) string {
	if !engine.WantsRerun(teardown) {
		return ""
	}
	cluster := teardown.Spec.Cluster
	var others v1alpha1.TeardownList
	inUse, err := r.NameIsInUse(ctx, teardown.Spec.Holder)
	if err == nil {
		err = r.Client.List(ctx, &others, client.UnsafeDisableDeepCopy)
	}
	if err != nil {
		return printable.SteadyLine("it is unknown whether a cluster of this name exists: "+err.Error(), 400)
	} else if inUse {
		return fmt.Sprintf("a cluster named %s exists, whose things the steps might reach",
			path.Join(cluster.Namespace, cluster.Name))
	}
	ids := cloudIDsOf(teardown)
	for i := range others.Items {
		other := &others.Items[i]
		if other.Spec.Holder.Released || len(ids) == 0 {
			continue
		}
		if shared := sets.List(ids.Intersection(cloudIDsOf(other))); len(shared) > 0 {
			return fmt.Sprintf("cluster %s has the cloud ID %s too, so the steps might reach its things",
				path.Join(other.Spec.Cluster.Namespace, other.Spec.Cluster.Name), shared[0])
		}
	}
	return ""
}

func cloudIDsOf(teardown *v1alpha1.Teardown) sets.Set[string] {
	ids := sets.New(teardown.Spec.Cluster.TechnicalID())
	for _, account := range teardown.Status.CloudAccounts {
		ids.Insert(account.ClusterID)
	}
	return ids.Delete("")
}

// finishRerun removes the finalizer, as the trigger has done after the first run. A Teardown that was deleted meanwhile
// is kept until retention removes it.
func (r *Reconciler) finishRerun(ctx context.Context, teardown *v1alpha1.Teardown) error {
	if !plan.IsRerun(teardown.Status) || plan.WasDeletedWhileRunning(teardown) ||
		!controllerutil.ContainsFinalizer(teardown, v1alpha1.Finalizer) {
		return nil
	}
	return client.IgnoreNotFound(controllerutils.RemoveFinalizers(ctx, r.Client, teardown, v1alpha1.Finalizer))
}
