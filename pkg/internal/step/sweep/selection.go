package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/sleep"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

const (
	parallelLists = 8
	// maxSelections gives discovery time to drop a kind that has just been deleted.
	maxSelections = 4
)

type item = *metav1.PartialObjectMetadata

// container is a namespace or a CRD, whose deletion takes other objects along.
type container struct {
	resource schema.GroupResource
	name     string
}

func crdOf(resource *clusteraccess.Resource) container {
	return container{crds, resource.GroupResource().String()}
}

// selection is one look at the cluster.
type selection struct {
	*sweep

	named []*clusteraccess.Resource
	// awaited are the record's.
	awaited sets.Set[string]
	// incomplete means that an API group does not answer.
	incomplete bool
	// emptying means that there are namespaces of which it is known that nothing in them is kept.
	emptying bool

	mu      sync.Mutex
	batches []deletion.Batch
	// targets holds the containers that are to go.
	targets  map[container]*deletion.Object
	kept     []v1alpha1.Thing
	problems []error
	// blind means that something cannot be seen which decides whether a container or an operator may go.
	blind bool
	// outdated means that a resource has gone since discovery.
	outdated bool
}

// look starts over if a kind is deleted under it, which is no reason to fail.
func (s *sweep) look(ctx context.Context) (deletion.Findings, error) {
	if s.found != nil {
		s.remember()
	}
	for selections := 1; ; selections++ {
		v, err := s.selection(ctx)
		if err != nil {
			return deletion.Findings{}, err
		}
		if !v.outdated || selections == maxSelections {
			s.Keep(v.kept)
			findings := v.findings()
			s.rememberFindings(findings)
			return findings, ctx.Err()
		}
		if err := sleep.For(ctx, time.Second); err != nil {
			return deletion.Findings{}, err
		}
	}
}

// selection puts custom resources before all else, which may be their CRD, their operator or its rights.
// Webhooks go with them: one whose server has gone refuses every delete.
func (s *sweep) selection(ctx context.Context) (*selection, error) {
	served, err := s.Cluster.Discover(ctx)
	if err != nil {
		return nil, err
	}
	v := &selection{sweep: s, awaited: sets.New(s.Record.Awaited...), targets: map[container]*deletion.Object{}}
	v.discover(ctx, served)
	inParallel(ctx, v.named, isContainer, v.collect)
	if v.deletesNamespaces() {
		inParallel(ctx, s.served, isNamespaced, v.findKept)
		v.blind = v.blind || v.incomplete
	}
	v.emptying = v.deletesNamespaces() && !v.blind
	inParallel(ctx, s.served, func(resource *clusteraccess.Resource) bool { return !isContainer(resource) }, v.collect)
	v.spareUnseen()
	return v, nil
}

func isContainer(resource *clusteraccess.Resource) bool {
	return resource.GroupResource() == namespaces || resource.GroupResource() == crds
}

func isNamespaced(resource *clusteraccess.Resource) bool { return resource.Namespaced }

func inParallel(
	ctx context.Context, resources []*clusteraccess.Resource, only func(*clusteraccess.Resource) bool,
	do func(context.Context, *clusteraccess.Resource),
) {
	var group errgroup.Group
	group.SetLimit(parallelLists)
	for _, resource := range resources {
		if only(resource) {
			group.Go(func() error {
				do(ctx, resource)
				return nil
			})
		}
	}
	_ = group.Wait() // none fails
}

func (v *selection) deletesNamespaces() bool {
	for container := range v.targets {
		if container.resource == namespaces {
			return true
		}
	}
	return false
}

// findKept keeps each namespace that has a kept object in it.
func (v *selection) findKept(ctx context.Context, resource *clusteraccess.Resource) {
	for _, selector := range v.guard.selectors() {
		_, err := v.list(ctx, resource, selector, func(object item) {
			v.spareFor(container{namespaces, object.Namespace}, resource, object, "is kept")
		})
		if err != nil {
			v.fail(resource, err, false, true)
			return
		}
	}
}

