package testcloud

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
)

const driver = "disk.testcloud.example.com"

// Provision makes a disk and its volume for a claim. No pod can mount it.
func (c *Cloud) Provision(
	ctx context.Context, claim *corev1.PersistentVolumeClaim, policy corev1.PersistentVolumeReclaimPolicy,
) (*corev1.PersistentVolume, error) {
	c.mu.Lock()
	c.made++
	handle := fmt.Sprintf("disk-%d", c.made)
	c.disks[handle] = thing{namespace: claim.Namespace, id: handle}
	c.mu.Unlock()
	return c.client.CoreV1().PersistentVolumes().Create(ctx, &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{
			Name:        "pvc-" + string(claim.UID),
			Annotations: map[string]string{"pv.kubernetes.io/provisioned-by": driver},
		},
		Spec: corev1.PersistentVolumeSpec{
			AccessModes:                   claim.Spec.AccessModes,
			Capacity:                      claim.Spec.Resources.Requests,
			PersistentVolumeReclaimPolicy: policy,
			ClaimRef:                      &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: driver, VolumeHandle: handle},
			},
		},
	}, metav1.CreateOptions{})
}

// reclaim deletes released volumes. As with an older provisioner, the disk of a volume that someone
// else deletes is left behind.
func (c *Cloud) reclaim(ctx context.Context, volumes cache.SharedIndexInformer) error {
	_, err := volumes.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, object any) {
		volume := object.(*corev1.PersistentVolume)
		if volume.Spec.CSI == nil || volume.DeletionTimestamp != nil || volume.Status.Phase != corev1.VolumeReleased ||
			volume.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimDelete {
			return
		}
		go func() {
			if err := c.remove(ctx, c.disks, volume.Spec.CSI.VolumeHandle); err != nil {
				c.complain(ctx, volume, err)
			} else {
				_ = c.client.CoreV1().
					PersistentVolumes().
					Delete(ctx, volume.Name, metav1.DeleteOptions{})
				// a test notices a volume that stays
			}
		}()
	}})
	return err
}

// complain writes the event that the CSI provisioner does.
func (c *Cloud) complain(ctx context.Context, volume *corev1.PersistentVolume, err error) {
	_, _ = c.client.CoreV1().Events(metav1.NamespaceDefault).Create(ctx, &corev1.Event{ // a test notices if it is missing
		ObjectMeta:     metav1.ObjectMeta{GenerateName: volume.Name + "."},
		InvolvedObject: corev1.ObjectReference{Kind: "PersistentVolume", Name: volume.Name, UID: volume.UID},
		Type:           corev1.EventTypeWarning,
		Reason:         "VolumeFailedDelete",
		Message:        err.Error(),
		LastTimestamp:  metav1.Now(),
	}, metav1.CreateOptions{})
}
