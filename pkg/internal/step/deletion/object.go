// Package deletion is the loop that the sweep, loadBalancers and volumes steps share: list objects, delete them, and
// wait until they are gone. Of each object it holds a small record, never the object.
package deletion

import (
	"cmp"
	"hash/maphash"
	"path"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// Object is what is known of an object that has to go.
type Object struct {
	Resource        *clusteraccess.Resource
	Namespace, Name string
	UID             types.UID
	Finalizers      []string
	// TerminatingSince is zero until its deletion has been accepted.
	TerminatingSince time.Time
	// Gone means that it has left the API.
	Gone bool
	// OnlyAwaited means that it is not known to be selected, so it is neither deleted nor stripped.
	OnlyAwaited bool
	// Cause is what a step knows about why it is still awaited, beyond its finalizers.
	Cause string
	// Asset is what it stands for outside the cluster, if anything.
	Asset *v1alpha1.Thing

	// manager is the field manager that made it.
	manager string
	// labels is a digest of those that the look found.
	labels uint64
	// Of its deletion.
	refusals int
	refusal  string
	retryAt  time.Time
}

// NewObject keeps no reference to what it is given, so that a page of a list can be freed.
func NewObject(resource *clusteraccess.Resource, from metav1.Object) *Object {
	object := &Object{
		Resource:  resource,
		Namespace: from.GetNamespace(),
		Name:      from.GetName(),
		UID:       from.GetUID(),
		labels:    digestLabels(from),
	}
	object.update(from)
	var earliest *metav1.Time
	for _, entry := range from.GetManagedFields() {
		if entry.Subresource == "" && (earliest == nil || entry.Time.Before(earliest)) {
			earliest, object.manager = entry.Time, entry.Manager
		}
	}
	return object
}

var digestSeed = maphash.MakeSeed()

func digestLabels(of metav1.Object) uint64 {
	return maphash.String(digestSeed, labels.Set(of.GetLabels()).String())
}

// AddVanished is for an object that has left the API, and whose resource is still awaited.
func (b *Batch) AddVanished(key string, uid types.UID, resource v1alpha1.Thing) {
	namespace, name := path.Split(key)
	b.Objects = append(b.Objects, &Object{
		Resource:  b.Resource,
		Namespace: strings.TrimSuffix(namespace, "/"),
		Name:      name,
		UID:       uid,
		Gone:      true,
		Asset:     &resource,
	})
}

func (o *Object) update(from metav1.Object) {
	o.Finalizers = from.GetFinalizers()
	if since := from.GetDeletionTimestamp(); since != nil {
		o.TerminatingSince = since.Time
	}
}

// Terminating reports whether its deletion has been accepted.
func (o *Object) Terminating() bool { return !o.TerminatingSince.IsZero() }

// id gives NAMESPACE/NAME, or the name alone.
func (o *Object) id() string { return path.Join(o.Namespace, o.Name) }

// String gives the kind and the id.
func (o *Object) String() string { return o.Resource.String() + " " + o.id() }

// Thing names the object in a status.
func (o *Object) Thing(note string) v1alpha1.Thing {
	return Thing(o.Resource.String(), o.id(), note)
}

// Thing bounds what a cluster has said, for a status.
func Thing(kind, id, note string) v1alpha1.Thing {
	const limit = 300
	return v1alpha1.Thing{
		Kind: printable.Line(kind, limit),
		ID:   printable.Line(id, limit),
		Note: printable.Line(note, limit),
	}
}

// key has the name too, because an extension API server may give no UID.
type key struct {
	resource        *clusteraccess.Resource
	namespace, name string
	uid             types.UID
}

func (o *Object) key() key { return key{o.Resource, o.Namespace, o.Name, o.UID} }

func compare(a, b *Object) int {
	return cmp.Or(cmp.Compare(a.Resource.Kind, b.Resource.Kind), cmp.Compare(a.Namespace, b.Namespace),
		cmp.Compare(a.Name, b.Name), cmp.Compare(a.UID, b.UID))
}

// Batch holds the objects from one list that have to go.
type Batch struct {
	Resource *clusteraccess.Resource
	// Version is the list's, so that a watch misses nothing after it. Without one, there was no list.
	Version string
	// Selector, if it is set, chooses the new objects that call for another look.
	Selector labels.Selector
	Objects  []*Object
	// AwaitOnly is for objects that something else deletes.
	AwaitOnly bool
}

// Add keeps a record of an object.
func (b *Batch) Add(from metav1.Object) *Object {
	object := NewObject(b.Resource, from)
	b.Objects = append(b.Objects, object)
	return object
}

// deletes reports whether an object of the batch has yet to be deleted, and not just awaited.
func (b Batch) deletes(object *Object) bool {
	return !b.AwaitOnly && !object.Gone && !object.Terminating()
}
