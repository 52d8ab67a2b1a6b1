package cloud

import (
	"cmp"
	"context"
	"slices"
)

// report accounts for every resource that was listed, and then for the inventory's entries.
func (c *Cleanup) report(ctx context.Context, err error) (Report, error) {
	var report Report
	states := map[reference]State{}
	for _, resource := range c.seen {
		finding := resource.finding()
		switch {
		// Only two listings in a row show that something is gone.
		case resource.lastListing < c.listings-1 && resource.isGoing():
			finding.State, finding.Deletable, finding.Reason = Deleted, false, ""
		case resource.lastListing < c.listings-1:
			continue // it may only have lost its marks
		case finding.Deletable:
			finding.Deleting = resource.isGoing()
			finding.Reason = cmp.Or(resource.obstacle(), resource.refusal, "it can be deleted")
		}
		report.Resources = append(report.Resources, finding)
		for _, name := range referencesTo(finding.Kind, finding.ID, finding.Addresses) {
			// An address may have passed to another load balancer.
			if states[name] == "" || states[name] == Deleted {
				states[name] = finding.State
			}
		}
	}
	if err == nil {
		err = c.checkInventory(ctx, &report, states)
	}
	sortFindings(report.Resources)
	return report, err
}

// checkInventory looks up what was meant to go and is in no listing. With a wrong cluster ID that is everything.
func (c *Cleanup) checkInventory(ctx context.Context, report *Report, states map[reference]State) error {
	var unlisted []inventoryEntry
	var handles []Handle
	for _, entry := range c.Rules.Inventory.entries {
		_, kept := c.Rules.Inventory.lookUp(Resource{Kind: entry.Kind, ID: entry.ID, Addresses: entry.Addresses})
		var found []State
		for _, name := range entry.references() {
			found = append(found, states[name])
		}
		switch {
		case slices.Contains(found, Left), slices.Contains(found, Kept):
		case slices.Contains(found, Deleted):
			report.Gone = append(report.Gone, Entry{Kind: entry.Kind, ID: entry.ID})
		// The address of a load balancer that is gone may be another's by now. A disk's ID is never used again.
		case entry.State == entryGone && entry.Kind == LoadBalancer:
		case !kept && slices.Contains(c.Query.Kinds, entry.Kind) && !slices.Contains(handles, entry.handle()):
			unlisted, handles = append(unlisted, entry), append(handles, entry.handle())
		}
	}
	if len(handles) == 0 {
		return nil
	}
	existing, err := c.Provider.Exists(ctx, handles)
	if err != nil {
		return err
	}
	for _, entry := range unlisted {
		if exists, known := existing[entry.handle()]; exists {
			report.Resources = append(report.Resources, Finding{
				Kind: entry.Kind, ID: entry.ID, Name: entry.Object, State: Left,
				Reason: "the inventory names it, but it lacks the marks of cluster " + c.Rules.ClusterID,
			})
		} else if known && entry.State != entryGone {
			report.Gone = append(report.Gone, Entry{Kind: entry.Kind, ID: entry.ID})
		}
	}
	return nil
}
