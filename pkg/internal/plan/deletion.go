package plan

import (
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// KeepAsAtDeletion corrects the next spec of a Teardown whose cluster's deletion has begun. It holds on to all that an
// owner can edit, and that a selector or a condition can read.
func KeepAsAtDeletion(teardown *v1alpha1.Teardown, next *v1alpha1.TeardownSpec) {
	saved := teardown.Spec
	if !teardown.Started() && (saved.Cluster.DeletionTimestamp == nil || next.Cluster.DeletionTimestamp == nil) {
		return
	}
	next.Cluster.Labels, next.AtDeletion = saved.Cluster.Labels, saved.AtDeletion
	next.Cluster = next.Cluster.WithPurposeOf(saved.Cluster)
	isEdited := next.ConfigError != "" || !equality.Semantic.DeepEqual(saved.Choices, next.Choices)
	if saved.AtDeletion == nil && saved.ConfigError == "" && isEdited {
		next.AtDeletion = &v1alpha1.EarlierChoices{Choices: saved.Choices}
	}
}

// WasDeletedWhileRunning reports whether somebody has deleted a Teardown before it ended. Nobody has seen its receipt, so
// that stays until retention removes it.
func WasDeletedWhileRunning(teardown *v1alpha1.Teardown) bool {
	return teardown.DeletionTimestamp != nil &&
		(teardown.Status.FinishedAt == nil || teardown.DeletionTimestamp.Before(teardown.Status.FinishedAt))
}
