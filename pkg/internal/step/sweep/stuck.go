package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

const (
	// The namespace controller waits five seconds before it begins.
	namespacePatience = 8 * time.Second
	// Looking into a namespace lists every resource, so it is done seldom, and to one at a time.
	inspectionInterval = 15 * time.Second
)

// handleStuck explains the namespaces that are slow to go, and strips what the policy allows.
func (s *sweep) handleStuck(ctx context.Context, awaited []*deletion.Object) error {
	s.remember()
	var due []*deletion.Object
	for _, object := range awaited {
		if object.Resource.GroupResource() == namespaces && object.Terminating() &&
			time.Since(object.TerminatingSince) > namespacePatience && time.Since(s.inspected[object.UID]) > inspectionInterval {
			due = append(due, object)
		}
	}
	if len(due) > 0 {
		namespace := slices.MinFunc(due,
			func(a, b *deletion.Object) int { return s.inspected[a.UID].Compare(s.inspected[b.UID]) })
		held := s.heldIn(ctx, namespace.Name)
		namespace.Cause, s.inspected[namespace.UID] = s.explain(ctx, namespace.Name, held), time.Now()
		awaited = append(awaited, held...)
	}
	return s.strip(ctx, awaited)
}

// heldIn gives the objects with finalizers in a namespace, as far as they can be listed.
func (s *sweep) heldIn(ctx context.Context, namespace string) (held []*deletion.Object) {
	var mu sync.Mutex
	inParallel(ctx, s.served, isNamespaced, func(ctx context.Context, resource *clusteraccess.Resource) {
		// The namespace's conditions tell of what cannot be listed.
		_, _ = clusteraccess.ListPages(ctx, s.Cluster.Objects(resource).Namespace(namespace), metav1.ListOptions{},
			func(object item) {
				if len(object.Finalizers) > 0 && s.guard.spares(resource, object) == "" {
					mu.Lock()
					defer mu.Unlock()
					held = append(held, deletion.NewObject(resource, object))
				}
			})
	})
	return held
}

func (s *sweep) explain(ctx context.Context, name string, held []*deletion.Object) string {
	causes := []string{phrase.Optional("it has %s", deletion.DescribeHeld(held))}
	namespace, err := s.Cluster.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return phrase.Join(causes[0], "its status cannot be read: "+err.Error())
	}
	for _, condition := range namespace.Status.Conditions {
		named := len(held) > 0 &&
			(condition.Type == corev1.NamespaceContentRemaining || condition.Type == corev1.NamespaceFinalizersRemaining)
		if condition.Status == corev1.ConditionTrue && !named {
			causes = append(causes, printable.Line(condition.Message, 250))
		}
	}
	for _, finalizer := range namespace.Spec.Finalizers {
		if finalizer != corev1.FinalizerKubernetes {
			causes = append(causes, fmt.Sprintf("its spec.finalizers has %s", finalizer))
		}
	}
	return cmp.Or(phrase.Join(causes...), "the namespace controller has not finished with it")
}
