// Package inputs reads the Secrets and ConfigMaps that steps take from beside a cluster, and keeps
// copies of them. They are read by name, and never cached.
package inputs

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/objectname"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// Store reads inputs and keeps their copies.
type Store struct {
	Client    client.Writer
	APIReader client.Reader
	// Namespace holds the copies, the shared inputs, and the inputs of clusters that have no namespace.
	Namespace string
}

// Resolved is what a step's inputs are now.
type Resolved struct {
	// Found has an entry for each input, unless there is a Problem.
	Found []Object
	// Digest changes whenever an input appears, changes or goes. It tells nothing of their contents.
	Digest string
	// Problem is about the first input that cannot be used.
	Problem *v1alpha1.Cause
}

// Resolve prefers the live object. Only its absence, never an error, leads to the saved copy.
func (s Store) Resolve(
	ctx context.Context, teardown *v1alpha1.Teardown, inputs []plan.Input, parameters map[string]string,
) Resolved {
	var resolved Resolved
	var versions []string
	for _, input := range inputs {
		object, problem := s.resolve(ctx, teardown, input, parameters)
		if problem != nil && resolved.Problem == nil {
			resolved.Problem = plan.Causef(problem.Reason, "input %s: %s", input.Name, problem.Message)
		}
		resolved.Found, versions = append(resolved.Found, object), append(versions, object.version)
	}
	if len(inputs) > 0 {
		resolved.Digest = objectname.New("", 63, versions...)
	}
	return resolved
}

func (s Store) resolve(
	ctx context.Context, teardown *v1alpha1.Teardown, input plan.Input, parameters map[string]string,
) (Object, *v1alpha1.Cause) {
	source, err := plan.InputSource(input.Input, plan.Variables{Cluster: teardown.Spec.Cluster, Parameters: parameters})
	if err != nil {
		return Object{}, plan.Causef(reason.InputInvalid, "%v", err)
	}
	key := s.liveKey(teardown, source)
	if input.Shared {
		key.Namespace = s.Namespace
	} else if standIn := plan.RerunInput(teardown, input); standIn != "" {
		key, input.KeepCopy = client.ObjectKey{Namespace: s.Namespace, Name: standIn}, false
	}
	subject := fmt.Sprintf("%s %s", source.Kind, key)
	object, err := s.readLive(ctx, source.Kind, key)
	missing := "does not exist"
	if apierrors.IsNotFound(err) && input.KeepCopy {
		object, err = s.read(ctx, source.Kind, s.copyKey(teardown, source))
		missing += ", and no copy of it was saved"
	}
	switch {
	case apierrors.IsNotFound(err):
		return object, plan.Causef(reason.InputMissing, "%s %s", subject, missing)
	case err != nil:
		return object, plan.Causef(reason.InputUnavailable, "%s cannot be read: %v", subject, err)
	case object.isEmpty():
		return object, plan.Causef(reason.InputEmpty, "%s is empty", subject)
	case input.Key != "" && object.Value(input.Key) == "":
		return object, plan.Causef(reason.InputEmpty, "%s has nothing under the key %s", subject, input.Key)
	}
	return object, nil
}

var errForeign = errors.New("it belongs to a teardown, and cannot be an input")

// readLive keeps a cluster's name from choosing another cluster's logs or copies.
func (s Store) readLive(ctx context.Context, kind string, key client.ObjectKey) (Object, error) {
	object, err := s.read(ctx, kind, key)
	// A namespace that is deleted takes the controller's RoleBinding along with the input.
	if apierrors.IsForbidden(err) && s.isGoing(ctx, key.Namespace) {
		return Object{}, apierrors.NewNotFound(corev1.Resource("namespaces"), key.Namespace)
	}
	if object.labels[v1alpha1.LabelClusterUID] != "" {
		return Object{}, errForeign
	}
	return object, err
}

func (s Store) isGoing(ctx context.Context, name string) bool {
	namespace := &corev1.Namespace{}
	return apierrors.IsNotFound(s.APIReader.Get(ctx, client.ObjectKey{Name: name}, namespace)) ||
		namespace.DeletionTimestamp != nil
}

func (s Store) liveKey(teardown *v1alpha1.Teardown, source v1alpha1.InputSource) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(teardown.Spec.Holder.Namespace, s.Namespace), Name: source.Name}
}
