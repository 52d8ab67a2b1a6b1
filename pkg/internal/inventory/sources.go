package inventory

import (
	"cmp"
	"context"
	"fmt"

	snapshotv1 "github.com/kubernetes-csi/external-snapshotter/client/v4/apis/volumesnapshot/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
)

// Source is a kind of object that stands for resources.
type Source struct {
	// Resource lacks the version if a CRD brings it. Served fills that in.
	Resource *clusteraccess.Resource
	// observe reports false for an object that stands for no resource.
	observe func(*unstructured.Unstructured) (cloudresource.Observation, bool, error)
	// hasEvents means that the object's controller tells of the removal in events.
	hasEvents bool
}

func newSource[T any](
	resource schema.GroupVersionResource, kind string, observe func(*T) (cloudresource.Observation, bool),
) Source {
	return Source{
		Resource:  clusteraccess.Watchable(resource, kind),
		hasEvents: kind != cloudresource.Ingress && kind != cloudresource.Gateway,
		observe: func(object *unstructured.Unstructured) (cloudresource.Observation, bool, error) {
			var typed T
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed); err != nil {
				return cloudresource.Observation{}, false, fmt.Errorf("%s %s cannot be read: %w", kind, object.GetName(), err)
			}
			seen, isResource := observe(&typed)
			seen.ObjectKind, seen.UID = kind, object.GetUID()
			return seen, isResource, nil
		},
	}
}

// LoadBalancers gives the sources of load balancers. finalizers are a Service's cleanup finalizers beyond those
// that are known.
func LoadBalancers(finalizers []string) []Source {
	observe := func(service *corev1.Service) (cloudresource.Observation, bool) {
		return observeService(service, finalizers)
	}
	return []Source{
		newSource(corev1.SchemeGroupVersion.WithResource("services"), cloudresource.Service, observe),
		newSource(networkingv1.SchemeGroupVersion.WithResource("ingresses"), cloudresource.Ingress, observeIngress),
		newSource(schema.GroupVersionResource{Group: gatewayv1.GroupName, Resource: "gateways"}, cloudresource.Gateway,
			observeGateway),
	}
}

// The sources of volumes and snapshots.
var (
	Volumes = newSource(corev1.SchemeGroupVersion.WithResource("persistentvolumes"), cloudresource.PersistentVolume,
		observeVolume)
	Snapshots = newSource(schema.GroupVersionResource{Group: snapshotv1.GroupName, Resource: "volumesnapshotcontents"},
		cloudresource.VolumeSnapshotContent, observeSnapshot)
)

// Served gives the sources that a cluster has, each in a version that it serves.
func Served(ctx context.Context, cluster *clusteraccess.Cluster, sources ...Source) (served []Source, _ error) {
	for _, source := range sources {
		resource := *source.Resource
		if resource.Version == "" {
			var err error
			if resource.Version, err = cluster.VersionOf(ctx, resource.GroupResource()); err != nil {
				return nil, err
			}
		}
		source.Resource = &resource
		if resource.Version != "" {
			served = append(served, source)
		}
	}
	return served, nil
}

// List visits the objects that stand for resources, and gives the list's resource version. That is empty if the CRD
// has just been deleted.
func (s Source) List(
	ctx context.Context, cluster *clusteraccess.Cluster, visit func(metav1.Object, cloudresource.Observation),
) (string, error) {
	var unreadable error
	version, err := clusteraccess.ListPages(ctx, s.client(cluster), metav1.ListOptions{},
		func(object *unstructured.Unstructured) {
			seen, isResource, err := s.observe(object)
			unreadable = cmp.Or(unreadable, err)
			if isResource {
				visit(object, seen)
			}
		})
	if s.Resource.Custom() && apierrors.IsNotFound(err) {
		return "", nil
	} else if err = cmp.Or(err, unreadable); err != nil {
		return "", fmt.Errorf("%s cannot be listed: %w", s.Resource.GroupResource(), err)
	}
	return version, nil
}

func (s Source) client(cluster *clusteraccess.Cluster) dynamic.ResourceInterface {
	return cluster.Dynamic.Resource(s.Resource.GroupVersionResource)
}
