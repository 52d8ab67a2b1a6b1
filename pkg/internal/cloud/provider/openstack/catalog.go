package openstack

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// service is an API in the catalog.
type service struct {
	name string
	// types are its names in the catalog, with the best first.
	types []string
	// version is empty if the catalog's URL has it.
	version string
}

var (
	octavia = &service{"Octavia", []string{"load-balancer"}, "/v2"}
	neutron = &service{"Neutron", []string{"network"}, "/v2.0"}
	cinder  = &service{"Cinder", []string{"volumev3", "block-storage", "block-store"}, "/v3"}
	nova    = &service{"Nova", []string{"compute"}, ""}
	manila  = &service{"Manila", []string{"sharev2", "shared-file-system"}, ""}

	// designate is never asked.
	designate = &service{"Designate", []string{"dns"}, ""}

	services = []*service{octavia, neutron, cinder, nova, manila}
)

// token is Keystone's answer to a login.
type token struct {
	Project struct {
		ID string `json:"id"`
	} `json:"project"`
	Catalog []struct {
		Type      string     `json:"type"`
		Endpoints []endpoint `json:"endpoints"`
	} `json:"catalog"`
}

type endpoint struct {
	Interface string `json:"interface"`
	Region    string `json:"region"`
	RegionID  string `json:"region_id"`
	URL       string `json:"url"`
}

func (e endpoint) region() string { return cmp.Or(e.RegionID, e.Region) }

// endpointsOf gives those of any interface if none is named.
func (t token) endpointsOf(s *service, endpointInterface string) (found []endpoint) {
	for _, serviceType := range s.types {
		for _, entry := range t.Catalog {
			if entry.Type == serviceType {
				found = append(found, entry.Endpoints...)
			}
		}
	}
	return slices.DeleteFunc(found, func(e endpoint) bool { return e.Interface != cmp.Or(endpointInterface, e.Interface) })
}

func (t token) regions(endpointInterface string) (regions []string) {
	for _, service := range services {
		for _, endpoint := range t.endpointsOf(service, endpointInterface) {
			regions = append(regions, endpoint.region())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(regions)))
}

// chooseRegion never guesses, because the wrong region looks clean.
func (t token) chooseRegion(s settings) (string, error) {
	regions := t.regions(s.endpointInterface)
	problem := "the catalog has no region " + s.region
	switch {
	case len(regions) == 0:
		return "", fmt.Errorf("the catalog has no %s endpoint of Octavia, Neutron or Cinder", s.endpointInterface)
	case s.region == "" && len(regions) == 1:
		return regions[0], nil
	case s.region == "":
		problem = "no region is given"
	case slices.Contains(regions, s.region):
		return s.region, nil
	}
	return "", api.Failure{
		Reason:  reason.InvalidStep,
		Message: problem + "; set --region, or the step's region, to one of " + strings.Join(regions, ", "),
	}
}

// findEndpoints gives URLs that end with the API's version or with the project. Catalogs have them with and without.
// The URL is empty for a service that the region has only on another interface.
func (t token) findEndpoints(region, endpointInterface string) map[*service]string {
	urls, isInRegion := map[*service]string{}, func(e endpoint) bool { return e.region() == region }
	for _, s := range services {
		endpoints := t.endpointsOf(s, endpointInterface)
		i := slices.IndexFunc(endpoints, isInRegion)
		if i < 0 {
			if slices.ContainsFunc(t.endpointsOf(s, ""), isInRegion) {
				urls[s] = ""
			}
			continue
		}
		switch url := strings.TrimRight(endpoints[i].URL, "/"); {
		case s.version == "":
			urls[s] = url
		case s == cinder:
			urls[s] = withoutVersion(strings.TrimSuffix(url, t.Project.ID)) + s.version + "/" + t.Project.ID
		default:
			urls[s] = withoutVersion(url) + s.version
		}
	}
	return urls
}

var versionSuffix = regexp.MustCompile(`/v\d(\.\d+)?$`)

func withoutVersion(url string) string {
	return versionSuffix.ReplaceAllString(strings.TrimRight(url, "/"), "")
}
