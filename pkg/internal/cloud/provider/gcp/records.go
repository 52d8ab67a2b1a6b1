package gcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/externaldns"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

type managedZone struct {
	Name    string `json:"name"`
	DNSName string `json:"dnsName"`
	// A zone that leaves its names to another one has no records.
	Peering    *struct{} `json:"peeringConfig"`
	Forwarding *struct{} `json:"forwardingConfig"`
}

// recordSet has all that a deletion has to repeat.
type recordSet struct {
	Name          string          `json:"name"`
	Type          string          `json:"type"`
	TTL           int             `json:"ttl"`
	Values        []string        `json:"rrdatas,omitempty"`
	Signatures    []string        `json:"signatureRrdatas,omitempty"`
	RoutingPolicy json.RawMessage `json:"routingPolicy,omitempty"`
}

// change is applied whole or not at all, and only if each deletion matches its record exactly.
type change struct {
	zone string

	Deletions []recordSet `json:"deletions"`
	Additions []recordSet `json:"additions,omitempty"`
}

// zonePath names a zone of any project.
var zonePath = regexp.MustCompile(`^(projects/[a-z0-9][a-z0-9.:-]*)/managedZones/[a-z0-9-]+$`)

func plainName(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }

// listRecords takes a zone's domain, its name in this project, or its path.
func (l *look) listRecords(ctx context.Context) (resources []provider.Resource, zones []provider.Zone, _ error) {
	zonesOf := map[string][]provider.Zone{}
	for _, name := range l.query.DNS.Zones {
		project, id := l.path(), l.path()+"/managedZones/"+name
		if match := zonePath.FindStringSubmatch(name); match != nil {
			project, id = match[1], name
		}
		if zonesOf[project] == nil {
			var err error
			if zonesOf[project], err = l.listZones(ctx, project); err != nil {
				return nil, nil, err
			}
		}
		chosen := externaldns.ZonesNamed(zonesOf[project], plainName(name), id)
		if len(chosen) == 0 {
			return nil, nil, fmt.Errorf("dns.managedZones.list has no zone %q in %s", name, project)
		}
		for _, zone := range chosen {
			if slices.ContainsFunc(zones, func(read provider.Zone) bool { return read.ID == zone.ID }) {
				continue
			}
			found, err := l.readZone(ctx, &zone, zonesOf[project])
			if err != nil {
				return nil, nil, err
			}
			resources, zones = append(resources, found...), append(zones, zone)
		}
	}
	return resources, zones, nil
}

func (p *project) listZones(ctx context.Context, project string) (zones []provider.Zone, _ error) {
	collection := path.Join(project, "managedZones")
	all, err := readPages(ctx, p.client, listRequest("dns.managedZones.list", dnsURL+collection), plainItems[managedZone])
	for _, zone := range all {
		if zone.Peering == nil && zone.Forwarding == nil {
			zones = append(zones, provider.Zone{ID: path.Join(collection, zone.Name), Name: plainName(zone.DNSName)})
		}
	}
	return zones, err
}

func (p *project) listRecordSets(
	ctx context.Context,
	zone provider.Zone,
) (_ []recordSet, records []externaldns.Record, _ error) {
	ask := listRequest("dns.resourceRecordSets.list", dnsURL+zone.ID+"/rrsets")
	sets, err := readPages(ctx, p.client, ask, plainItems[recordSet])
	for _, set := range sets {
		records = append(records, externaldns.Record{Name: plainName(set.Name), Type: set.Type, Values: set.Values})
	}
	return sets, records, err
}

func (l *look) readZone(ctx context.Context, zone *provider.Zone, all []provider.Zone) ([]provider.Resource, error) {
	sets, records, err := l.listRecordSets(ctx, *zone)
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
			_, records, _ := l.listRecordSets(ctx, parent)
			return records
		},
	)
	for i, resource := range resources {
		deletion := deletionOf(entries[resource.ID], sets)
		deletion.zone = zone.ID
		l.changes.Store(resource.ID, deletion)
		if slices.ContainsFunc(deletion.Deletions, func(set recordSet) bool { return set.RoutingPolicy != nil }) {
			resources[i].Doubt = "it has a routing policy, which external-dns does not write"
		}
	}
	return resources, nil
}

// deletionOf puts back the values of a TXT record that are not external-dns's.
func deletionOf(entry externaldns.Entry, sets []recordSet) (deletion change) {
	for _, i := range slices.Concat(entry.Records, entry.Marks) {
		deletion.Deletions = append(deletion.Deletions, sets[i])
	}
	for _, i := range entry.Marks {
		rest := sets[i]
		if rest.Values = slices.DeleteFunc(slices.Clone(rest.Values), externaldns.IsMark); len(rest.Values) > 0 {
			deletion.Additions = append(deletion.Additions, rest)
		}
	}
	return deletion
}

func (p *project) deleteRecords(ctx context.Context, id string) error {
	stored, _ := p.changes.Load(id)
	deletion, listed := stored.(change)
	if !listed {
		return fmt.Errorf("no listing has had %s", id)
	}
	body, _ := json.Marshal(deletion) // it was decoded from JSON
	ask := request{
		permission: "dns.changes.create",
		method:     http.MethodPost,
		url:        dnsURL + deletion.zone + "/changes",
		body:       body,
	}
	return p.call(ctx, ask, &struct{}{})
}
