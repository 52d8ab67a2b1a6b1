package cloud

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

var (
	home         = api.Location{Account: "home", Region: "north"}
	otherRegion  = api.Location{Account: "home", Region: "south"}
	otherAccount = api.Location{Account: "other", Region: "north"}

	someMaker = &provider.Maker{Name: "a controller"}
)

// resource is something in a cloud, with the truth about it. The product is shown only the embedded part.
type resource struct {
	provider.Resource

	location api.Location
	gone     bool
	// owner is nil for a backup, and for what belongs to a cluster that the controller does not know.
	owner *cluster
	// object is nil once the owner's cluster has none for it.
	object *object
	// keptSince is zero unless the last word of its Kubernetes objects is to keep it.
	keptSince time.Time
	wasKept   bool
}

// cloudView is what one run of the tool sees.
type cloudView struct {
	*world

	location api.Location
	cluster  *cluster
	// kill ends the run.
	kill func()
}

func (v cloudView) Location() api.Location { return v.location }

func (cloudView) Kinds() []api.Kind {
	return []api.Kind{api.LoadBalancer, api.FloatingIP, api.Snapshot, api.Volume, api.Machine}
}

// call takes time, and may be the one at which the pod dies.
func (v cloudView) call(ctx context.Context) error {
	time.Sleep(100 * time.Millisecond)
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.killAtCall--; v.killAtCall == 0 {
		v.kill()
	}
	return ctx.Err()
}

func (v cloudView) List(ctx context.Context, query provider.Query) provider.Listing {
	listing, err := provider.Listing{Location: v.location}, v.call(ctx)
	v.mutex.Lock()
	defer v.mutex.Unlock()
	byKind := map[api.Kind][]provider.Resource{}
	for _, r := range v.resources {
		if r.gone || r.location != v.location {
			continue
		}
		if byKind[r.Kind] = append(byKind[r.Kind], r.Resource); r.Kind == api.Machine {
			listing.AddSigns(api.Alive, "it has a machine", r.Owners...)
		}
	}
	for _, kind := range query.Kinds {
		listing.Add(kind, byKind[kind], errors.Join(err, v.failing[kind]))
	}
	listing.FindAbsent(query, func(handle provider.Handle) string { return handle.ID })
	return listing
}

func (cloudView) Search(context.Context, provider.Query) provider.Search { return provider.Search{} }

func (v cloudView) Delete(ctx context.Context, target provider.Resource) error {
	if err := v.call(ctx); err != nil {
		return err
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	i := slices.IndexFunc(v.resources, func(r *resource) bool { return r.ID == target.ID && r.location == v.location })
	if r := v.resources[i]; !r.gone {
		if why := v.whyWanted(r, v.cluster); why != "" {
			v.failf("the step of %s has deleted %s %s, although %s", v.cluster.name, r.Kind, r.ID, why)
		}
		r.gone = true
		v.counts["deleted "+string(r.Kind)]++
	}
	return nil
}
