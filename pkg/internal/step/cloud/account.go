package cloud

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// conflictBackoff outlasts the other writers of a busy Teardown's status.
var conflictBackoff = wait.Backoff{Duration: retry.DefaultBackoff.Duration, Factor: 1.5, Jitter: 1, Steps: 12}

// matches are in the order of their weight.
var matches = []v1alpha1.CloudMatch{v1alpha1.CloudContradicted, "", v1alpha1.CloudSeen, v1alpha1.CloudConfirmed}

func outweighs(a, b v1alpha1.CloudMatch) bool {
	return slices.Index(matches, a) > slices.Index(matches, b)
}

func isMatch(match v1alpha1.CloudMatch) bool { return outweighs(match, "") }

// accountOf is empty until the cloud has named the account to the step.
func accountOf(teardown *v1alpha1.Teardown, id plan.StepID) v1alpha1.CloudAccount {
	for _, account := range teardown.Status.CloudAccounts {
		if account.Step == id.String() {
			return account
		}
	}
	return v1alpha1.CloudAccount{}
}

func (t *task) account() v1alpha1.CloudAccount { return accountOf(t.Teardown, t.Step) }

func locationOf(account v1alpha1.CloudAccount) api.Location {
	return api.Location{Account: account.Account, Region: account.Region}
}

// isInAccount reports whether any of the cluster's steps has found it in an account. An operator who has named a second
// region of that account means it.
func (t *task) isInAccount(id string, weight v1alpha1.CloudMatch) bool {
	return slices.ContainsFunc(t.Teardown.Status.CloudAccounts, func(account v1alpha1.CloudAccount) bool {
		return account.Account == id && !outweighs(weight, account.Match)
	})
}

// needsAccountCheck is true also for an ID that has been seen, if the cluster's volumes can tell it from a namesake's.
func (t *task) needsAccountCheck(known evidence) bool {
	match := t.account().Match
	return !isMatch(match) || match == v1alpha1.CloudSeen && known.volumes(isLiving).Len() > 0
}

// checkAccount lists the cloud once, and records whether the cluster is there.
func (t *task) checkAccount(ctx context.Context, tool tool, suffix string, known evidence) (answer, error) {
	said, err := tool.ask(ctx, suffix, t.request(api.Check, known), t.Journal.Stop())
	if err != nil || !said.isFinished() {
		return said, err
	}
	// Another step may have found the cluster meanwhile.
	if err := t.refresh(ctx, t.APIReader); err != nil {
		return said, err
	}
	said.refusal, err = t.recordAccount(ctx, said.report, t.matchOf(said.report, known), known.isFresh && t.Rehearsing())
	t.mayBeStrangers = !t.isInAccount(said.report.Account, v1alpha1.CloudConfirmed) && known.volumes(isLiving).Len() > 0 &&
		slices.ContainsFunc(said.report.NotChecked(), func(kind api.NotChecked) bool { return kind.Kind == api.Volume })
	if said.refusal == nil && t.account().Match == v1alpha1.CloudContradicted &&
		!t.isInAccount(said.report.Account, v1alpha1.CloudConfirmed) {
		said.refusal = &step.Failure{
			Reason: reason.DifferentAccount, Permanent: !known.hasOtherCloudSteps,
			Message: fmt.Sprintf("none of the cluster's volumes is in %s, so the credentials or the region seem to be wrong",
				said.report.Location),
		}
	}
	return said, err
}

// isLiving reports whether a volume's disk has to exist.
func isLiving(resource v1alpha1.Asset) bool {
	return resource.State == v1alpha1.AssetAwaited && !resource.Vanished && !resource.Reclaiming
}

// volumes gives the handles of some volumes, as the inventory and as the cloud spell them.
func (e evidence) volumes(pick func(v1alpha1.Asset) bool) sets.Set[string] {
	handles := sets.New[string]()
	for _, resource := range e.Assets {
		if id := cloudresource.IDOf(resource); resource.Kind == v1alpha1.AssetVolume && pick(resource) {
			handles.Insert(id, path.Base(id))
		}
	}
	return handles
}

