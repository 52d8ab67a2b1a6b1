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

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/externaldns"
)

type zone struct{ id, name string }

// findZones gives every zone of each name, because a public and a private one can share it.
func (p *provider) findZones(ctx context.Context, wanted []string) (zones []zone, _ error) {
	all, err := collect(ctx, "route53:ListHostedZones", route53.NewListHostedZonesPaginator(p.route53, nil),
		func(page *route53.ListHostedZonesOutput) []r53types.HostedZone { return page.HostedZones })
	if err != nil {
		return nil, err
	}
	for _, name := range wanted {
		found := false
		for _, item := range all {
			candidate := zone{id: path.Base(sdk.ToString(item.Id)), name: plainName(sdk.ToString(item.Name))}
			if candidate.name != plainName(name) && candidate.id != strings.TrimPrefix(name, "/hostedzone/") {
				continue
			}
			if found = true; !slices.Contains(zones, candidate) {
				zones = append(zones, candidate)
			}
		}
		if !found {
			return nil, fmt.Errorf("route53:ListHostedZones has no zone %q in account %s", name, p.location.Account)
		}
	}
	return zones, nil
}

func (p *provider) listRecords(ctx context.Context, dns cloud.DNS) (resources []cloud.Resource, _ error) {
	zones, err := p.findZones(ctx, dns.Zones)
	if err != nil {
		return nil, err
	}
	naming := externaldns.Naming{
		Prefix: dns.TXTPrefix, Suffix: dns.TXTSuffix, WildcardReplacement: dns.TXTWildcardReplacement,
	}
	for _, zone := range zones {
		sets, err := collect(ctx, "route53:ListResourceRecordSets",
			route53.NewListResourceRecordSetsPaginator(p.route53, &route53.ListResourceRecordSetsInput{HostedZoneId: &zone.id}),
			func(page *route53.ListResourceRecordSetsOutput) []r53types.ResourceRecordSet {
				return page.ResourceRecordSets
			})
		if err != nil {
			return nil, err
		}
		records := make([]externaldns.Record, len(sets))
		for i, set := range sets {
			records[i] = recordOf(set)
		}
		for _, entry := range naming.Entries(zone.name, records) {
			resource := describeEntry(zone, entry, records)
			p.batches.Store(resource.ID, &route53.ChangeResourceRecordSetsInput{
				HostedZoneId: &zone.id, ChangeBatch: &r53types.ChangeBatch{Changes: deletionOf(entry, sets)},
			})
			resources = append(resources, resource)
		}
	}
	return resources, nil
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
func describeEntry(zone zone, entry externaldns.Entry, records []externaldns.Record) cloud.Resource {
	named := entry.Records
	if len(named) == 0 {
		named = entry.Marks
	}
	var types []string
	for _, i := range named {
		types = append(types, records[i].Type)
	}
	first := records[named[0]]
	id := zone.id + "/" + first.Name + "/" + strings.Join(sortedSet(types), "+")
	if first.SetID != "" {
		id += "/" + first.SetID
	}
	return cloud.Resource{
		Kind: cloud.DNSRecord, ID: id, Name: entry.Source, Maker: "external-dns's TXT record", Doubt: entry.Doubt,
		Owners: slices.DeleteFunc(entry.Owners, func(owner string) bool { return owner == "" }),
	}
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

func (p *provider) deleteRecords(ctx context.Context, id string) error {
	stored, _ := p.batches.Load(id)
	batch, listed := stored.(*route53.ChangeResourceRecordSetsInput)
	if !listed {
		return fmt.Errorf("no listing has had %s", id)
	}
	_, err := p.route53.ChangeResourceRecordSets(ctx, batch)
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
