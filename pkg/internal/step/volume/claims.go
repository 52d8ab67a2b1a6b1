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
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/assets"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
)

var (
	pods   = core("pods", "Pod")
	claims = core("persistentvolumeclaims", "PersistentVolumeClaim")
)

func core(resource, kind string) *reach.Resource {
	return &reach.Resource{GroupVersionResource: corev1.SchemeGroupVersion.WithResource(resource), Kind: kind, Verbs: []string{"watch"}}
}

// volumeSet is what one look has found of the claims, their volumes, and the pods that hold claims.
type volumeSet struct {
	claims, pods, volumes reap.Batch
	// uses has the claims of each pod.
	uses map[*reap.Object][]types.NamespacedName
	// keptClaims says why.
	keptClaims map[types.NamespacedName]string
	kept       []v1alpha1.Thing
}

// listVolumes lists the PersistentVolumes last, so that one which is made for a claim meanwhile is among them.
// The batches hold only what has to go.
func (r *remover) listVolumes(ctx context.Context) (_ *volumeSet, err error) {
	s := &volumeSet{
		claims: reap.Batch{Resource: claims}, pods: reap.Batch{Resource: pods}, volumes: reap.Batch{Resource: inventory.Volumes.Resource, AwaitOnly: true},
		uses: map[*reap.Object][]types.NamespacedName{}, keptClaims: map[types.NamespacedName]string{},
	}
	client, all := r.Cluster.CoreV1(), metav1.ListOptions{}
	if s.claims.Version, err = reap.Each(ctx, client.PersistentVolumeClaims(metav1.NamespaceAll), all, s.addClaim); err != nil {
		return nil, fmt.Errorf("persistentvolumeclaims cannot be listed: %w", err)
	}
	if len(s.claims.Objects) > 0 {
		if s.pods.Version, err = reap.Each(ctx, client.Pods(metav1.NamespaceAll), all, s.addPod); err != nil {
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
	s.volumes.Version, err = inventory.Volumes.List(ctx, r.Cluster, func(volume metav1.Object, seen assets.Observation) {
		var spared string
		if reap.IsNoCleanup(volume) {
			s.keptClaims[seen.Claim] = "its volume has the label " + reap.NoCleanup
		} else if s.keptClaims[seen.Claim] != "" && living.Has(seen.Claim) {
			spared = "its claim is kept"
		}
		s.kept = append(s.kept, r.addAsset(&s.volumes, volume, seen, spared)...)
	})
	s.volumes.Objects = append(s.volumes.Objects, r.assets.Unlisted(s.volumes.Resource, s.volumes.Objects)...)
	s.dropKept()
	return s, err
}

func (s *volumeSet) addClaim(claim *corev1.PersistentVolumeClaim) {
	if object := s.claims.Add(claim); reap.IsNoCleanup(claim) {
		s.keptClaims[nameOf(object)] = reap.ReasonNoCleanup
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
	case reap.IsNoCleanup(pod):
		for _, claim := range used {
			s.keptClaims[claim] = "pod " + pod.Name + " uses it, and has the label " + reap.NoCleanup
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
	s.claims.Objects = slices.DeleteFunc(s.claims.Objects, func(claim *reap.Object) bool {
		if why := s.keptClaims[nameOf(claim)]; why != "" && !claim.Terminating() {
			s.kept = append(s.kept, claim.Thing(why))
			return true
		}
		going.Insert(nameOf(claim))
		return false
	})
	s.pods.Objects = slices.DeleteFunc(s.pods.Objects, func(pod *reap.Object) bool { return !going.HasAny(s.uses[pod]...) })
}

func nameOf(object *reap.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
}
