package providers

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/gcp"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/providertest"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
)

var gcpKinds = map[string]api.Kind{
	"forwardingRules": api.LoadBalancer, "firewalls": api.SecurityGroup, "routes": api.Route,
	"snapshots": api.Snapshot, "disks": api.Volume,
}

func TestGCP(t *testing.T) {
	t.Parallel()
	fake := gcpcloud.Start()
	t.Cleanup(fake.Stop)
	providertest.Run(t, providertest.Cloud{
		LogIn: gcp.LogIn, Driver: "pd.csi.storage.gke.io",
		Kinds: []api.Kind{api.LoadBalancer, api.SecurityGroup, api.Route, api.Snapshot, api.Volume},
		Open: func(t *testing.T, intercept func(providertest.Call) providertest.Answer) providertest.Account {
			p := &gcpProject{
				Project:   fake.NewProject(func(err error) { t.Error(err) }),
				endpoint:  fake.Endpoint,
				intercept: intercept,
			}
			p.SetPageSize(1)
			p.Intercept(p.answer)
			return p
		},
	})
}

type gcpProject struct {
	*gcpcloud.Project

	endpoint  string
	intercept func(providertest.Call) providertest.Answer
	answers   answers[gcpcloud.Answer]
	planted   int
}

func (p *gcpProject) answer(call gcpcloud.Call, pass func() gcpcloud.Answer) gcpcloud.Answer {
	kind, known := gcpKinds[call.Collection]
	if !known {
		return pass()
	}
	decision := p.intercept(providertest.Call{
		Kind:       kind,
		Deletes:    call.Method == http.MethodDelete,
		LaterPage:  call.Query.Has("pageToken"),
		Permission: call.Permission,
	})
	return p.answers.give(decision, call.Path+call.Query.Encode(), pass, map[providertest.Answer]gcpcloud.Answer{
		providertest.Deny: call.Deny(), providertest.Throttle: call.Throttle(), providertest.Fail: call.Fail(),
	})
}

func (p *gcpProject) Login() providertest.Login {
	return providertest.Login{Credentials: p.Credentials(), Region: gcpcloud.Region, Endpoint: p.endpoint}
}

func (p *gcpProject) Plant(kind api.Kind, clusterID string) string {
	p.planted++
	name := fmt.Sprint("pvc-", p.planted)
	switch kind {
	case api.LoadBalancer:
		ids, _ := p.PlantLoadBalancer(clusterID, name)
		return ids[0]
	case api.SecurityGroup:
		ids, _ := p.PlantLoadBalancer(clusterID, name)
		p.Remove(ids[0])
		p.Remove(ids[1])
		return ids[2]
	case api.Route:
		return p.Put(
			fmt.Sprintf("global/routes/%s-00000000-0000-0000-0000-%012d", clusterID, p.planted),
			`{"description": "k8s-node-route"}`,
		)
	case api.Snapshot:
		return p.PlantSnapshot(name, p.PlantDisk(clusterID, name))
	}
	return p.PlantDisk(clusterID, name)
}

// Use gives a firewall a pool to be the witness for. It is the provider that has to refuse then.
func (p *gcpProject) Use(kind api.Kind, id string) {
	if kind == api.SecurityGroup {
		p.Put("regions/"+gcpcloud.Region+"/targetPools/"+strings.TrimPrefix(path.Base(id), "k8s-fw-"), "{}")
	} else {
		p.PlantMachine("node", "other", id)
	}
}
