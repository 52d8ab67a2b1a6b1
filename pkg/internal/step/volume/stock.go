package volume

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

var (
	pods              = core("pods", "Pod")
	claims            = core("persistentvolumeclaims", "PersistentVolumeClaim")
	persistentVolumes = core("persistentvolumes", "PersistentVolume")
)

func core(resource, kind string) *reach.Resource {
	return &reach.Resource{GroupVersionResource: corev1.SchemeGroupVersion.WithResource(resource), Kind: kind, Verbs: []string{"watch"}}
}

// stock is a small record of the claims, the volumes, and the pods that hold claims.
type stock struct {
	claims  []*reap.Object
	pods    []pod
	volumes []*volume
	// kept says why claims are kept.
	kept map[types.NamespacedName]string
	// lost names the volumes that have gone from under their claims.
	lost []string
	// The versions of the lists.
	claimsAt, podsAt, volumesAt string
}

type pod struct {
	*reap.Object

	claims []types.NamespacedName
}

type volume struct {
	*reap.Object

	claim types.NamespacedName
	// kept says why, if it is.
	kept     string
	forsaken bool
}

// take lists the volumes last, so that one which is made for a claim meanwhile is among them.
func take(ctx context.Context, cluster *reach.Cluster) (_ *stock, err error) {
	s, client, all := &stock{kept: map[types.NamespacedName]string{}}, cluster.CoreV1(), metav1.ListOptions{}
	if s.claimsAt, err = reap.Each(ctx, client.PersistentVolumeClaims(metav1.NamespaceAll), all, s.addClaim); err != nil {
		return nil, fmt.Errorf("the claims cannot be listed: %w", err)
	}
	if len(s.claims) > 0 {
		if s.podsAt, err = reap.Each(ctx, client.Pods(metav1.NamespaceAll), all, s.addPod); err != nil {
			return nil, fmt.Errorf("the pods cannot be listed: %w", err)
		}
	}
	if s.volumesAt, err = reap.Each(ctx, client.PersistentVolumes(), all, s.addVolume); err != nil {
		return nil, fmt.Errorf("the volumes cannot be listed: %w", err)
	}
	return s, nil
}

func (s *stock) addClaim(claim *corev1.PersistentVolumeClaim) {
	s.claims = append(s.claims, reap.NewObject(claims, claim))
	if claim.Status.Phase == corev1.ClaimLost {
		s.lost = append(s.lost, claim.Spec.VolumeName)
	}
	if reap.IsNoCleanup(claim) {
		s.kept[types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name}] = reap.ReasonNoCleanup
	}
}

func (s *stock) addPod(from *corev1.Pod) {
	var used []types.NamespacedName
	for _, volume := range from.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			used = append(used, types.NamespacedName{Namespace: from.Namespace, Name: volume.PersistentVolumeClaim.ClaimName})
		} else if volume.Ephemeral != nil {
			used = append(used, types.NamespacedName{Namespace: from.Namespace, Name: from.Name + "-" + volume.Name})
		}
	}
	switch {
	case reap.IsNoCleanup(from):
		for _, claim := range used {
			s.kept[claim] = "pod " + from.Name + " uses it, and has the label " + reap.NoCleanup
		}
	// One that has no node does not hold a claim.
	case len(used) > 0 && from.Spec.NodeName != "":
		user := pod{Object: reap.NewObject(pods, from), claims: used}
		user.Cause = "on node " + from.Spec.NodeName
		s.pods = append(s.pods, user)
	}
}

func (s *stock) addVolume(from *corev1.PersistentVolume) {
	found := &volume{Object: reap.NewObject(persistentVolumes, from), kept: inventory.WhyKept(from), forsaken: isForsaken(from)}
	found.Asset, found.Cause = new(reap.Thing(string(v1alpha1.AssetVolume), inventory.HandleOf(from), "")), explain(from)
	if claim := from.Spec.ClaimRef; claim != nil {
		found.claim = types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name}
		if reap.IsNoCleanup(from) {
			s.kept[found.claim] = "its volume has the label " + reap.NoCleanup
		}
	}
	s.volumes = append(s.volumes, found)
}

// isForsaken reports whether a volume was deleted before it was released, so that nothing will reclaim it.
func isForsaken(volume *corev1.PersistentVolume) bool {
	return inventory.Forsaken(volume) && volume.Status.Phase != corev1.VolumeReleased
}

func (s *stock) claimsByVolume() map[types.UID]*reap.Object {
	byName, byVolume := map[types.NamespacedName]*reap.Object{}, map[types.UID]*reap.Object{}
	for _, claim := range s.claims {
		byName[types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name}] = claim
	}
	for _, volume := range s.volumes {
		byVolume[volume.UID] = byName[volume.claim]
	}
	return byVolume
}

// sort divides the stock into what has to go and what is kept.
func (s *stock) sort() (users, doomed, reclaimed reap.Batch, kept []v1alpha1.Thing) {
	users, doomed = reap.Batch{Resource: pods, Version: s.podsAt}, reap.Batch{Resource: claims, Version: s.claimsAt}
	reclaimed = reap.Batch{Resource: persistentVolumes, Version: s.volumesAt, AwaitOnly: true}
	going, staying := map[types.NamespacedName]bool{}, map[types.NamespacedName]bool{}
	for _, claim := range s.claims {
		name := types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name}
		if why := s.kept[name]; why != "" {
			staying[name], kept = true, append(kept, claim.Thing(why))
		} else {
			going[name], doomed.Objects = true, append(doomed.Objects, claim)
		}
	}
	for _, pod := range s.pods {
		if slices.ContainsFunc(pod.claims, func(claim types.NamespacedName) bool { return going[claim] }) {
			users.Objects = append(users.Objects, pod.Object)
		}
	}
	for _, volume := range s.volumes {
		if volume.kept == "" && staying[volume.claim] {
			volume.kept = "its claim is kept"
		}
		if volume.kept == "" {
			reclaimed.Objects = append(reclaimed.Objects, volume.Object)
		} else {
			kept = append(kept, reap.Thing(volume.Asset.Kind, volume.Asset.ID, volume.String()+": "+volume.kept))
		}
	}
	return users, doomed, reclaimed, kept
}

func explain(volume *corev1.PersistentVolume) string {
	cause := fmt.Sprintf("handle %s, %s", inventory.HandleOf(volume), volume.Status.Phase)
	if volume.Status.Phase == corev1.VolumeReleased && volume.Spec.CSI != nil {
		return cause + ", and not yet deleted by " + volume.Spec.CSI.Driver
	} else if volume.Status.Message != "" {
		return cause + ": " + text.Line(volume.Status.Message, 200)
	}
	return cause
}
