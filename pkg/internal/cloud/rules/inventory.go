package rules

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// inventory reads a reason to keep something generously, and a reason to delete it exactly.
type inventory struct {
	// entries has an entry under each of its names.
	entries map[string]api.InventoryEntry
	// kept has whatever a Kept entry could be meant to name, and keptAddresses the addresses that a Service keeps.
	kept, keptAddresses map[string]bool
	// services are the objects of the load balancers.
	services map[string]bool
}

func newInventory(source api.Inventory) inventory {
	inv := inventory{
		entries: map[string]api.InventoryEntry{}, kept: map[string]bool{}, keptAddresses: map[string]bool{},
		services: map[string]bool{},
	}
	for _, entry := range source.Resources {
		if entry.Kind == api.LoadBalancer && entry.Object != "" {
			inv.services[entry.Object] = true
		}
		for _, name := range NamesOf(entry) {
			// Of two objects for one resource, the one that may have been retained counts.
			if !inv.entries[name].Unwatched {
				inv.entries[name] = entry
			}
			if entry.KeepsAddress {
				inv.keptAddresses[name] = true
			}
			if entry.State == api.EntryKept {
				inv.keep(name)
			}
		}
	}
	return inv
}

// qualified is an ARN, a URL, a path in GCP or kubectl's name of a PersistentVolume. Each ends with what it names.
var qualified = regexp.MustCompile(`^(arn:|\w+://|projects/|pv/|persistentvolumes?/)`)

// keep takes an ID as people paste it: as an ARN, in quotes, or several in one string.
func (inv inventory) keep(name string) {
	inv.kept[name] = true
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(",;|\"'`()[]<>{}", r)
	}) {
		inv.kept[plainName(word)] = true
		if qualified.MatchString(word) {
			inv.kept[plainName(path.Base(word))] = true
		}
		// The handle of an EFS volume ends with its access point, as in fs-1::fsap-2.
		if i := strings.LastIndex(word, ":fsap-"); i >= 0 {
			inv.kept[word[i+1:]] = true
		}
	}
}

// keeps ignores an entry's kind, which may be mistyped.
func (inv inventory) keeps(resource provider.Resource) bool {
	isKept := func(name string) bool { return name != "" && inv.kept[plainName(name)] }
	return isKept(resource.MadeFor) ||
		(resource.Kind == api.LoadBalancer || resource.Kind.CanBeRetained()) &&
			slices.ContainsFunc(resource.Aliases, isKept) ||
		slices.ContainsFunc(NamesOfResource(resource), func(name string) bool {
			return inv.kept[name] || resource.Kind == api.FloatingIP && inv.keptAddresses[name]
		})
}

// findStrayKeeps looks for a Kept entry that a person has written down, and that fits nothing. It may be a misspelling
// of any resource of its kind. An entry of the controller's has its object.
func (d *decider) findStrayKeeps() {
	for _, entry := range d.Inventory.Resources {
		if entry.State != api.EntryKept || entry.Object != "" {
			continue
		}
		alone := newInventory(api.Inventory{Resources: []api.InventoryEntry{entry}})
		fits := func(listing provider.Listing) bool { return slices.ContainsFunc(listing.Resources, alone.keeps) }
		if !slices.ContainsFunc(d.Listings, fits) {
			d.strayKeeps[entry.Kind] = entry.ID
		}
	}
}

// entryFor is nil unless the inventory names exactly this resource.
func (inv inventory) entryFor(resource provider.Resource) *api.InventoryEntry {
	for _, name := range NamesOfResource(resource) {
		entry, found := inv.entries[name]
		if !found || entry.Kind != resource.Kind.InInventory() &&
			(entry.Kind != api.LoadBalancer || resource.Kind != api.FloatingIP) {
			continue
		}
		// The address of a load balancer that is gone may be another's by now. A disk's ID is never used again.
		if entry.State != api.EntryGone || resource.Kind != api.LoadBalancer {
			return &entry
		}
	}
	return nil
}

// NamesOf gives the names of an entry, spelled one way.
func NamesOf(entry api.InventoryEntry) []string {
	id := entry.ID
	// A PersistentVolume from before CSI has a URL such as aws://eu-west-1a/vol-1.
	if entry.Kind == api.Volume && strings.Contains(id, "://") && !strings.ContainsAny(id, ", ") {
		id = path.Base(id)
	}
	return NamesOfResource(provider.Resource{ID: id, Addresses: entry.Addresses})
}

// NamesOfResource gives the names by which an inventory may know a resource, spelled one way.
func NamesOfResource(resource provider.Resource) (names []string) {
	for _, name := range append([]string{resource.ID}, resource.Addresses...) {
		names = append(names, plainName(name))
	}
	return names
}

// plainName spells a name one way. Host names and the clouds' IDs ignore case, AWS serves a load balancer under a
// second name, and OpenStack's cloud controller can make a host name of an address.
func plainName(name string) string {
	name = strings.ToLower(strings.TrimSuffix(strings.TrimSpace(name), "."))
	return strings.TrimSuffix(strings.TrimPrefix(name, "dualstack."), ".nip.io")
}

// HandlesOf gives what the providers have to look up: all that the inventory has and does not keep.
func HandlesOf(request api.Request) (handles []provider.Handle) {
	for _, entry := range request.Inventory.Resources {
		if entry.State != api.EntryKept && request.Wants(entry.Kind) {
			handles = append(handles, handleOf(entry))
		}
	}
	return handles
}

func handleOf(entry api.InventoryEntry) provider.Handle {
	return provider.Handle{
		Kind: entry.Kind, ID: NamesOf(entry)[0], Controller: cmp.Or(entry.Driver, strings.Join(entry.HeldBy, ",")),
	}
}

// findAbsent takes an entry for absent if a region says so, no other has it, and none has failed to list its kind.
func (d *decider) findAbsent() {
	if len(d.Inventory.Resources) == 0 {
		return
	}
	absent, present := map[provider.Handle]bool{}, map[string]bool{}
	for _, listing := range d.Listings {
		for _, handle := range listing.Absent {
			absent[handle] = true
		}
	}
	for _, v := range d.listed {
		for _, name := range NamesOfResource(v.Resource) {
			present[name] = present[name] || v.Kind != api.FloatingIP
		}
	}
	for _, entry := range d.Inventory.Resources {
		failed := func(listing provider.Listing) bool { return listing.Failed(entry.Kind) }
		if !absent[handleOf(entry)] || slices.ContainsFunc(d.Listings, failed) ||
			slices.ContainsFunc(NamesOf(entry), func(name string) bool { return present[name] }) {
			continue
		}
		if d.absentIDs[entry.ID] = true; entry.State != api.EntryGone {
			d.Absent = append(d.Absent, api.Entry{Kind: entry.Kind, ID: entry.ID})
		}
	}
}
