package gcpcloud

import (
	"maps"
	"path"
	"slices"
)

var zonesByRegion = map[string][]string{
	Region:         {Zone, "europe-west1-c", "europe-west1-d"},
	"europe-west4": {"europe-west4-a", "europe-west4-b", "europe-west4-c"},
	"us-central1":  {"us-central1-a", "us-central1-b", "us-central1-c"},
}

func isKnownScope(scope string) bool {
	for region, zones := range zonesByRegion {
		if scope == "regions/"+region || path.Dir(scope) == "zones" && slices.Contains(zones, path.Base(scope)) {
			return true
		}
	}
	return scope == "global" || scope == "aggregated"
}

// servePlaces lists and gets zones and regions.
func (p *Project) servePlaces(req request) Answer {
	matches, err := parseFilter(req.Query.Get("filter"))
	if err != nil || req.Collection != "zones" && req.Collection != "regions" {
		return p.unsupported(req)
	}
	places := p.places()
	if req.name != "" {
		if place := places[req.resource()]; place != nil {
			return success(place)
		}
		return notFound(p.id(req.resource()))
	}
	keys, answer := p.page(req, slices.DeleteFunc(slices.Sorted(maps.Keys(places)), func(key string) bool {
		return path.Dir(key) != req.Collection || !matches(places[key])
	}))
	var items []object
	for _, key := range keys {
		items = append(items, places[key])
	}
	return success(withItems(answer, "items", items))
}

func (p *Project) places() map[string]object {
	places := map[string]object{}
	for name, zones := range zonesByRegion {
		region := "regions/" + name
		var links []string
		for _, zone := range zones {
			link := p.link("zones/" + zone)
			links = append(links, link)
			places["zones/"+zone] = object{"name": zone, "status": "UP", "selfLink": link, "region": p.link(region)}
		}
		places[region] = object{"name": name, "status": "UP", "selfLink": p.link(region), "zones": links}
	}
	return places
}