func (e evidence) hasAddressOf(finding api.Finding) bool {
	return slices.ContainsFunc(e.Assets, func(resource v1alpha1.Asset) bool {
		return resource.Kind == v1alpha1.AssetLoadBalancer && slices.Contains(finding.Addresses, cloudresource.IDOf(resource))
	})
}

func (t *task) matchOf(report api.Report, known evidence) v1alpha1.CloudMatch {
	own, living := known.volumes(func(v1alpha1.Asset) bool { return true }), known.volumes(isLiving)
	lacksOne := slices.ContainsFunc(slices.Concat(report.Gone, report.NotFound),
		func(entry api.Entry) bool { return living.Has(entry.ID) })
	switch {
	case slices.ContainsFunc(report.Resources, func(finding api.Finding) bool { return own.Has(finding.ID) }):
		return v1alpha1.CloudConfirmed
	// After an old list the disks may have gone since. But then the ID alone must not let a namesake's resources go.
	case lacksOne && !t.isInAccount(report.Account, v1alpha1.CloudConfirmed) && (known.isFresh || report.ShowsCluster()):
		return v1alpha1.CloudContradicted
	case slices.ContainsFunc(report.Deletable(), known.hasAddressOf):
		return v1alpha1.CloudConfirmed
	}
	return seenIn(report)
}

func seenIn(report api.Report) v1alpha1.CloudMatch {
	if report.ShowsCluster() {
		return v1alpha1.CloudSeen
	}
	return ""
}

// recordAccount saves what a report shows, or refuses it if it is from another place than the recorded one. It writes the
// status itself, because a readiness check has no journal. canRevise is for a fresh look at a cluster that lives.
func (t *task) recordAccount(
	ctx context.Context, report api.Report, match v1alpha1.CloudMatch, canRevise bool,
) (refusal *step.Failure, _ error) {
	err := retry.RetryOnConflict(conflictBackoff, func() error {
		if err := t.refresh(ctx, t.APIReader); err != nil {
			return err
		}
		saved := t.account()
		next := t.revise(saved, report, match, canRevise)
		if refusal = nil; locationOf(next) != report.Location {
			refusal = &step.Failure{Reason: reason.DifferentAccount, Message: report.Mismatch(locationOf(next)), Permanent: true}
		}
		if equality.Semantic.DeepEqual(saved, next) {
			return nil
		}
		others := slices.DeleteFunc(t.Teardown.Status.CloudAccounts,
			func(account v1alpha1.CloudAccount) bool { return account.Step == next.Step })
		t.Teardown.Status.CloudAccounts = slices.Concat(others, []v1alpha1.CloudAccount{next})
		return t.Client.Status().Update(ctx, t.Teardown)
	})
	if err != nil {
		return nil, fmt.Errorf("the cloud account cannot be recorded: %w", err)
	}
	return refusal, nil
}

// revise replaces the recorded place only by one in which more of the cluster is found.
func (t *task) revise(
	account v1alpha1.CloudAccount, report api.Report, match v1alpha1.CloudMatch, canRevise bool,
) v1alpha1.CloudAccount {
	switch isHere := locationOf(account) == report.Location; {
	case account.Account == "", !isHere && outweighs(match, account.Match):
		account = v1alpha1.CloudAccount{
			Step: t.Step.String(), Account: report.Account, Region: report.Region, RecordedAt: metav1.Now(), Match: match,
		}
	case !isHere:
		return account
	case account.Match == v1alpha1.CloudConfirmed:
	case account.Match == v1alpha1.CloudContradicted && !canRevise && match != v1alpha1.CloudConfirmed:
		// The volumes may be gone by now, and an ID may be a namesake's.
	case match != "" || account.Match == v1alpha1.CloudContradicted:
		account.Match = match
	}
	zones := sets.New(strings.Fields(account.MarkedZones)...)
	for _, place := range report.Looked {
		zones.Insert(place.MarkedZones...)
	}
	account.ClusterID, account.MarkedZones = t.settings.ClusterID, strings.Join(sets.List(zones), " ")
	return account
}
