// Package gcp lists and deletes what clusters make in Google Cloud. It speaks plain REST, because Google's client for
// Compute alone is larger than all of this program's own code.
//
// A project is one place. Firewalls, routes and snapshots are global, and what they show or protect can be in any region.
// So each listing covers the whole project, and the regions of a request only limit what may be deleted.
package gcp

import (
	"cmp"
	"context"
	_ "embed"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/freshread"
)

// Prices are the built-in list prices.
//
//go:embed prices.yaml
var Prices string

const allRegions = "all"

// account is one project. Its ID is empty if a person's login names none, which is enough to find the others.
type account struct {
	*client

	id string
}

// LogIn is a provider.LogInFunc. A profile is a project's ID.
func LogIn(ctx context.Context, connection provider.Connection) (provider.Account, error) {
	login, err := findLogin(ctx, connection)
	if err != nil {
		return nil, err
	}
	return openProject(ctx, login.http, cmp.Or(connection.Profile, login.projectID))
}

// openProject takes a project's ID or its number.
func openProject(ctx context.Context, authorized *http.Client, id string) (provider.Account, error) {
	a := account{client: newClient(authorized)}
	if id == "" {
		return a, nil
	} else if err := validateProjectID(id); err != nil {
		return nil, err
	}
	var project struct {
		Name string `json:"name"`
	}
	if err := a.get(ctx, "compute.projects.get", computeURL+"projects/"+id, &project); err != nil {
		return nil, err
	}
	a.id = project.Name
	return a, validateProjectID(a.id)
}

func (a account) ID() string { return a.id }

func (account) Regions(context.Context) ([]string, error) { return []string{allRegions}, nil }

func (account) RegionOf(regions []string) string {
	return strings.Join(provider.SortedSet(regions), ",")
}

func (a account) In(regions string) (provider.Provider, error) {
	if a.id == "" {
		return nil, invalidLogin("the login names no project; pass --profile PROJECT, or set GOOGLE_CLOUD_PROJECT")
	}
	return &project{client: a.client, location: api.Location{Account: a.id, Region: cmp.Or(regions, allRegions)}}, nil
}

type project struct {
	*client

	location api.Location
	// witnessed has the claim that a disk or a firewall has shown during this run, by the disk's number or the
	// firewall's key. What they were a witness for is still named after they have gone.
	witnessed sync.Map
	// changes has the change that deletes each DNSRecord, by its ID.
	changes sync.Map
	// partsNow lets the deletions of firewalls share their last look.
	partsNow freshread.Shared[[]item]
}

func (p *project) Location() api.Location { return p.location }

func (*project) Kinds() []api.Kind {
	return []api.Kind{
		api.DNSRecord, api.LoadBalancer, api.LoadBalancerPart, api.FloatingIP, api.SecurityGroup, api.Route,
		api.Snapshot, api.Volume, api.Backup, api.Share, api.Machine, api.Network,
	}
}

// Search finds nothing. GCP's search through all services is an API that few projects have enabled.
func (*project) Search(context.Context, provider.Query) provider.Search { return provider.Search{} }

func (p *project) path() string { return "projects/" + p.location.Account }

// whyOutside is empty for a path that is global, or in one of the request's regions.
func (p *project) whyOutside(path string) string {
	region := regionOf(path)
	if region == "" || p.location.Region == allRegions || slices.Contains(strings.Split(p.location.Region, ","), region) {
		return ""
	}
	return "it belongs to the region " + region + ", and only " + p.location.Region + " was asked for"
}

// claim is whose something is shown to be, and why that is not enough to delete it.
type claim struct {
	owners []string
	doubt  string
}

// witness stores a claim and returns it. For a claim without owners it returns the stored one. A doubt lasts for the
// whole run, so that losing a witness never allows a deletion.
func (p *project) witness(key string, shown claim) claim {
	stored, _ := p.witnessed.Load(key)
	earlier, _ := stored.(claim)
	if len(shown.owners) == 0 {
		return earlier
	}
	shown.doubt = cmp.Or(shown.doubt, earlier.doubt)
	p.witnessed.Store(key, shown)
	return shown
}
