// Package rules decides whose a resource is, and whether it may go. It calls no cloud, and keeps nothing.
//
// A deletion needs evidence of four things: the resource is the cluster's, the cluster is going, nothing else uses the
// resource, and its data is meant to go. The absence of an objection is no evidence.
package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
)

// Facts are all that the rules go by, beside the request.
type Facts struct {
	// Listings are the latest, one for each region.
	Listings []provider.Listing
	// Searches belong to the listings of the same index. They are missing until the work is done.
	Searches []provider.Search
	// Earlier are the verdicts on the cluster's resources that earlier listings of the same run have had.
	Earlier []Verdict
	// Plan, if it is set, is all that may go.
	Plan *api.Plan
}

// Key tells a resource from all others.
type Key struct {
	api.Location
	ID string
}

// Verdict is what the rules say of one resource.
type Verdict struct {
	provider.Resource

	Location api.Location
	// ClusterID is the one under which it is reported.
	ClusterID string
	// Spared is Kept or Left. It is empty for a resource that may be deleted.
	Spared api.State
	Reason string

	// otherUse says which other cluster's machine has had the disk during this run.
	otherUse string
}

// Key tells the verdict's resource from all others.
func (v Verdict) Key() Key { return Key{v.Location, v.ID} }

// Finding is the verdict in a plan or a report.
func (v Verdict) Finding() api.Finding {
	return api.Finding{
		Kind: v.Kind, ID: v.ID, Name: v.Name, Addresses: v.Addresses, ClusterID: v.ClusterID,
		Account: v.Location.Account, Region: v.Location.Region,
		State: cmp.Or(v.Spared, api.Left), Reason: v.Reason, Deletable: v.Spared == "",
		Created: v.CreatedAt.UTC(), Type: v.Type, Size: v.Size,
	}
}

// Decision is what the rules say of all that was listed.
type Decision struct {
	Clusters []api.Cluster
	// Refusal names the first cluster that is alive.
	Refusal error
	// The lists are those of a report.
	Resources, Platform, Unattributed []Verdict
	// Absent are the inventory's entries that no region has.
	Absent []api.Entry
	// UnmatchedLiving is that of a report.
	UnmatchedLiving []string
}

// Plan gives what may be deleted.
func (d Decision) Plan() (plan api.Plan) {
	for _, verdict := range d.Resources {
		if verdict.Spared == "" {
			plan.Deletions = append(plan.Deletions, verdict.Finding())
		}
	}
	plan.Deletions, plan.Clusters = api.SortFindings(plan.Deletions), d.Clusters
	return plan
}

type decider struct {
	api.Request
	Facts
	Decision

	inventory inventory
	// clusters has each of the request's under its ID.
	clusters map[string]*api.Cluster
	// planned has the plan's clusters.
	planned map[string]api.Cluster
	// blind are the places whose signs of life cannot be read.
	blind map[api.Location]bool
	// living are the IDs of the clusters that are no orphans, because they live.
	living map[string]bool
	// listed has every resource once, whoever it belongs to.
	listed []Verdict
	// unclaimed have none of the request's IDs, and are not in its inventory.
	unclaimed []Verdict
	// machines have some cluster's ID.
	machines map[string]provider.Resource
	// otherUses are those of the earlier verdicts.
	otherUses map[Key]string
	// absentIDs are those of Absent, and of the absent entries that were known to be gone.
	absentIDs map[string]bool
	// strayKeeps has, for a kind, the ID of a Kept entry that fits nothing.
	strayKeeps map[api.Kind]string
}

func newDecider(request api.Request, facts Facts) *decider {
	d := &decider{
		Request: request, Facts: facts, inventory: newInventory(request.Inventory), listed: flatten(facts),
		machines: map[string]provider.Resource{}, otherUses: map[Key]string{}, absentIDs: map[string]bool{},
		strayKeeps: map[api.Kind]string{}, planned: map[string]api.Cluster{},
	}
	for _, cluster := range cmp.Or(facts.Plan, &api.Plan{}).Clusters {
		d.planned[cluster.ID] = cluster
	}
	for _, v := range d.listed {
		if v.Kind == api.Machine && len(v.ClusterIDs()) > 0 {
			d.machines[v.ID] = v.Resource
		}
	}
	for _, v := range facts.Earlier {
		if v.otherUse != "" {
			d.otherUses[v.Key()] = v.otherUse
		}
	}
	return d
}

