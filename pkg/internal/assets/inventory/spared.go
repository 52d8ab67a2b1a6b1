package inventory

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/assets"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

// diskSources are Volumes and Snapshots, but they also keep a disk whose claim has the label that spares it.
func diskSources(ctx context.Context, cluster *clusteraccess.Cluster) ([]Source, error) {
	claims, err := listSpared(ctx, cluster, corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims"))
	if err != nil {
		return nil, err
	}
	served, err := Served(ctx, cluster, Snapshots)
	if err != nil {
		return nil, err
	}
	var snapshots sets.Set[types.NamespacedName]
	for _, contents := range served {
		snapshots, err = listSpared(ctx, cluster, contents.Resource.GroupVersion().WithResource("volumesnapshots"))
		// An inventory has never needed this right, so a limited kubeconfig may lack it.
		if err != nil && !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	return []Source{Volumes.sparing(claims), Snapshots.sparing(snapshots)}, nil
}

func listSpared(
	ctx context.Context, cluster *clusteraccess.Cluster, resource schema.GroupVersionResource,
) (sets.Set[types.NamespacedName], error) {
	spared := sets.New[types.NamespacedName]()
	_, err := deletion.ListPages(ctx, cluster.Metadata.Resource(resource),
		metav1.ListOptions{LabelSelector: deletion.NoCleanup}, func(claim *metav1.PartialObjectMetadata) {
			if claim.DeletionTimestamp == nil {
				spared.Insert(types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name})
			}
		})
	if err != nil {
		return nil, fmt.Errorf("%s cannot be listed: %w", resource.Resource, err)
	}
	return spared, nil
}

// sparing keeps the assets of these claims, until something asks for their removal after all.
func (s Source) sparing(claims sets.Set[types.NamespacedName]) Source {
	observe := s.observe
	s.observe = func(object *unstructured.Unstructured) (assets.Observation, bool, error) {
		seen, isAsset, err := observe(object)
		if claims.Has(seen.Claim) && seen.Wanted && !seen.Released && seen.KeptBecause == "" {
			seen.KeptBecause = "its claim has the label " + deletion.NoCleanup
		}
		return seen, isAsset, err
	}
	return s
}
