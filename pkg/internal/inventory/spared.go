package inventory

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
)

// listSparedClaims finds the PersistentVolumeClaims and VolumeSnapshots that have the label which keeps their disks.
// It gives the sources of those disks.
func (t *Tracker) listSparedClaims(
	ctx context.Context, cluster *clusteraccess.Cluster,
) (disks []Source, watches []WatchFunc, _ error) {
	claims := &sparedClaims{Tracker: t, cluster: cluster, kind: v1alpha1.AssetVolume}
	claims.resource = corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims")
	if err := claims.list(ctx); err != nil {
		return nil, nil, err
	}
	disks, watches = []Source{Volumes, Snapshots}, []WatchFunc{claims.watch}
	served, err := Served(ctx, cluster, Snapshots)
	if err != nil || len(served) == 0 {
		return disks, watches, err
	}
	snapshots := &sparedClaims{Tracker: t, cluster: cluster, kind: v1alpha1.AssetSnapshot}
	snapshots.resource = served[0].Resource.GroupVersion().WithResource("volumesnapshots")
	switch err := snapshots.list(ctx); {
	case apierrors.IsForbidden(err):
		return []Source{Volumes, Snapshots.withUnknownClaims()}, watches, nil
	case apierrors.IsNotFound(err):
		return disks, watches, nil
	default:
		return disks, append(watches, snapshots.watch), err
	}
}

// sparedClaims follows the labelled claims of one kind of resource.
type sparedClaims struct {
	*Tracker

	cluster  *clusteraccess.Cluster
	resource schema.GroupVersionResource
	kind     v1alpha1.AssetKind

	version string
	names   sets.Set[types.NamespacedName]
}

func (s *sparedClaims) list(ctx context.Context) (err error) {
	s.names = sets.New[types.NamespacedName]()
	s.version, err = clusteraccess.ListPages(ctx, s.cluster.Metadata.Resource(s.resource),
		metav1.ListOptions{LabelSelector: NoCleanup},
		func(claim *metav1.PartialObjectMetadata) { s.see(watch.Added, claim) })
	if err != nil {
		return fmt.Errorf("%s cannot be listed: %w", s.resource.Resource, err)
	}
	s.publish()
	return nil
}

// see drops a claim that is being deleted: somebody has asked for its disk's removal after all.
func (s *sparedClaims) see(change watch.EventType, claim *metav1.PartialObjectMetadata) {
	if name := (types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name}); change == watch.Deleted ||
		claim.DeletionTimestamp != nil {
		s.names.Delete(name)
	} else {
		s.names.Insert(name)
	}
}

func (s *sparedClaims) publish() {
	s.change(func(set *cloudresource.Set, now time.Time) { set.SpareClaims(s.kind, s.names.Clone(), now) })
}

// watch returns nil if the resource's CRD has been deleted, or if the kubeconfig may only list. A step lists anew
// before it deletes.
func (s *sparedClaims) watch(ctx context.Context) (err error) {
	for err == nil {
		options := metav1.ListOptions{LabelSelector: NoCleanup, ResourceVersion: s.version}
		err = clusteraccess.Watch(ctx, s.cluster.Metadata.Resource(s.resource), options,
			func(change watch.EventType, claim *metav1.PartialObjectMetadata) {
				s.see(change, claim)
				s.publish()
			})
		if clusteraccess.IsExpired(err) {
			err = s.list(ctx)
		}
	}
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return nil
	}
	return fmt.Errorf("watching %s: %w", s.resource.Resource, err)
}

func (s Source) withUnknownClaims() Source {
	observe := s.observe
	s.observe = func(object *unstructured.Unstructured) (cloudresource.Observation, bool, error) {
		seen, isResource, err := observe(object)
		seen.ClaimUnknown = true
		return seen, isResource, err
	}
	return s
}
