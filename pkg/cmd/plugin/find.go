package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/conversion"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// namePrefix is what kubectl puts before the name of a Teardown.
const namePrefix = "teardown." + v1alpha1.GroupName + "/"

var errNoSuchName = errors.New("no Teardown or cluster is named")

// find takes a Teardown's name, or a cluster's name or technical ID.
func (s *session) find(ctx context.Context, name string) (*v1alpha1.Teardown, error) {
	name = strings.TrimPrefix(name, namePrefix)
	if len(validation.IsDNS1123Label(name)) == 0 {
		teardown := &v1alpha1.Teardown{}
		// A cluster may be named like another's Teardown, so the namespace counts here too.
		err := s.client.Get(ctx, client.ObjectKey{Name: name}, teardown)
		if client.IgnoreNotFound(err) != nil || err == nil && s.covers(teardown) {
			conversion.Teardown(teardown)
			return teardown, err
		}
	}
	all, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	return s.choose(all, name)
}

// choose is find within a list, which it changes.
func (s *session) choose(all []v1alpha1.Teardown, name string) (*v1alpha1.Teardown, error) {
	name = strings.TrimPrefix(name, namePrefix)
	if i := slices.IndexFunc(all, func(teardown v1alpha1.Teardown) bool { return teardown.Name == name }); i >= 0 {
		return &all[i], nil
	}
	matches := slices.DeleteFunc(all, func(teardown v1alpha1.Teardown) bool {
		cluster := teardown.Spec.Cluster
		return cluster.Name != name && qualifiedName(cluster) != name && (name == "" || cluster.TechnicalID() != name)
	})
	if len(matches) == 0 {
		return nil, fmt.Errorf("%w %q; \"kubectl teardown list\" shows them", errNoSuchName,
			path.Join(s.namespace, name))
	}
	if slices.ContainsFunc(matches, func(other v1alpha1.Teardown) bool {
		return other.Spec.Cluster.Kind != matches[0].Spec.Cluster.Kind ||
			other.Spec.Cluster.Namespace != matches[0].Spec.Cluster.Namespace
	}) {
		return nil, ambiguous(name, matches)
	}
	// What is left is one name, used again and again.
	slices.SortStableFunc(matches, func(a, b v1alpha1.Teardown) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time),
			cmp.Compare(a.Annotations[v1alpha1.AnnotationCopyOf], b.Annotations[v1alpha1.AnnotationCopyOf]))
	})
	if len(matches) > 1 {
		fmt.Fprintf(s.ErrOut, "%d clusters have had this name; this is the newest, %s.\n", len(matches), matches[0].Name)
	}
	return &matches[0], nil
}

func ambiguous(name string, matches []v1alpha1.Teardown) error {
	message := fmt.Sprintf("several clusters are named %q; add --namespace, or give the Teardown's name:", name)
	for _, match := range matches {
		cluster := match.Spec.Cluster
		message += fmt.Sprintf("\n  %s  %s %s  %s", match.Name, cluster.Kind, qualifiedName(cluster), match.Status.Phase)
	}
	return errors.New(message)
}

// list gives the Teardowns of the clusters in the session's namespace, or in all.
func (s *session) list(ctx context.Context) ([]v1alpha1.Teardown, error) {
	var list v1alpha1.TeardownList
	err := s.client.List(ctx, &list)
	for i := range list.Items {
		conversion.Teardown(&list.Items[i])
	}
	return slices.DeleteFunc(list.Items, func(teardown v1alpha1.Teardown) bool { return !s.covers(&teardown) }), err
}

func (s *session) covers(teardown *v1alpha1.Teardown) bool {
	return s.namespace == "" || teardown.Spec.Cluster.Namespace == s.namespace
}

func qualifiedName(cluster v1alpha1.Cluster) string {
	return path.Join(cluster.Namespace, cluster.Name)
}