// Decide sorts what was listed into what goes, what stays and what is unsure.
func Decide(request api.Request, facts Facts) Decision {
	d := newDecider(request, facts)
	d.judgeClusters()
	d.findStrayKeeps()
	d.findAbsent()
	for _, verdict := range d.listed {
		if d.Wants(verdict.Kind) {
			d.sort(verdict)
		}
	}
	d.spareOutsidePlan()
	d.spareUsed()
	d.followPointers()
	d.orderWitnesses()
	return d.Decision
}

// flatten drops repeats. Pages that shift can repeat an item, and a search can find what a listing has had.
func flatten(facts Facts) (listed []Verdict) {
	seen := map[Key]bool{}
	add := func(location api.Location, resources []provider.Resource) {
		for _, resource := range resources {
			if verdict := (Verdict{Resource: resource, Location: location}); !seen[verdict.Key()] {
				listed, seen[verdict.Key()] = append(listed, verdict), true
			}
		}
	}
	for _, listing := range facts.Listings {
		add(listing.Location, listing.Resources)
	}
	for _, verdict := range facts.Earlier {
		seen[verdict.Key()] = true
	}
	inListings := len(listed)
	for i, search := range facts.Searches {
		add(facts.Listings[i].Location, search.Resources)
	}
	for i := inListings; i < len(listed); i++ {
		if v := &listed[i]; v.Maker != nil && !v.Maker.NamedOnly {
			v.Doubt = cmp.Or(v.Doubt, "only the search has found it, and no listing")
		}
	}
	return listed
}

// sort puts a resource on one of the decision's lists, or on none.
func (d *decider) sort(v Verdict) {
	id, entry := d.idOn(v.Resource), d.inventory.entryFor(v.Resource)
	v.ClusterID = d.clustersToShow(v.Resource, id)
	switch {
	case d.Orphans != nil && slices.ContainsFunc(v.ClusterIDs(), func(other string) bool { return d.living[other] }):
		return
	case id != "" && v.Kind == api.SecurityGroupRule && v.Platform && d.PlatformDeletesLoadBalancers:
		v.Spared, v.Reason = api.Left, "it goes with its security group"
		d.Platform = append(d.Platform, v)
		return
	case id != "" && v.Maker != nil, d.isProvenByInventory(v.Resource, entry):
		v.otherUse = cmp.Or(d.otherUses[v.Key()], d.findOtherUse(v.Resource))
		v.Spared, v.Reason = d.spare(v, id, entry)
	case id != "":
		v.Spared, v.Reason = d.spareUnmarked(v.Resource, id)
		if entry == nil && (v.Platform || v.Kind.IsMadeByPlatforms()) && !d.isInfrastructureGone(id) {
			d.Platform = append(d.Platform, v)
			return
		}
	case entry != nil && v.Kind.InInventory() == entry.Kind && !d.inventory.keeps(v.Resource):
		v = d.describeStranger(v, *entry)
	default:
		d.sortUnclaimed(v)
		return
	}
	// Its owner would believe a receipt that calls it kept.
	if v.Kind == api.LoadBalancer && v.Spared == api.Kept && d.PlatformDeletesLoadBalancers {
		v.Spared, v.Reason = api.Left, v.Reason+", but Gardener will try to delete it next"
	}
	d.Resources = append(d.Resources, v)
}

// clustersToShow is empty in a request for one cluster.
func (d *decider) clustersToShow(resource provider.Resource, id string) string {
	if len(d.ClusterIDs) <= 1 && d.Orphans == nil {
		return ""
	}
	isUnasked := func(other string) bool { return other != id && d.clusters[other] == nil }
	return strings.Join(slices.DeleteFunc(resource.ClusterIDs(), isUnasked), ",")
}

