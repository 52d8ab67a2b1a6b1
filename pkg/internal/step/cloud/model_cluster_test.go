package cloud

import (
	"fmt"
	"time"

	snapshotv1 "github.com/kubernetes-csi/external-snapshotter/client/v4/apis/volumesnapshot/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// cluster is one life of a cluster. Its name is unique, and its ID need not be.
type cluster struct {
	*world

	name, id string
	api      *apiServer
	// credentials is where the step's Secret leads.
	credentials api.Location
	// lacksDiskIDs means that its CSI driver writes no cluster ID.
	lacksDiskIDs bool
	steps        []v1alpha1.Step
	objects      []*object

	teardown *v1alpha1.Teardown
	// cleared means that every gate before its cloud step is open.
	cleared, ended bool
	stopInventory  func()
	destroyedAt    time.Time
}

// object is a PersistentVolume with its claim, a VolumeSnapshotContent with its VolumeSnapshot, or a Service.
type object struct {
	*cluster

	resource *resource
	name     string
	// retain is the policy Retain, or a Service's wish to keep its floating IP. labelled is about the claim.
	retain, labelled bool
}

func (c *cluster) plant(kind api.Kind, name string) *resource {
	r := &resource{location: home, owner: c, Resource: provider.Resource{
		Kind: kind, ID: "id-of-" + name, CreatedAt: time.Now(), Owners: []string{c.id}, Maker: someMaker, MadeFor: name,
	}}
	if kind == api.Machine {
		r.Maker = nil
	} else if c.lacksDiskIDs && (kind == api.Volume || kind == api.Snapshot) {
		r.Owners = nil
	}
	c.resources = append(c.resources, r)
	return r
}

// add makes an object and what stands behind it in the cloud. For a Service that is a load balancer with a floating IP.
func (c *cluster) add(kind api.Kind) *object {
	c.mutex.Lock()
	o := &object{cluster: c, name: fmt.Sprint("object-", len(c.resources))}
	o.resource = c.plant(kind, o.name)
	if kind == api.FloatingIP {
		balancer := c.plant(api.LoadBalancer, "balancer-of-"+o.name)
		balancer.Addresses = []string{"address-of-" + o.name}
		o.resource.Addresses, o.resource.UsedBy = balancer.Addresses, []string{balancer.ID}
	}
	o.resource.object, c.objects = o, append(c.objects, o)
	c.mutex.Unlock()
	o.write(false)
	return o
}

// set is the owner's word. It does not go through the controller's route, so it works while that is down.
func (o *object) set(retain, labelled bool) *object {
	o.mutex.Lock()
	o.retain, o.labelled = retain, labelled && o.resource.Kind != api.FloatingIP
	if r := o.resource; !o.retain && !o.labelled {
		r.keptSince = time.Time{}
	} else if r.keptSince.IsZero() {
		r.keptSince, r.wasKept = time.Now(), true
	}
	o.mutex.Unlock()
	o.write(false)
	return o
}

// remove leaves the cloud's part behind unless it is to be reclaimed, as after a finalizer was stripped.
func (o *object) remove(reclaim bool) {
	o.mutex.Lock()
	o.resource.object, o.resource.gone = nil, o.resource.gone ||
		reclaim && o.resource.keptSince.IsZero() && o.resource.Kind != api.FloatingIP
	o.mutex.Unlock()
	o.write(true)
}

func (o *object) write(removed bool) {
	meta := metav1.ObjectMeta{Name: o.name, UID: types.UID(o.name)}
	claimMeta := metav1.ObjectMeta{Namespace: "shop", Name: o.name, UID: types.UID("claim-" + o.name)}
	claim := corev1.ObjectReference{Namespace: "shop", Name: o.name, UID: claimMeta.UID}
	if o.labelled {
		claimMeta.Labels = map[string]string{v1alpha1.LabelNoCleanup: "true"}
	}
	policy := map[bool]string{false: "Delete", true: "Retain"}[o.retain]
	switch o.resource.Kind {
	case api.Volume:
		o.api.write("persistentvolumeclaims", &corev1.PersistentVolumeClaim{ObjectMeta: claimMeta}, false)
		o.api.write("persistentvolumes", &corev1.PersistentVolume{ObjectMeta: meta, Spec: corev1.PersistentVolumeSpec{
			PersistentVolumeReclaimPolicy: corev1.PersistentVolumeReclaimPolicy(policy),
			ClaimRef:                      &claim,
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{VolumeHandle: o.resource.ID},
			},
		}}, removed)
	case api.Snapshot:
		o.api.write("volumesnapshots", &snapshotv1.VolumeSnapshot{ObjectMeta: claimMeta}, false)
		o.api.write("volumesnapshotcontents", &snapshotv1.VolumeSnapshotContent{
			ObjectMeta: meta,
			Status:     &snapshotv1.VolumeSnapshotContentStatus{SnapshotHandle: &o.resource.ID},
			Spec: snapshotv1.VolumeSnapshotContentSpec{
				DeletionPolicy:    snapshotv1.DeletionPolicy(policy),
				VolumeSnapshotRef: claim,
			},
		}, removed)
	default:
		meta.Annotations = map[string]string{"loadbalancer.openstack.org/keep-floatingip": fmt.Sprint(o.retain)}
		service := &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer}}
		service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: o.resource.Addresses[0]}}
		o.api.write("services", service, removed)
	}
}

// backUp does what Velero does with CSI: the snapshot has every mark, and no object.
func (c *cluster) backUp() *resource {
	o := c.add(api.Snapshot).set(true, false)
	o.remove(false)
	return o.resource
}

// restoreElsewhere makes another cluster's volume that has a copy of this one's marks, and the restoring tool's own.
func (c *cluster) restoreElsewhere() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	r := c.plant(api.Volume, fmt.Sprint("restored-", len(c.resources)))
	r.owner = nil
	r.ReadCommonMarks(map[string]string{"velero.io/backup": "nightly"})
}

// plantStranger makes a living cluster with this one's ID, which another controller looks after.
func (c *cluster) plantStranger(location api.Location) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, kind := range []api.Kind{api.Machine, api.LoadBalancer, api.Volume} {
		r := c.plant(kind, fmt.Sprint("strangers-", len(c.resources)))
		r.owner, r.location = nil, location
	}
}

func (c *cluster) exists(r *resource) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return !r.gone
}
