package gcpcloud

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (p *Project) completeZone(resource string, o object) {
	name := path.Base(resource)
	setDefaults(o, object{
		"kind": "dns#managedZone", "name": name, "id": p.uniqueID(), "dnsName": "example.com.", "visibility": "public",
		"creationTime": time.Now().UTC().Format(time.RFC3339Nano),
	})
	if p.records[name] == nil {
		p.records[name] = map[string]object{}
	}
}

func recordKey(record object) string { return text(record, "name") + "/" + text(record, "type") }

// PutRecords stores record sets in a zone that Put has made.
func (p *Project) PutRecords(zone string, rrsetJSON ...string) {
	defer p.lock()()
	records := p.records[path.Base(zone)]
	if records == nil {
		p.fail(fmt.Errorf("there is no zone %s", zone))
		return
	}
	for _, content := range rrsetJSON {
		record := p.mustDecode(content)
		setDefaults(record, object{"kind": "dns#resourceRecordSet", "ttl": 300})
		records[recordKey(record)] = record
	}
}

// Records gives a zone's record sets as "name./TYPE", sorted.
func (p *Project) Records(zone string) []string {
	defer p.lock()()
	return slices.Sorted(maps.Keys(p.records[path.Base(zone)]))
}

// Record gives the JSON of one of Records.
func (p *Project) Record(zone, key string) string {
	defer p.lock()()
	return string(encode(p.records[path.Base(zone)][key]))
}

func (p *Project) serveDNS(req request, body object) Answer {
	zone := p.zoneByNameOrID(req.name)
	switch route := req.Method + " " + req.Collection; {
	case route == "GET managedZones" && req.name == "":
		zones, answer := p.page(req, slices.DeleteFunc(p.selectPaths(req), func(resource string) bool {
			return !passes(req, "dnsName", p.resources[resource])
		}))
		answer["managedZones"] = append([]object{}, p.views(zones)...)
		return success(answer)
	case zone == nil:
		return failure(http.StatusNotFound, "notFound",
			fmt.Sprintf("The 'parameters.managedZone' resource named '%s' does not exist.", req.name))
	case route == "GET managedZones":
		return success(zone)
	case route == "GET rrsets":
		return p.listRecords(req, p.records[text(zone, "name")])
	case route == "POST changes":
		return p.changeRecords(text(zone, "name"), body)
	}
	return p.unsupported(req)
}

func (p *Project) zoneByNameOrID(name string) object {
	for resource, zone := range p.resources {
		if serviceOf(resource) == cloudDNS && (zone["name"] == name || zone["id"] == name) {
			return zone
		}
	}
	return nil
}

// passes applies the query parameter that has a field's name.
func passes(req request, field string, o object) bool {
	return !req.Query.Has(field) || req.Query.Get(field) == text(o, field)
}

func (p *Project) listRecords(req request, records map[string]object) Answer {
	keys, answer := p.page(req, slices.DeleteFunc(slices.Sorted(maps.Keys(records)), func(key string) bool {
		return !passes(req, "name", records[key]) || !passes(req, "type", records[key])
	}))
	items := []object{}
	for _, key := range keys {
		items = append(items, records[key])
	}
	answer["rrsets"] = items
	return success(answer)
}

// changeRecords makes all of a change, or nothing.
func (p *Project) changeRecords(zone string, change object) Answer {
	records := maps.Clone(p.records[zone])
	if len(list(change, "deletions"))+len(list(change, "additions")) == 0 {
		return failure(http.StatusBadRequest, "required", "The 'entity.change' parameter is required but was missing.")
	}
	for i, record := range objects(change, "deletions") {
		stored := records[recordKey(record)]
		if stored == nil {
			return failure(http.StatusNotFound, "notFound",
				fmt.Sprintf("The 'entity.change.deletions[%d]' resource named '%s' does not exist.", i, recordKey(record)))
		}
		if recordData(stored) != recordData(record) {
			return failure(http.StatusPreconditionFailed, "conditionNotMet",
				fmt.Sprintf("Precondition not met for 'entity.change.deletions[%d]'", i))
		}
		delete(records, recordKey(record))
	}
	for i, record := range objects(change, "additions") {
		if !strings.HasSuffix(text(record, "name"), ".") {
			return invalid(fmt.Sprintf("Invalid value for 'entity.change.additions[%d].name'", i))
		}
		if records[recordKey(record)] != nil {
			return failure(http.StatusConflict, "alreadyExists",
				fmt.Sprintf("The resource 'entity.change.additions[%d]' named '%s' already exists", i, recordKey(record)))
		}
		record["kind"] = "dns#resourceRecordSet"
		records[recordKey(record)] = record
	}
	p.serial++
	p.records[zone] = records
	change["kind"], change["id"], change["status"] = "dns#change", strconv.Itoa(p.serial), "done"
	return success(change)
}

// recordData is what a deletion has to match.
func recordData(record object) string {
	return string(encode([]any{record["ttl"], append([]any{}, list(record, "rrdatas")...), record["routingPolicy"]}))
}