// idOn gives the request's ID that a resource has, if any.
func (d *decider) idOn(resource provider.Resource) string {
	hasOwner := resource.Kind == api.DNSRecord && d.DNS.Owner != ""
	for _, id := range resource.ClusterIDs() {
		if hasOwner && id == d.DNS.Owner || !hasOwner && d.clusters[id] != nil {
			return id
		}
	}
	return ""
}

// isProvenByInventory is for a driver that writes no cluster ID. A handle is a tenant's text, so the mark has to agree.
func (d *decider) isProvenByInventory(resource provider.Resource, entry *api.InventoryEntry) bool {
	return d.OwnCredentials && entry != nil && len(resource.ClusterIDs()) == 0 && resource.Maker != nil &&
		!resource.Maker.NeedsWitness && resource.MadeFor != "" && resource.MadeFor == entry.Object
}

// spare gives no state if there is evidence for a deletion.
func (d *decider) spare(v Verdict, id string, entry *api.InventoryEntry) (api.State, string) {
	resource := v.Resource
	if why := d.whyKept(resource); why != "" {
		return api.Kept, why
	}
	goes := func(cluster string) bool { return cluster == id || d.isGoing(cluster) }
	others := slices.DeleteFunc(resource.ClusterIDs(), goes)
	switch {
	case resource.Ambiguous:
		return api.Left, "its marks are ambiguous: it could belong to " + strings.Join(resource.Owners, " or ")
	case resource.Doubt != "":
		return api.Left, resource.Doubt
	case len(others) > 0:
		return api.Kept, "it is shared with cluster " + phrase.List(others)
	case !slices.ContainsFunc(resource.Owners, goes) && len(resource.SharedWith) > 0:
		return api.Kept, "it is marked as shared"
	case resource.Maker.NamedOnly:
		return api.Left, "it was made by " + resource.Maker.Name + ", and has to be deleted by hand"
	case resource.Maker.OnRequest && !slices.Contains(d.Kinds, resource.Kind):
		return api.Left, "a " + string(resource.Kind) + " of " + resource.Maker.Name + " is deleted only if kinds names it"
	}
	why := cmp.Or(d.whyNotGoing(v, id), d.whyOlder(resource, entry), v.otherUse, d.whyInUse(resource, id),
		d.whyNotMeantToGo(resource, entry))
	if why != "" {
		return api.Left, why
	}
	return "", ""
}

func (d *decider) spareUnmarked(resource provider.Resource, id string) (api.State, string) {
	if why := d.whyKept(resource); why != "" {
		return api.Kept, why
	} else if !slices.Contains(resource.Owners, id) {
		return api.Kept, "it is marked as shared"
	}
	return api.Left, cmp.Or(resource.Doubt, "it has the cluster's ID, and no mark of a known controller")
}

func (d *decider) whyKept(resource provider.Resource) string {
	switch {
	case d.inventory.keeps(resource):
		return "the inventory says that it is meant to stay"
	case slices.Contains(d.Keep, resource.Kind):
		return "one of the cluster's policies keeps every " + string(resource.Kind)
	}
	return resource.Protection
}

// whyOlder yields to the inventory, because a cluster that was moved or restored has a younger object than its resources.
func (d *decider) whyOlder(resource provider.Resource, entry *api.InventoryEntry) string {
	if resource.CreatedAt.IsZero() || !resource.CreatedAt.Before(d.CreatedAt) || entry != nil ||
		resource.Kind == api.SecurityGroup && d.inventory.services[resource.MadeFor] {
		return ""
	}
	return "it is older than this cluster: it was made at " + resource.CreatedAt.UTC().Format(time.RFC3339)
}

