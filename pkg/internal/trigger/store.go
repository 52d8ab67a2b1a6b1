package trigger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/objectname"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

const (
	holderIndex = "holder"
	// stopPatience keeps a pod that will not go from failing a living cluster for ever.
	stopPatience = 2 * time.Minute
)

// TeardownStore keeps one Teardown for each cluster.
type TeardownStore struct {
	client    client.Client
	apiReader client.Reader
	inputs    inputs.Store
	// These hold each trigger's, by the kind of its holder.
	rechecks       map[string]Recheck
	clusterObjects map[string]ClusterObject
}

// NewTeardownStore has to be called once for a manager, before it starts.
func NewTeardownStore(ctx context.Context, mgr manager.Manager, inputs inputs.Store) (*TeardownStore, error) {
	teardownStore := &TeardownStore{
		client: mgr.GetClient(), apiReader: mgr.GetAPIReader(), inputs: inputs,
		rechecks: map[string]Recheck{}, clusterObjects: map[string]ClusterObject{},
	}
	return teardownStore, mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.Teardown{}, holderIndex,
		func(object client.Object) []string {
			return []string{holderKey(object.(*v1alpha1.Teardown).Spec.Holder)}
		})
}

// UncachedTeardownStore is for a program without a manager. It cannot answer HeldBy.
func UncachedTeardownStore(uncached client.Client, inputs inputs.Store) *TeardownStore {
	return &TeardownStore{client: uncached, apiReader: uncached, inputs: inputs}
}

func holderKey(holder v1alpha1.Holder) string {
	return holder.Kind + "/" + holder.Namespace + "/" + holder.Name
}

// Describe gives the spec of a living cluster's Teardown. origin says where the config is from.
func Describe(cluster v1alpha1.Cluster, holder v1alpha1.Holder, config []byte, origin string) v1alpha1.TeardownSpec {
	spec := v1alpha1.TeardownSpec{Cluster: cluster, Holder: holder}
	var err error
	if spec.Choices, err = plan.ParseConfig(config); err != nil {
		spec.ConfigError = printable.Line(fmt.Sprintf("%s cannot be read: %v", origin, err), 400)
	}
	return spec
}

// CreationOf is nil for an object that does not say when it was created.
func CreationOf(object metav1.Object) *metav1.Time {
	if created := object.GetCreationTimestamp(); !created.IsZero() {
		return &created
	}
	return nil
}

func keyOf(cluster v1alpha1.Cluster) client.ObjectKey {
	return client.ObjectKey{Name: objectname.New(cluster.Name, 63, string(cluster.UID))}
}

// Record creates the cluster's Teardown or brings it up to date. That arms it, or starts it if the spec
// confirms the deletion or abandons it.
func (l *TeardownStore) Record(ctx context.Context, spec v1alpha1.TeardownSpec) (*v1alpha1.Teardown, error) {
	teardown, err := l.record(ctx, l.client, spec)
	// The controller writes status at the same time, and the cache lags behind both.
	for tries := 0; tries < 5 && (apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)); tries++ {
		teardown, err = l.record(ctx, l.apiReader, spec)
	}
	if err != nil {
		return nil, fmt.Errorf("saving Teardown %s: %w", keyOf(spec.Cluster).Name, err)
	}
	return teardown, nil
}

func (l *TeardownStore) record(
	ctx context.Context, reader client.Reader, spec v1alpha1.TeardownSpec,
) (*v1alpha1.Teardown, error) {
	key, teardown := keyOf(spec.Cluster), &v1alpha1.Teardown{}
	err := reader.Get(ctx, key, teardown)
	if apierrors.IsNotFound(err) {
		teardown = &v1alpha1.Teardown{ObjectMeta: metav1.ObjectMeta{Name: key.Name}}
		merge(teardown, spec)
		return teardown, l.client.Create(ctx, teardown)
	}
	if err != nil || teardown.Status.Phase.Ended() {
		return teardown, err
	}
	return teardown, l.update(ctx, teardown, func() { merge(teardown, spec) })
}

// merge takes nothing back once a teardown has started. Its owner can still correct the config.
func merge(teardown *v1alpha1.Teardown, spec v1alpha1.TeardownSpec) {
	plan.KeepAsAtDeletion(teardown, &spec)
	if teardown.Started() {
		teardown.Spec.Choices, teardown.Spec.ConfigError, teardown.Spec.AtDeletion = spec.Choices, spec.ConfigError, spec.AtDeletion
		teardown.Spec.Abandon = cmp.Or(teardown.Spec.Abandon, spec.Abandon)
		return
	}
	spec.Holder.Declared = spec.Holder.Declared || teardown.Spec.Holder.Declared
	if teardown.Spec.APIServer == v1alpha1.APIServerStarted {
		spec.APIServer = v1alpha1.APIServerStarted
	}
	if known := teardown.Spec.SecondHold; known != nil && known.Declared && spec.SecondHold != nil {
		spec.SecondHold.Declared = true
	}
	spec.Overrides = teardown.Spec.Overrides
	teardown.Spec = spec
	metav1.SetMetaDataLabel(&teardown.ObjectMeta, v1alpha1.LabelClusterUID, string(spec.Cluster.UID))
	if teardown.Started() {
		controllerutil.AddFinalizer(teardown, v1alpha1.Finalizer)
	}
}