// collect finds what is to go of one resource. Besides what is selected, those are the custom resources
// in a namespace that is to go, because their operator may be in it too.
func (v *selection) collect(ctx context.Context, resource *clusteraccess.Resource) {
	v.mu.Lock()
	defined, inside := v.targets[crdOf(resource)] != nil, resource.Custom() && resource.Namespaced && v.emptying
	v.mu.Unlock()
	asked := defined || slices.Contains(v.named, resource)
	if !asked && !inside {
		return
	}
	batch := deletion.Batch{Resource: resource}
	var selector string
	if !defined && !inside {
		// An object that is awaited may have lost its label.
		batch.Selector = v.selectors.Select
		if v.awaited.Len() == 0 {
			selector = batch.Selector.String()
		}
	}
	var err error
	batch.Version, err = v.list(ctx, resource, selector, func(object item) {
		chosen := asked && v.selectors.Select.Matches(labels.Set(object.Labels)) ||
			inside && v.targets[container{namespaces, object.Namespace}] != nil
		v.classify(&batch, object, chosen, defined)
	})
	if err != nil {
		v.fail(resource, err, asked, resource.Custom() || isContainer(resource))
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.batches = append(v.batches, batch)
}

// classify puts an object in the batch, or spares its CRD. defined means that the CRD is to go.
func (v *selection) classify(batch *deletion.Batch, object item, chosen, defined bool) {
	resource := batch.Resource
	switch why := v.guard.spares(resource, object); {
	case (!chosen || why != "") && object.DeletionTimestamp != nil && v.awaited.Has(shortUID(object.UID)):
		batch.Add(object).OnlyAwaited = true
	case !chosen && defined && object.DeletionTimestamp != nil:
		batch.Add(object).OnlyAwaited = true // it may need its operator
	case !chosen:
		v.spareFor(crdOf(resource), resource, object, "is not selected")
	case why != "":
		v.kept = append(v.kept, deletion.NewObject(resource, object).Thing(why))
		v.spareFor(crdOf(resource), resource, object, "is kept")
	case isContainer(resource):
		v.targets[container{resource.GroupResource(), object.Name}] = batch.Add(object)
	default:
		batch.Add(object)
	}
}

// list calls visit with the lock held.
func (v *selection) list(
	ctx context.Context, resource *clusteraccess.Resource, selector string, visit func(item),
) (version string, _ error) {
	options := metav1.ListOptions{LabelSelector: selector}
	return clusteraccess.ListPages(ctx, v.Cluster.Objects(resource).Namespace(v.Namespace), options, func(object item) {
		v.mu.Lock()
		defer v.mu.Unlock()
		visit(object)
	})
}

// spare comes too late for a container that is terminating, which is awaited.
func (v *selection) spare(which container, why string) {
	if object := v.targets[which]; object != nil && !object.Terminating() {
		v.kept = append(v.kept, object.Thing(why))
		delete(v.targets, which)
	}
}

// spareFor keeps a container for the sake of an object in it.
func (v *selection) spareFor(which container, resource *clusteraccess.Resource, object item, state string) {
	v.spare(which, fmt.Sprintf("it has %s, which %s", deletion.NewObject(resource, object), state))
}

// spareUnseen keeps the CRDs whose objects could not be looked at.
func (v *selection) spareUnseen() {
	for which := range v.targets {
		isServed := func(resource *clusteraccess.Resource) bool { return crdOf(resource) == which }
		if which.resource == crds && !slices.ContainsFunc(v.served, isServed) {
			v.spare(which, "its objects are not served, or not looked at")
		}
	}
}

// fail tolerates that the host's RBAC does not cover a resource which the policy has not asked for.
func (v *selection) fail(resource *clusteraccess.Resource, err error, asked, hidesObjects bool) {
	forbidden := v.guard.host != nil && apierrors.IsForbidden(err)
	switch {
	case forbidden && !asked:
		return
	case forbidden:
		err = fmt.Errorf("the chart's hostSweep.rules have to cover %s: %w", resource.GroupResource(), err)
	default:
		err = fmt.Errorf("%s cannot be listed: %w", resource.GroupResource(), err)
	}
	v.Logf("%v", err)
	v.mu.Lock()
	defer v.mu.Unlock()
	v.problems, v.blind = append(v.problems, err), v.blind || hidesObjects
	v.outdated = v.outdated || apierrors.IsNotFound(err)
}

func (v *selection) findings() deletion.Findings {
	var first, rest []deletion.Batch
	slices.SortFunc(v.batches,
		func(a, b deletion.Batch) int { return strings.Compare(a.Resource.String(), b.Resource.String()) })
	for _, batch := range v.batches {
		resource := batch.Resource.GroupResource()
		if isContainer(batch.Resource) {
			batch.Objects = slices.DeleteFunc(batch.Objects, func(object *deletion.Object) bool {
				return v.targets[container{resource, object.Name}] == nil && !object.OnlyAwaited
			})
		}
		switch {
		case len(batch.Objects) == 0:
		case slices.Contains(webhooks, resource):
			first = slices.Insert(first, 0, batch)
		case batch.Resource.Custom():
			first = append(first, batch)
		default:
			rest = append(rest, batch)
		}
	}
	if len(first) == 0 && !v.blind {
		first, rest = rest, nil
	}
	return deletion.Findings{Now: first, Later: rest, Problem: step.Join(v.problems...)}
}
