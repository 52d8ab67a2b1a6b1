package externaldns

import (
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// Maker is the same row in every cloud's table.
var Maker = &provider.Maker{
	Name: "external-dns", Kinds: []api.Kind{api.DNSRecord},
	ClusterID: "The owner in its TXT record", Mark: "`heritage=external-dns` in its TXT record",
}

// ZonesNamed gives the zone of an ID, or every zone of a name: a public and a private one can share it.
func ZonesNamed(all []provider.Zone, name, id string) []provider.Zone {
	return slices.DeleteFunc(
		slices.Clone(all),
		func(zone provider.Zone) bool { return zone.Name != name && zone.ID != id },
	)
}

// Describe gives a zone's records that have marks, and those that have none and point at something. marked has the
// first by their IDs. all are the account's zones, of which readParent may be asked for one.
func Describe(
	dns api.DNS, zone *provider.Zone, records []Record, all []provider.Zone, readParent func(provider.Zone) []Record,
) (resources []provider.Resource, marked map[string]Entry) {
	naming := Naming{Prefix: dns.TXTPrefix, Suffix: dns.TXTSuffix, WildcardReplacement: dns.TXTWildcardReplacement}
	entries, marked := naming.Entries(zone.Name, records), map[string]Entry{}
	zone.Marked, zone.Encrypted = len(entries) > 0, slices.ContainsFunc(records, MayBeEncryptedMark)
	for _, entry := range entries {
		// A private zone needs no NS record in its parent, so nothing here shows that the name is in use.
		if i := slices.IndexFunc(all, func(child provider.Zone) bool {
			return len(entry.Records) == 0 && child.Name != zone.Name && naming.MayMarkApex(records[entry.Marks[0]], child.Name)
		}); i >= 0 {
			entry.Doubt = "it may be the TXT record of the apex of the zone " + all[i].Name
		}
		resource := describeEntry(*zone, entry, records)
		resources, marked[resource.ID] = append(resources, resource), entry
	}
	orderByPointers(resources)
	parent, parentsRecords := parentOf(*zone, all), []Record(nil)
	for _, entry := range Unmarked(zone.Name, records, entries) {
		if apex := records[entry.Records[0]]; apex.Name == zone.Name && apex.IsAddress() && parent.ID != "" {
			if parentsRecords == nil {
				parentsRecords = readParent(parent)
			}
			entry.Owners = naming.OwnersOf(apex, parentsRecords)
			entry.Doubt = "its TXT record is in the parent zone " + parent.Name
		}
		resources = append(resources, describeEntry(*zone, entry, records))
	}
	return resources, marked
}

// parentOf gives the zone in which the TXT record of an apex would be, if the account has it.
func parentOf(zone provider.Zone, all []provider.Zone) (parent provider.Zone) {
	for _, other := range all {
		if strings.HasSuffix(zone.Name, "."+other.Name) && len(other.Name) > len(parent.Name) {
			parent = other
		}
	}
	return parent
}

// describeEntry makes one resource of records and their marks. Its ID is such as Z1/www.example.com/A+AAAA.
func describeEntry(zone provider.Zone, entry Entry, records []Record) provider.Resource {
	resource := provider.Resource{
		Kind: api.DNSRecord, Name: entry.Source, Doubt: entry.Doubt,
		Owners: slices.DeleteFunc(entry.Owners, func(owner string) bool { return owner == "" }),
	}
	if len(resource.Owners)+len(entry.Marks) > 0 {
		resource.Maker = Maker
	}
	var types, targets []string
	for _, i := range entry.Records {
		types, targets = append(types, records[i].Type), append(targets, records[i].Targets()...)
	}
	for _, target := range provider.SortedSet(targets) {
		resource.PointsAt = append(resource.PointsAt, provider.Pointer{Address: target})
	}
	first := records[slices.Concat(entry.Records, entry.Marks)[0]]
	if len(types) == 0 {
		types = []string{first.Type}
	} else if first.IsAddress() {
		resource.Aliases = []string{first.Name}
	}
	resource.ID = zone.ID + "/" + first.Name + "/" + strings.Join(provider.SortedSet(types), "+")
	if first.SetID != "" {
		resource.ID += "/" + first.SetID
	}
	return resource
}

// orderByPointers makes a record go before the same owner's record that it points at. In the other order, a run that
// is cut off would leave a record whose target nobody can account for.
func orderByPointers(records []provider.Resource) {
	byName := map[string][]int{}
	for i, record := range records {
		for _, name := range record.Aliases {
			byName[name] = append(byName[name], i)
		}
	}
	for i, user := range records {
		for _, pointer := range user.PointsAt {
			for _, used := range byName[pointer.Address] {
				if used != i && slices.Equal(records[used].Owners, user.Owners) {
					records[used].UsedBy = append(records[used].UsedBy, user.ID)
				}
			}
		}
	}
}
