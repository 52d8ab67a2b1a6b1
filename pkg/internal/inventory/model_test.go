package inventory

import (
	"slices"
	"time"

	snapshotv1 "github.com/kubernetes-csi/external-snapshotter/client/v4/apis/volumesnapshot/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
)

const otherFinalizer = "example.com/other"

// variety is a kind of object, and the controller that looks after its part in the cloud.
type variety struct {
	name, objectKind string
	// finalizer is the controller's own, if it has one.
	finalizer string
	// complaint is the reason of its event about a failure, if it sends events.
	complaint string
	// shared means that the service controller puts its finalizer on the Service too, and announces a removal
	// in which it has no part.
	shared bool
}

var varieties = []variety{
	{"service controller", cloudresource.Service, cloudresource.ServiceFinalizer, cloudresource.SyncFailedEvent, false},
	{"AWS Load Balancer Controller", cloudresource.Service, "service.k8s.aws/resources", "", false},
	{"both of these", cloudresource.Service, "service.k8s.aws/resources", "", true},
	{"Service of an unknown controller", cloudresource.Service, "example.com/load-balancer", "", false},
	{"Service without a finalizer", cloudresource.Service, "", "", false},
	{"Ingress", cloudresource.Ingress, "ingress.k8s.aws/resources", "", false},
	{
		"provisioner with a finalizer",
		cloudresource.PersistentVolume,
		volumeFinalizers[0],
		cloudresource.VolumeDeleteFailedEvent,
		false,
	},
	{"provisioner without one", cloudresource.PersistentVolume, "", cloudresource.VolumeDeleteFailedEvent, false},
	{
		"snapshotter",
		cloudresource.VolumeSnapshotContent,
		snapshotFinalizers[0],
		cloudresource.SnapshotDeleteFailedEvent,
		false,
	},
}

// object is what the API server holds.
type object struct {
	variety

	finalizers []string
	deletedAt  *metav1.Time
	removed    bool
	// unwanted is a Service of type ClusterIP, a released PersistentVolume, or a snapshot without a handle.
	unwanted bool
}

func (o object) observe() (seen cloudresource.Observation, isResource bool) {
	meta := metav1.ObjectMeta{Name: "x", Finalizers: o.finalizers, DeletionTimestamp: o.deletedAt}
	switch o.objectKind {
	case cloudresource.Service:
		service := &corev1.Service{ObjectMeta: meta}
		if !o.unwanted {
			service.Spec.Type, service.Status.LoadBalancer.Ingress = corev1.ServiceTypeLoadBalancer, []corev1.LoadBalancerIngress{
				{IP: "192.0.2.1"},
			}
		}
		seen, isResource = observeService(service, nil)
	case cloudresource.Ingress:
		ingress := &networkingv1.Ingress{ObjectMeta: meta}
		ingress.Status.LoadBalancer.Ingress = []networkingv1.IngressLoadBalancerIngress{{IP: "192.0.2.1"}}
		seen, isResource = observeIngress(ingress)
	case cloudresource.PersistentVolume:
		volume := &corev1.PersistentVolume{ObjectMeta: meta, Spec: corev1.PersistentVolumeSpec{
			PersistentVolumeReclaimPolicy: corev1.PersistentVolumeReclaimDelete, ClaimRef: &corev1.ObjectReference{UID: "claim"},
		}}
		if volume.Status.Phase = corev1.VolumeBound; o.unwanted {
			volume.Status.Phase = corev1.VolumeReleased
		}
		seen, isResource = observeVolume(volume)
	default:
		content := &snapshotv1.VolumeSnapshotContent{ObjectMeta: meta, Status: &snapshotv1.VolumeSnapshotContentStatus{}}
		if content.Spec.DeletionPolicy = snapshotv1.VolumeSnapshotContentDelete; !o.unwanted {
			content.Status.SnapshotHandle = new("snap-1")
		}
		seen, isResource = observeSnapshot(content)
	}
	seen.ObjectKind, seen.UID = o.objectKind, "x"
	return seen, isResource
}

// model is one object, its controller and the cloud. It alone knows whether the resource exists.
type model struct {
	object

	now    time.Time
	exists bool
	// cause is the message of its controller's events.
	cause string
	// changes and events are all that has happened, in order.
	changes []object
	events  []cloudresource.Event
}

func (m *model) write(change func()) {
	if m.removed {
		return
	}
	m.finalizers = slices.Clone(m.finalizers)
	change()
	m.removed = m.deletedAt != nil && len(m.finalizers) == 0
	if m.removed && len(m.changes) > 0 && m.changes[len(m.changes)-1].deletedAt == nil {
		m.deletedAt = nil // an object without finalizers goes at once
	}
	m.changes = append(m.changes, m.object)
}

func (m *model) delete() {
	if m.deletedAt == nil {
		m.write(func() { m.deletedAt = new(cloudresource.Seconds(m.now)) })
	}
}

func (m *model) removeFinalizer(name string) {
	if slices.Contains(m.finalizers, name) {
		m.write(func() {
			m.finalizers = slices.DeleteFunc(m.finalizers, func(other string) bool { return other == name })
		})
	}
}

func (m *model) announce(reason string) {
	if m.complaint != "" && (m.objectKind == cloudresource.Service || reason == m.complaint) {
		m.events = append(
			m.events,
			cloudresource.Event{UID: "x", Reason: reason, Message: m.cause, At: cloudresource.Seconds(m.now).Time},
		)
	}
}

// isDue reports whether the controller would remove the resource. It ignores an object that has lost its finalizer.
func (m *model) isDue(guarded bool) bool {
	switch m.objectKind {
	case cloudresource.Service:
		return guarded && (m.deletedAt != nil || m.unwanted)
	case cloudresource.PersistentVolume:
		return m.unwanted && (m.deletedAt == nil || guarded)
	}
	return guarded && m.deletedAt != nil
}

// reconcile does what the real controllers do, and no more.
func (m *model) reconcile(cloudWorks bool) {
	guarded := slices.Contains(m.finalizers, m.finalizer)
	due := m.isDue(guarded)
	switch {
	case m.removed:
	case m.shared && (m.deletedAt != nil || m.unwanted) && slices.Contains(m.finalizers, cloudresource.ServiceFinalizer):
		m.removeFinalizer(cloudresource.ServiceFinalizer)
		m.events = append(
			m.events,
			cloudresource.Event{UID: "x", Reason: cloudresource.DeletedEvent, At: cloudresource.Seconds(m.now).Time},
		)
	case due && !cloudWorks:
		m.announce(cloudresource.DeletingEvent)
		m.announce(m.complaint)
	case due:
		m.announce(cloudresource.DeletingEvent)
		if m.exists = false; m.objectKind == cloudresource.VolumeSnapshotContent {
			m.write(func() { m.unwanted = true })
		} else if m.objectKind == cloudresource.PersistentVolume {
			m.delete()
		}
		m.removeFinalizer(m.finalizer)
		m.announce(cloudresource.DeletedEvent)
	case m.objectKind == cloudresource.Service && m.deletedAt == nil && !m.unwanted:
		m.announce(cloudresource.EnsuringEvent)
		if m.finalizer != "" && !guarded {
			m.write(func() { m.finalizers = append(m.finalizers, m.finalizer) })
		}
		m.exists = m.exists || cloudWorks
	}
}