func (l *TeardownStore) update(ctx context.Context, teardown *v1alpha1.Teardown, change func()) error {
	before := teardown.DeepCopy()
	change()
	if equality.Semantic.DeepEqual(before, teardown) {
		return nil
	}
	// This ends the tracking of field owners, which has no use here, and makes each status write dearer.
	teardown.ManagedFields = []metav1.ManagedFieldsEntry{{}}
	return l.client.Patch(ctx, teardown, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

// Fresh reads a cluster's Teardown past the cache. It is nil if there is none.
func (l *TeardownStore) Fresh(ctx context.Context, cluster v1alpha1.Cluster) (*v1alpha1.Teardown, error) {
	teardown := &v1alpha1.Teardown{}
	if err := l.apiReader.Get(ctx, keyOf(cluster), teardown); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return teardown, nil
}

// HeldBy gives the Teardowns whose clusters the holder, or an earlier one of that name, has not released.
func (l *TeardownStore) HeldBy(ctx context.Context, holder v1alpha1.Holder) ([]v1alpha1.Teardown, error) {
	var list v1alpha1.TeardownList
	err := l.client.List(ctx, &list, client.MatchingFields{holderIndex: holderKey(holder)})
	return slices.DeleteFunc(list.Items,
		func(teardown v1alpha1.Teardown) bool { return teardown.Spec.Holder.Released }), err
}

// Disarm removes the saved inputs and the Teardown of a cluster that leaves alive, unless it has
// started since it was read.
func (l *TeardownStore) Disarm(ctx context.Context, teardown *v1alpha1.Teardown) error {
	if teardown.Started() {
		return errors.New("teardown " + teardown.Name + " has started, and cannot be disarmed")
	}
	if len(teardown.Status.SavedInputs) > 0 {
		if err := l.inputs.Discard(ctx, teardown); err != nil {
			return err
		}
	}
	unchanged := client.Preconditions{UID: &teardown.UID, ResourceVersion: &teardown.ResourceVersion}
	return client.IgnoreNotFound(l.client.Delete(ctx, teardown, unchanged))
}

// DisarmCluster is Disarm for whichever Teardown a cluster has now, if any.
func (l *TeardownStore) DisarmCluster(ctx context.Context, cluster v1alpha1.Cluster) error {
	teardown, err := l.Fresh(ctx, cluster)
	if teardown == nil {
		return err
	}
	return l.Disarm(ctx, teardown)
}

// Abandon ends a teardown that has started.
func (l *TeardownStore) Abandon(ctx context.Context, teardown *v1alpha1.Teardown, cause v1alpha1.Cause) error {
	return l.update(ctx, teardown, func() { teardown.Spec.Abandon = &cause })
}

// SaveUnheld records why the platform has stopped waiting for a teardown that has started. The first cause stays.
func (l *TeardownStore) SaveUnheld(ctx context.Context, teardown *v1alpha1.Teardown, cause string) error {
	return l.update(ctx, teardown, func() { teardown.Spec.Unheld = cmp.Or(teardown.Spec.Unheld, cause) })
}

// Unheld settles a Teardown whose cluster no longer has the finalizer. One that has ended becomes a
// receipt. One that is armed starts nothing, and one that runs goes on unless its cluster was replaced.
func (l *TeardownStore) Unheld(ctx context.Context, teardown *v1alpha1.Teardown, doubt v1alpha1.Cause) error {
	return client.IgnoreNotFound(l.update(ctx, teardown, func() {
		if !teardown.Status.Phase.Ended() && teardown.Spec.Abandon == nil {
			teardown.Spec.Doubt = &doubt
		}
		teardown.Spec.Holder.Released = teardown.Status.Phase.Ended()
		if teardown.Spec.Holder.Released && !plan.WasDeletedWhileRunning(teardown) {
			controllerutil.RemoveFinalizer(teardown, v1alpha1.Finalizer)
		}
	}))
}

var (
	// Vanished is the doubt about a cluster that lost its finalizer.
	Vanished = v1alpha1.Cause{
		Reason:  reason.ClusterVanished,
		Message: "someone removed the finalizer, so it is unknown whether the cluster was deleted or moved",
	}
	// Replaced is the doubt about a vanished cluster whose name is in use again.
	Replaced = v1alpha1.Cause{
		Reason:  reason.ClusterReplaced,
		Message: "the cluster vanished and another has its name, whose things the steps might reach",
	}
)
