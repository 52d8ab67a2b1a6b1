package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/rules"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
)

func (r *run) newReport() api.Report {
	report := api.Report{Version: api.Version, Resources: []api.Finding{}}
	if len(r.regions) > 0 {
		report.Location = r.regions[0].Location()
	} else {
		report.Looked = r.lost
	}
	return report
}

// report accounts for every resource that was listed, and then for the inventory's entries.
func (r *run) report(ctx context.Context, err error) (api.Report, error) {
	if r.facts.Listings == nil {
		return r.newReport(), err
	}
	if r.startSearch(ctx); ctx.Err() == nil && r.search != nil {
		r.facts.Searches = r.search()
		r.decide()
	}
	err = cmp.Or(err, context.Cause(ctx))
	report := r.newReport()
	report.Clusters, report.UnmatchedLiving = r.decision.Clusters, r.decision.UnmatchedLiving
	report.Platform, report.Unattributed = findingsOf(r.decision.Platform), findingsOf(r.decision.Unattributed)
	for _, resource := range r.seen {
		if finding, named := r.findingOf(resource); named {
			report.Resources = append(report.Resources, finding)
		}
	}
	api.SortFindings(report.Resources)
	if err == nil {
		r.describeInventory(&report)
	}
	return report, r.describeCoverage(&report, err)
}

func findingsOf(verdicts []rules.Verdict) (findings []api.Finding) {
	for _, verdict := range verdicts {
		findings = append(findings, verdict.Finding())
	}
	return api.SortFindings(findings)
}

func (r *run) findingOf(resource *tracked) (_ api.Finding, named bool) {
	finding := resource.Finding()
	switch {
	case resource.vanished && (resource.isGoing() || resource.unanswered):
		finding.State, finding.Deletable, finding.Reason = api.Deleted, false, ""
	case resource.vanished:
		return finding, false // somebody else has deleted it, or it has lost its marks
	case finding.Deletable:
		finding.Deleting, finding.Reason = resource.isGoing(), r.whyStillThere(resource)
	}
	return finding, true
}

func (r *run) whyStillThere(resource *tracked) string {
	switch {
	case resource.obstacle() != "":
		return resource.obstacle()
	case resource.refusal != nil:
		return resource.refusal.Error()
	case resource.unanswered:
		return "its deletion was asked for, and the run ended before the answer"
	case r.deleting:
		return api.NotReached
	}
	return "it can be deleted"
}

// describeInventory says which entries are gone. A place where the cluster was never seen proves nothing.
func (r *run) describeInventory(report *api.Report) {
	states := map[string]api.State{}
	for _, finding := range report.Resources {
		for _, name := range rules.NamesOfResource(provider.Resource{ID: finding.ID, Addresses: finding.Addresses}) {
			// An address may have passed to another load balancer, and a floating IP may outlive its own.
			if finding.Kind != api.FloatingIP && (states[name] == "" || states[name] == api.Deleted) {
				states[name] = finding.State
			}
		}
	}
	absent := map[api.Entry]bool{}
	for _, entry := range r.decision.Absent {
		absent[entry] = true
	}
	isProof := r.Request.SeenHere || report.ShowsCluster()
	for _, resource := range r.Request.Inventory.Resources {
		var found []api.State
		for _, name := range rules.NamesOf(resource) {
			found = append(found, states[name])
		}
		switch entry := (api.Entry{Kind: resource.Kind, ID: resource.ID}); {
		case slices.Contains(found, api.Left), slices.Contains(found, api.Kept):
		case slices.Contains(found, api.Deleted), absent[entry] && isProof:
			report.Gone = append(report.Gone, entry)
		case absent[entry]:
			report.NotFound = append(report.NotFound, entry)
		}
	}
}

// describeCoverage says where the report has looked. It gives err, or else an error for what was not checked.
func (r *run) describeCoverage(report *api.Report, err error) error {
	var first, unreadable error
	for i, listing := range r.facts.Listings {
		region := r.regions[i]
		failures := slices.Concat(region.failures, region.earlierFailures)
		place := api.Place{Location: listing.Location, MarkedZones: region.markedZones, NotSearched: listing.NotAsked}
		if r.facts.Searches != nil {
			search := r.facts.Searches[i]
			// With a choice of kinds, the report leaves out what is in other services.
			if r.Request.Wants(api.Other) {
				place.Searched, place.NotSearched = search.Searched, slices.Concat(search.NotSearched, listing.NotAsked)
			}
			failures = slices.Concat(failures, rules.DiskFailures(r.Request, listing, search),
				rules.UnattributedFailures(r.Request, r.decision.Unattributed))
		}
		place.Kinds = slices.DeleteFunc(append([]api.Kind{}, region.query.Kinds...),
			func(kind api.Kind) bool { return slices.Contains(listing.Skipped, kind) })
		for _, failure := range failures {
			if notChecked := rules.NotChecked(failure); !slices.Contains(place.NotChecked, notChecked) {
				place.NotChecked = append(place.NotChecked, notChecked)
			}
			first = cmp.Or(first, failure.Err)
			place.Kinds = slices.DeleteFunc(place.Kinds, func(kind api.Kind) bool { return kind == failure.Kind })
		}
		place.Error, unreadable = api.DescribeNotChecked(place.NotChecked), cmp.Or(unreadable, listing.SignsError)
		report.Looked = append(report.Looked, place)
	}
	report.Looked = append(report.Looked, r.lost...)
	switch notChecked := describeNotChecked(*report); {
	case err != nil:
		return err
	case first != nil:
		report.Partial = r.unreachable == nil
		return api.Failure{Reason: api.ReasonOf(first), Message: phrase.Join(notChecked, errorText(r.unreachable))}
	case r.Request.Going, unreadable == nil, r.unreachable != nil:
		return r.unreachable
	case r.Request.Action == api.Delete && r.accepted == 0:
		return fmt.Errorf("the signs of life cannot be read: %w; nothing is deleted", unreadable)
	}
	return fmt.Errorf("the signs of life cannot be read: %w", unreadable)
}

// describeNotChecked counts the places, once there are several: each has its own error in the report.
func describeNotChecked(report api.Report) string {
	var failed []api.Place
	for _, place := range report.Looked {
		if len(place.NotChecked) > 0 {
			failed = append(failed, place)
		}
	}
	if len(report.Looked) == 1 || len(failed) == 0 {
		return api.DescribeNotChecked(report.NotChecked())
	}
	description := "in " + failed[0].String() + ": " + failed[0].Error
	if len(failed) > 1 {
		description += "; and " + phrase.Count(len(failed)-1, "more place") + " not checked"
	}
	return description
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
