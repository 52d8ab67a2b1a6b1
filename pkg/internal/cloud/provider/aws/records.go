package aws

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	r53types "github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/externaldns"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

func (l *look) listRecords(
	ctx context.Context, listBalancers func() ([]provider.Resource, error),
) (resources []provider.Resource, zones []provider.Zone, _ error) {
	all, err := l.describeZones(ctx)
	if err != nil {
		return nil, nil, err
	}
	if zones, err = l.chooseZones(all); err != nil {
		return nil, nil, err
	}
	for i := range zones {
		found, err := l.readZone(ctx, &zones[i], all)
		if err != nil {
			return nil, nil, err
		}
		resources = append(resources, found...)
	}
	balancers, err := listBalancers()
	if err != nil {
		return nil, nil, err
	}
	l.findDangling(ctx, resources, balancers)
	return resources, zones, nil
}

func (r *region) describeZones(ctx context.Context) (zones []provider.Zone, _ error) {
	err := visit(ctx, "route53:ListHostedZones", route53.NewListHostedZonesPaginator(r.route53, nil),
		func(page *route53.ListHostedZonesOutput) []r53types.HostedZone { return page.HostedZones },
		func(zone r53types.HostedZone) {
			zones = append(zones, provider.Zone{ID: path.Base(sdk.ToString(zone.Id)), Name: plainName(sdk.ToString(zone.Name))})
		})
	return zones, err
}

// chooseZones gives every zone of each name, because a public and a private one can share it.
func (l *look) chooseZones(all []provider.Zone) (zones []provider.Zone, _ error) {
	for _, name := range l.query.DNS.Zones {
		found := false
		for _, zone := range all {
			if zone.Name != plainName(name) && zone.ID != strings.TrimPrefix(name, "/hostedzone/") {
				continue
			}
			if found = true; !slices.Contains(zones, zone) {
				zones = append(zones, zone)
			}
		}
		if !found {
			return nil, fmt.Errorf("route53:ListHostedZones has no zone %q in account %s", name, l.location.Account)
		}
	}
	return zones, nil
}

func (r *region) describeRecords(
	ctx context.Context, zone provider.Zone,
) (sets []r53types.ResourceRecordSet, records []externaldns.Record, _ error) {
	err := visit(ctx, "route53:ListResourceRecordSets",
		route53.NewListResourceRecordSetsPaginator(r.route53, &route53.ListResourceRecordSetsInput{HostedZoneId: &zone.ID}),
		func(page *route53.ListResourceRecordSetsOutput) []r53types.ResourceRecordSet {
			return page.ResourceRecordSets
		},
		func(set r53types.ResourceRecordSet) {
			sets, records = append(sets, set), append(records, recordOf(set))
		})
	return sets, records, err
}

