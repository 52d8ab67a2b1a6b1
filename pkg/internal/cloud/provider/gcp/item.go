package gcp

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// item is any of Compute's resources, with the fields that say whose it is and what it uses.
type item struct {
	Number      string            `json:"id"`
	Name        string            `json:"name"`
	Self        link              `json:"selfLink"`
	Description string            `json:"description"`
	Labels      map[string]string `json:"labels"`
	Created     time.Time         `json:"creationTimestamp"`
	Status      status            `json:"status"`
	Network     link              `json:"network"`
	Users       []link            `json:"users"`

	// Of disks and snapshots.
	Type             link   `json:"type"`
	SizeGB           int64  `json:"sizeGb,string"`
	DiskSizeGB       int64  `json:"diskSizeGb,string"`
	SourceDisk       link   `json:"sourceDisk"`
	SourceDiskNumber string `json:"sourceDiskId"`

	// Of machines, firewalls and routes.
	Tags            tags     `json:"tags"`
	TargetTags      []string `json:"targetTags"`
	NextHopInstance link     `json:"nextHopInstance"`

	// Of load balancers.
	IPAddress       string `json:"IPAddress"`
	Address         string `json:"address"`
	AddressType     string `json:"addressType"`
	Target          link   `json:"target"`
	BackendService  link   `json:"backendService"`
	URLMap          link   `json:"urlMap"`
	DefaultService  link   `json:"defaultService"`
	SSLCertificates []link `json:"sslCertificates"`
	HealthChecks    []link `json:"healthChecks"`
	Instances       []link `json:"instances"`
	Backends        []struct {
		Group link `json:"group"`
	} `json:"backends"`
	PathMatchers []struct {
		DefaultService link `json:"defaultService"`
		PathRules      []struct {
			Service link `json:"service"`
		} `json:"pathRules"`
	} `json:"pathMatchers"`
}

// tags are a machine's network tags. A route has a field of the same name, which is an array.
type tags []string

func (t *tags) UnmarshalJSON(encoded []byte) error {
	var ofMachine struct {
		Items []string `json:"items"`
	}
	if encoded[0] == '[' {
		return nil
	}
	err := json.Unmarshal(encoded, &ofMachine)
	*t = ofMachine.Items
	return err
}

// status is empty for a URL map, where the field is an object.
type status string

func (s *status) UnmarshalJSON(encoded []byte) error {
	if encoded[0] == '{' {
		return nil
	}
	return json.Unmarshal(encoded, (*string)(s))
}

// link is a resource's path, such as projects/P/zones/Z/disks/NAME. GCP gives it as a URL, which is never followed.
type link string

func (l *link) UnmarshalText(address []byte) error {
	*l = link(address)
	if _, rest, found := strings.Cut(string(address), "/projects/"); found && strings.Contains(string(address), "://") {
		*l = link("projects/" + rest)
	}
	return nil
}

func (l link) name() string       { return path.Base(string(l)) }
func (l link) collection() string { return path.Base(path.Dir(string(l))) }

// scope is projects/P/global, or the path of a region, a zone or a location.
func (l link) scope() string { return path.Dir(path.Dir(string(l))) }

// regionOf is empty for what is global.
func regionOf(path string) string {
	parts := strings.Split(path, "/")
	if len(parts) < 4 || parts[2] == "global" {
		return ""
	} else if strings.Count(parts[3], "-") < 2 {
		return parts[3]
	}
	return parts[3][:strings.LastIndex(parts[3], "-")]
}

// marks are the keys of a description that is JSON.
func (i item) marks() (marks map[string]string) {
	_ = json.Unmarshal([]byte(i.Description), &marks) // any other description has no marks
	return marks
}

// uses gives what a part of a load balancer needs.
func (i item) uses() []link {
	links := slices.Concat(
		[]link{i.Target, i.BackendService, i.URLMap, i.DefaultService},
		i.SSLCertificates,
		i.HealthChecks,
	)
	for _, backend := range i.Backends {
		links = append(links, backend.Group)
	}
	for _, matcher := range i.PathMatchers {
		links = append(links, matcher.DefaultService)
		for _, rule := range matcher.PathRules {
			links = append(links, rule.Service)
		}
	}
	return slices.DeleteFunc(links, func(l link) bool { return l == "" })
}

func (p *project) describe(i item, kind api.Kind) provider.Resource {
	resource := provider.Resource{
		Kind: kind, ID: string(i.Self), Name: i.Name, CreatedAt: i.Created, Deleting: i.Status == "DELETING",
		Doubt: p.whyOutside(string(i.Self)),
	}
	resource.ReadCommonMarks(i.marks())
	resource.ReadCommonMarks(i.Labels)
	return resource
}

// onlyGlobal are the collections that have no aggregated list.
var onlyGlobal = []string{"firewalls", "routes", "networks", "snapshots", "images", "httpHealthChecks"}

// listCollection gives the items of all zones and regions, and the global ones.
func (p *project) listCollection(ctx context.Context, collection string) ([]item, error) {
	scope, itemsOf := "/aggregated/", aggregatedItems(collection)
	if slices.Contains(onlyGlobal, collection) {
		scope, itemsOf = "/global/", plainItems[item]
	}
	return readPages(
		ctx,
		p.client,
		listRequest("compute."+collection+".list", computeURL+p.path()+scope+collection),
		itemsOf,
	)
}

func aggregatedItems(collection string) func(page[item]) ([]item, error) {
	return func(p page[item]) (all []item, _ error) {
		var scopes map[string]map[string]json.RawMessage
		if err := decodeIfSet(p.Items, &scopes); err != nil {
			return nil, err
		}
		for _, scope := range slices.Sorted(maps.Keys(scopes)) {
			var items []item
			var warned warning
			if err := errors.Join(
				decodeIfSet(scopes[scope][collection], &items),
				decodeIfSet(scopes[scope]["warning"], &warned),
			); err != nil {
				return nil, err
			} else if warned.isPartial() {
				return nil, partialListing(scope)
			}
			all = append(all, items...)
		}
		return all, nil
	}
}

func decodeIfSet[T any](encoded json.RawMessage, into *T) error {
	if encoded == nil {
		return nil
	}
	return json.Unmarshal(encoded, into)
}