// findOtherUse is for a disk that has passed to another cluster. It is free for a moment whenever its pod moves there,
// so it is not awaited.
func (d *decider) findOtherUse(resource provider.Resource) string {
	for _, id := range resource.AttachedTo {
		if machine, known := d.machines[id]; known && d.idOn(machine) == "" {
			return "it was seen attached to " + id + ", which is of cluster " + phrase.List(machine.ClusterIDs())
		}
	}
	return ""
}

func (d *decider) whyInUse(resource provider.Resource, id string) string {
	for _, target := range resource.Targets {
		if !slices.Contains(target.ClusterIDs, id) && !slices.ContainsFunc(target.ClusterIDs, d.isGoing) {
			return "it sends traffic to " + target.ID + ", which is " +
				cmp.Or(phrase.Optional("of cluster %s", phrase.List(target.ClusterIDs)), "not known to be the cluster's")
		}
	}
	return ""
}

func (d *decider) whyNotMeantToGo(resource provider.Resource, entry *api.InventoryEntry) string {
	strayKeep := d.strayKeeps[resource.Kind.InInventory()]
	switch operatorsWord := slices.Contains(d.All, resource.Kind); {
	case entry != nil && !entry.Unwatched:
		return ""
	case strayKeep != "" && (operatorsWord || !resource.Kind.CanBeRetained()):
		return fmt.Sprintf("it may be meant to stay: the inventory keeps %q, which fits nothing here; "+
			"correct or remove that entry", strayKeep)
	case !resource.Kind.CanBeRetained():
		return ""
	case operatorsWord && d.Inventory.OmitsKept:
		return "it may be meant to stay: the inventory had no room for all that is"
	case operatorsWord:
		return ""
	case entry != nil:
		return "it may be meant to stay: what the inventory knows of it is not current"
	}
	return "no inventory says that it was meant to go"
}

// describeStranger is for what the inventory names, and the cloud does not show to be the cluster's. It goes by the
// inventory's name, as the leftovers of other steps do.
func (d *decider) describeStranger(v Verdict, entry api.InventoryEntry) Verdict {
	v.ID, v.Name, v.ClusterID, v.Spared = entry.ID, entry.Object, strings.Join(v.ClusterIDs(), ","), api.Left
	v.Reason = "the inventory names it, but it lacks the marks of cluster " + phrase.List(d.ClusterIDs) +
		phrase.Optional("; it has the ID %s", v.ClusterID)
	return v
}

func (d *decider) sortUnclaimed(v Verdict) {
	if len(v.ClusterIDs()) > 0 {
		return
	}
	isDisk := v.Maker != nil && (v.Kind.InInventory() == api.Volume || v.Kind.InInventory() == api.Snapshot)
	switch {
	case isDisk && d.inventory.keeps(v.Resource):
		v.Spared, v.Reason = api.Kept, d.whyKept(v.Resource)
		d.Resources = append(d.Resources, v)
	case isDisk && v.Protection == "" && !slices.ContainsFunc(v.AttachedTo, d.isStrangersMachine),
		v.Maker != nil && (v.Maker.NeedsWitness || d.Orphans != nil && v.Kind == api.NetworkInterface):
		v.Spared, v.Reason = api.Left, "it was made by "+v.Maker.Name+", and has no cluster's ID"
		d.Unattributed = append(d.Unattributed, v)
	case len(v.PointsAt) > 0:
		d.unclaimed = append(d.unclaimed, v)
	}
}

func (d *decider) isStrangersMachine(id string) bool { return d.idOn(d.machines[id]) == "" }

func (d *decider) spareOutsidePlan() {
	if d.Facts.Plan == nil {
		return
	}
	planned := map[Key]api.Finding{}
	for _, deletion := range d.Facts.Plan.Deletions {
		planned[Key{deletion.Location(), deletion.ID}] = deletion
	}
	for i := range d.Resources {
		v := &d.Resources[i]
		// Some IDs are names, and can be used again.
		deletion, found := planned[v.Key()]
		if v.Spared == "" && (!found || !deletion.Created.Equal(v.CreatedAt)) {
			v.Spared, v.Reason = api.Left, "it is not in the plan that was confirmed"
		}
	}
}
