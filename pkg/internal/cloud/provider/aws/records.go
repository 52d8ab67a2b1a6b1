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
	for _, name := range l.query.DNS.Zones {
		chosen := externaldns.ZonesNamed(all, plainName(name), strings.TrimPrefix(name, "/hostedzone/"))
		if len(chosen) == 0 {
			return nil, nil, fmt.Errorf("route53:ListHostedZones has no zone %q in account %s", name, l.location.Account)
		}
		zones = append(
			zones,
			slices.DeleteFunc(chosen, func(zone provider.Zone) bool { return slices.Contains(zones, zone) })...)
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
) ([]provider.Resource, error) {
	sets, records, err := l.describeRecords(ctx, *zone)
	if err != nil {
		return nil, err
	}
	resources, entries := externaldns.Describe(
		l.query.DNS,
		zone,
		records,
		all,
		func(parent provider.Zone) []externaldns.Record {
			// The credentials may be limited to the given zones. The apex is then judged by where it points.
			_, records, _ := l.describeRecords(ctx, parent)
			return records
		},
	)
	for id, entry := range entries {
		l.batches.Store(id, &route53.ChangeResourceRecordSetsInput{
			HostedZoneId: &zone.ID, ChangeBatch: &r53types.ChangeBatch{Changes: deletionOf(entry, sets)},
		})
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