// readZone gives the records that have marks, and those that have none and point at something.
func (l *look) readZone(
	ctx context.Context, zone *provider.Zone, all []provider.Zone,
) (resources []provider.Resource, _ error) {
	sets, records, err := l.describeRecords(ctx, *zone)
	if err != nil {
		return nil, err
	}
	naming := externaldns.Naming{
		Prefix: l.query.DNS.TXTPrefix, Suffix: l.query.DNS.TXTSuffix, WildcardReplacement: l.query.DNS.TXTWildcardReplacement,
	}
	entries := naming.Entries(zone.Name, records)
	zone.Marked, zone.Encrypted = len(entries) > 0, slices.ContainsFunc(records, externaldns.MayBeEncryptedMark)
	for _, entry := range entries {
		// A private zone needs no NS record in its parent, so nothing here shows that the name is in use.
		if i := slices.IndexFunc(all, func(child provider.Zone) bool {
			return len(entry.Records) == 0 && child.Name != zone.Name && naming.MayMarkApex(records[entry.Marks[0]], child.Name)
		}); i >= 0 {
			entry.Doubt = "it may be the TXT record of the apex of the zone " + all[i].Name
		}
		resource := describeEntry(*zone, entry, records)
		l.batches.Store(resource.ID, &route53.ChangeResourceRecordSetsInput{
			HostedZoneId: &zone.ID, ChangeBatch: &r53types.ChangeBatch{Changes: deletionOf(entry, sets)},
		})
		resources = append(resources, resource)
	}
	orderByPointers(resources)
	parent, parentsRecords := parentOf(*zone, all), []externaldns.Record(nil)
	for _, entry := range externaldns.Unmarked(zone.Name, records, entries) {
		if apex := records[entry.Records[0]]; apex.Name == zone.Name && apex.IsAddress() && parent.ID != "" {
			if parentsRecords == nil {
				// The credentials may be limited to the given zones. The apex is then judged by where it points.
				_, parentsRecords, _ = l.describeRecords(ctx, parent)
			}
			entry.Owners, entry.Doubt = naming.OwnersOf(
				apex,
				parentsRecords,
			), "its TXT record is in the parent zone "+parent.Name
		}
		resources = append(resources, describeEntry(*zone, entry, records))
	}
	return resources, nil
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

func recordOf(set r53types.ResourceRecordSet) externaldns.Record {
	record := externaldns.Record{
		Name: plainName(sdk.ToString(set.Name)), Type: string(set.Type), SetID: sdk.ToString(set.SetIdentifier),
	}
	if set.AliasTarget != nil {
		record.Alias = plainName(sdk.ToString(set.AliasTarget.DNSName))
	}
	for _, value := range set.ResourceRecords {
		record.Values = append(record.Values, sdk.ToString(value.Value))
	}
	return record
}

// describeEntry makes one resource of records and their marks. Its ID is such as Z1/www.example.com/A+AAAA.
func describeEntry(zone provider.Zone, entry externaldns.Entry, records []externaldns.Record) provider.Resource {
	resource := provider.Resource{
		Kind: api.DNSRecord, Name: entry.Source, Doubt: entry.Doubt,
		Owners: slices.DeleteFunc(entry.Owners, func(owner string) bool { return owner == "" }),
	}
	if len(resource.Owners)+len(entry.Marks) > 0 {
		resource.Maker = externalDNS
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

// deletionOf is one batch, which Route 53 applies whole or not at all.
func deletionOf(entry externaldns.Entry, sets []r53types.ResourceRecordSet) (changes []r53types.Change) {
	for _, i := range slices.Concat(entry.Records, entry.Marks) {
		changes = append(changes, r53types.Change{Action: r53types.ChangeActionDelete, ResourceRecordSet: &sets[i]})
	}
	// Unlike an upsert, this fails if somebody has changed the other values since the listing.
	for _, i := range entry.Marks {
		rest := sets[i]
		rest.ResourceRecords = slices.DeleteFunc(slices.Clone(rest.ResourceRecords),
			func(value r53types.ResourceRecord) bool { return externaldns.IsMark(sdk.ToString(value.Value)) })
		if len(rest.ResourceRecords) > 0 {
			changes = append(changes, r53types.Change{Action: r53types.ChangeActionCreate, ResourceRecordSet: &rest})
		}
	}
	return changes
}

func (r *region) deleteRecords(ctx context.Context, id string) error {
	stored, _ := r.batches.Load(id)
	batch, listed := stored.(*route53.ChangeResourceRecordSetsInput)
	if !listed {
		return fmt.Errorf("no listing has had %s", id)
	}
	_, err := r.route53.ChangeResourceRecordSets(ctx, batch)
	return err
}

var octalEscape = regexp.MustCompile(`\\[0-3][0-7]{2}`)

// plainName undoes Route 53's spelling, in which an asterisk is \052.
func plainName(name string) string {
	return strings.ToLower(octalEscape.ReplaceAllStringFunc(strings.TrimSuffix(name, "."), func(escape string) string {
		code, _ := strconv.ParseUint(escape[1:], 8, 8) // the pattern has vetted it
		return string([]byte{byte(code)})
	}))
}
