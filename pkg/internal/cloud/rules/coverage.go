package rules

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// ZoneFailures says in which DNS zones the absence of the cluster's marks proves nothing. marked are the zones in which
// marks have been seen before.
func ZoneFailures(listing provider.Listing, marked []string) (failures []provider.Failure) {
	for _, zone := range listing.Zones {
		// Of a public and a private zone with one name, external-dns may use only one.
		isMarked := func(other provider.Zone) bool {
			return other.Name == zone.Name && (other.Marked || slices.Contains(marked, other.ID))
		}
		if zone.Encrypted {
			failures = append(failures, noEvidence(api.DNSRecord,
				"zone %s has encrypted TXT records, which do not show their owner", zone.Name))
		} else if !slices.ContainsFunc(listing.Zones, isMarked) {
			failures = append(failures, noEvidence(api.DNSRecord,
				"zone %s has no TXT record of any owner, so external-dns has another zone or another registry", zone.Name))
		}
	}
	return failures
}

// DiskFailures is about the disks that only the search finds.
func DiskFailures(request api.Request, listing provider.Listing, search provider.Search) (failures []provider.Failure) {
	// A kind that cannot be listed fails the search too, and that says nothing about the other kind.
	if search.DisksError == nil || listing.Failed(api.Snapshot) || listing.Failed(api.Volume) {
		return nil
	}
	for _, kind := range []api.Kind{api.Snapshot, api.Volume} {
		if request.Wants(kind) {
			failures = append(failures, provider.Failure{Kind: kind, Err: search.DisksError})
		}
	}
	return failures
}

// UnattributedFailures is about what an inventory records. If such a resource shows no cluster's ID, only an inventory
// that has missed nothing can say that it is not the cluster's.
func UnattributedFailures(request api.Request, unattributed []Verdict) (failures []provider.Failure) {
	if request.Inventory.Problem == "" {
		return nil
	}
	for _, kind := range []api.Kind{api.LoadBalancer, api.Snapshot, api.Volume} {
		var ids []string
		for _, v := range unattributed {
			if v.Kind.InInventory() == kind && !v.CreatedAt.Before(request.CreatedAt) {
				ids = append(ids, v.ID)
			}
		}
		if len(ids) > 0 {
			failures = append(failures, noEvidence(kind,
				"no cluster ID is on %s, and the inventory may have missed it: %s", phrase.List(ids), request.Inventory.Problem))
		}
	}
	return failures
}

func noEvidence(kind api.Kind, format string, args ...any) provider.Failure {
	return provider.Failure{
		Kind: kind, Err: api.Failure{Reason: reason.CloudNotChecked, Message: fmt.Sprintf(format, args...)},
	}
}

// NotChecked is a failure in a report.
func NotChecked(failure provider.Failure) api.NotChecked {
	denied, isDenied := errors.AsType[provider.DeniedError](failure.Err)
	return api.NotChecked{
		Kind: failure.Kind, Cause: failure.Err.Error(), Permission: denied.Permission,
		Lasting: isDenied || api.ReasonOf(failure.Err) == reason.CloudNotChecked,
	}
}
