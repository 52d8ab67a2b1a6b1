package cloud

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// conflictBackoff outlasts the other writers of a busy Teardown's status.
var conflictBackoff = wait.Backoff{Duration: retry.DefaultBackoff.Duration, Factor: 1.5, Jitter: 1, Steps: 12}

// accountOf is nil until the cloud has named the account to the step.
func accountOf(teardown *v1alpha1.Teardown, id plan.StepID) *v1alpha1.CloudAccount {
	accounts := teardown.Status.CloudAccounts
	if i := slices.IndexFunc(accounts, func(a v1alpha1.CloudAccount) bool { return a.Step == id.String() }); i >= 0 {
		return &accounts[i]
	}
	return nil
}

func locationOf(account v1alpha1.CloudAccount) cloud.Location {
	return cloud.Location{Account: account.Account, Region: account.Region}
}

// recordAccount saves the first location that the cloud names, and gives the saved one. It writes the status itself,
// because a readiness check has no journal. Nothing replaces a location, so a deposed leader can do no harm.
func (t *task) recordAccount(ctx context.Context, location cloud.Location, checked string) (cloud.Location, error) {
	saved := location
	err := retry.RetryOnConflict(conflictBackoff, func() error {
		teardown := &v1alpha1.Teardown{}
		if err := t.APIReader.Get(ctx, client.ObjectKeyFromObject(t.Teardown), teardown); err != nil {
			return err
		}
		switch account := accountOf(teardown, t.Step); {
		case account == nil:
			teardown.Status.CloudAccounts = append(teardown.Status.CloudAccounts, v1alpha1.CloudAccount{
				Step: t.Step.String(), Account: location.Account, Region: location.Region,
				ClusterID: t.settings.ClusterID, RecordedAt: metav1.Now(), Checked: checked,
			})
		case locationOf(*account) == location && checked != "" && checked != account.Checked:
			account.ClusterID, account.Checked = t.settings.ClusterID, checked
		default:
			saved = locationOf(*account)
			return nil
		}
		return t.Client.Status().Update(ctx, teardown)
	})
	if err != nil {
		return saved, fmt.Errorf("the cloud account cannot be recorded: %w", err)
	}
	return saved, nil
}
