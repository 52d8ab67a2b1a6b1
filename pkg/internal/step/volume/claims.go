package volume

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

var (
	pods   = clusteraccess.Watchable(corev1.SchemeGroupVersion.WithResource("pods"), "Pod")
	claims = clusteraccess.Watchable(corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims"),
		cloudresource.PersistentVolumeClaim)
)

// volumeSet is what one look has found of the claims, their volumes, and the pods that hold claims.
type volumeSet struct {
	claims, pods, volumes deletion.Batch
	// uses has the claims of each pod.
	uses map[*deletion.Object][]types.NamespacedName
	// keptClaims says why.
	keptClaims map[types.NamespacedName]string
	kept       []v1alpha1.Thing
}

// listVolumes lists the PersistentVolumes last, so that one which is made for a claim meanwhile is among them.
// The batches hold only what has to go.
func (r *remover) listVolumes(ctx context.Context) (_ *volumeSet, err error) {
	s := &volumeSet{
		claims:     deletion.Batch{Resource: claims},
		pods:       deletion.Batch{Resource: pods},
		volumes:    deletion.Batch{Resource: inventory.Volumes.Resource, AwaitOnly: true},
		uses:       map[*deletion.Object][]types.NamespacedName{},
		keptClaims: map[types.NamespacedName]string{},
	}
	client, all := r.Cluster.CoreV1(), metav1.ListOptions{}
	if s.claims.Version, err = clusteraccess.ListPages(ctx, client.PersistentVolumeClaims(metav1.NamespaceAll), all,
		s.addClaim); err != nil {
		return nil, fmt.Errorf("persistentvolumeclaims cannot be listed: %w", err)
	}
	if len(s.claims.Objects) > 0 {
		if s.pods.Version, err = clusteraccess.ListPages(ctx, client.Pods(metav1.NamespaceAll), all, s.addPod); err != nil {
			return nil, fmt.Errorf("pods cannot be listed: %w", err)
		}
	}
	// A claim that is being deleted cannot be kept.
	living := sets.New[types.NamespacedName]()
	for _, claim := range s.claims.Objects {
		if !claim.Terminating() {
			living.Insert(nameOf(claim))
		}
	}
	s.volumes.Version, err = inventory.Volumes.List(
		ctx,
		r.Cluster,
		func(volume metav1.Object, seen cloudresource.Observation) {
			var spared string
			if inventory.IsNoCleanup(volume) {
				s.keptClaims[seen.Claim] = "its PersistentVolume has the label " + inventory.NoCleanup
			} else if s.keptClaims[seen.Claim] != "" && living.Has(seen.Claim) {
				spared = "its PersistentVolumeClaim is kept"
			}
			s.kept = append(s.kept, r.addObject(&s.volumes, volume, seen, spared)...)
		},
	)
	r.resources.AddUnlisted(&s.volumes)
	s.dropKept()
	return s, err
}

func (s *volumeSet) addClaim(claim *corev1.PersistentVolumeClaim) {
	if object := s.claims.Add(claim); inventory.IsNoCleanup(claim) {
		s.keptClaims[nameOf(object)] = inventory.ReasonNoCleanup
	}
}

func (s *volumeSet) addPod(pod *corev1.Pod) {
	var used []types.NamespacedName
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			used = append(used, types.NamespacedName{Namespace: pod.Namespace, Name: volume.PersistentVolumeClaim.ClaimName})
		} else if volume.Ephemeral != nil {
			used = append(used, types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name + "-" + volume.Name})
		}
	}
	switch {
	case inventory.IsNoCleanup(pod):
		for _, claim := range used {
			s.keptClaims[claim] = "pod " + pod.Name + " uses it, and has the label " + inventory.NoCleanup
		}
	// One that has no node does not hold a claim.
	case len(used) > 0 && pod.Spec.NodeName != "":
		user := s.pods.Add(pod)
		user.Cause, s.uses[user] = "on node "+pod.Spec.NodeName, used
	}
}

// dropKept takes out the claims that stay, and the pods that use no other.
func (s *volumeSet) dropKept() {
	going := sets.New[types.NamespacedName]()
	s.claims.Objects = slices.DeleteFunc(s.claims.Objects, func(claim *deletion.Object) bool {
		if why := s.keptClaims[nameOf(claim)]; why != "" && !claim.Terminating() {
			s.kept = append(s.kept, claim.Thing(why))
			return true
		}
		going.Insert(nameOf(claim))
		return false
	})
	s.pods.Objects = slices.DeleteFunc(s.pods.Objects,
		func(pod *deletion.Object) bool { return !going.HasAny(s.uses[pod]...) })
}

func nameOf(object *deletion.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
}
