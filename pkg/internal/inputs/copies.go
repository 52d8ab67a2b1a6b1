package inputs

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/objectname"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Wanted gives the inputs of which a plan keeps copies.
func Wanted(teardown *v1alpha1.Teardown, work plan.Plan) (wanted []v1alpha1.InputSource) {
	for _, step := range work.Steps {
		for _, input := range plan.DefinitionOf(step.Definition).Inputs() {
			source, err := plan.InputSource(input.Input,
				plan.Variables{Cluster: teardown.Spec.Cluster, Parameters: step.Parameters})
			if input.KeepCopy && err == nil && !slices.Contains(wanted, source) {
				wanted = append(wanted, source)
			}
		}
	}
	return wanted
}

// Save copies the wanted inputs that exist and are not empty, and gives all that now have a copy.
func (s Store) Save(
	ctx context.Context, teardown *v1alpha1.Teardown, wanted []v1alpha1.InputSource,
) ([]v1alpha1.InputSource, error) {
	saved := slices.Clone(teardown.Status.SavedInputs)
	var errs []error
	for _, source := range wanted {
		live, err := s.readLive(ctx, source.Kind, s.liveKey(teardown, source))
		if err == nil && !live.isEmpty() {
			err = s.Copy(ctx, live, metav1.ObjectMeta{
				Namespace:       s.Namespace,
				Name:            s.copyKey(teardown, source).Name,
				Labels:          savedLabels(teardown),
				OwnerReferences: []metav1.OwnerReference{teardown.Reference()},
			})
			if err == nil && !slices.Contains(saved, source) {
				saved = append(saved, source)
			}
		}
		errs = append(errs, client.IgnoreNotFound(err))
	}
	return saved, errors.Join(errs...)
}

// Prune removes the saved copies that are not wanted, and gives those that are left.
func (s Store) Prune(
	ctx context.Context, teardown *v1alpha1.Teardown, saved, wanted []v1alpha1.InputSource,
) []v1alpha1.InputSource {
	return slices.DeleteFunc(saved, func(source v1alpha1.InputSource) bool {
		return !slices.Contains(wanted, source) && s.Remove(ctx, source.Kind, s.copyKey(teardown, source)) == nil
	})
}

// Discard removes all of a teardown's saved copies, whether its status lists them or not.
func (s Store) Discard(ctx context.Context, teardown *v1alpha1.Teardown) error {
	options := []client.DeleteAllOfOption{client.InNamespace(s.Namespace), client.MatchingLabels(savedLabels(teardown))}
	return errors.Join(s.Client.DeleteAllOf(ctx, &corev1.Secret{}, options...),
		s.Client.DeleteAllOf(ctx, &corev1.ConfigMap{}, options...))
}

// copyKey goes by the Teardown's UID, so that a copy is never another cluster's.
func (s Store) copyKey(teardown *v1alpha1.Teardown, source v1alpha1.InputSource) client.ObjectKey {
	return client.ObjectKey{
		Namespace: s.Namespace,
		Name:      teardown.Name + "-" + objectname.New(source.Name, 63, string(teardown.UID), source.Name) + "-copy",
	}
}

func savedLabels(teardown *v1alpha1.Teardown) map[string]string {
	return map[string]string{v1alpha1.LabelClusterUID: string(teardown.Spec.Cluster.UID), v1alpha1.LabelInput: "saved"}
}
