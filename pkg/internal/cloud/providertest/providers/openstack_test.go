package providers

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/openstack"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/providertest"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

var (
	openstackKinds = map[string]api.Kind{
		"loadbalancers": api.LoadBalancer, "floatingips": api.FloatingIP, "security-groups": api.SecurityGroup,
		"snapshots": api.Snapshot, "volumes": api.Volume,
	}
	// openstackPath has the service, the version, the path without the project, the collection and the item.
	openstackPath = regexp.MustCompile(`^/(\w+)(/v[\d.]+)(?:/[0-9a-f]{32})?((?:/lbaas)?/([\w-]+)(?:/detail|/([\w-]+))?)$`)
)

func TestOpenStack(t *testing.T) {
	t.Parallel()
	providertest.Run(t, providertest.Cloud{
		LogIn: openstack.LogIn, Driver: "cinder.csi.openstack.org",
		Kinds: []api.Kind{api.LoadBalancer, api.FloatingIP, api.SecurityGroup, api.Snapshot, api.Volume},
		Open: func(t *testing.T, intercept func(providertest.Call) providertest.Answer) providertest.Account {
			p := &openstackProject{
				t: t, project: openstackcloud.ProjectFor(t), intercept: intercept, planted: map[string]openstackcloud.Resource{},
			}
			p.proxy = p.project.Cloud().NewProxy()
			p.proxy.PageSize = 1
			p.proxy.SimulateNova()
			p.server = httptest.NewServer(p)
			t.Cleanup(p.server.Close)
			return p
		},
	})
}

type openstackProject struct {
	t       *testing.T
	project *openstackcloud.Project
	proxy   *openstackcloud.Proxy
	server  *httptest.Server
	planted map[string]openstackcloud.Resource

	intercept func(providertest.Call) providertest.Answer
	// answers has the last one to each request.
	answers sync.Map
}

func (p *openstackProject) decide(r *http.Request) providertest.Answer {
	match := openstackPath.FindStringSubmatch(r.URL.Path)
	if match == nil || openstackKinds[match[4]] == "" || r.Method == http.MethodGet && match[5] != "" {
		return providertest.Pass
	}
	return p.intercept(providertest.Call{
		Kind: openstackKinds[match[4]], Deletes: r.Method == http.MethodDelete, LaterPage: r.URL.Query().Has("marker"),
		Permission: strings.ToUpper(match[1][:1]) + match[1][1:] + ": " + r.Method + " " + match[2] + match[3],
	})
}

func (p *openstackProject) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, decision := r.Method+r.URL.String(), p.decide(r)
	if status, refused := map[providertest.Answer]int{
		providertest.Deny: http.StatusForbidden, providertest.Throttle: http.StatusTooManyRequests,
		providertest.Fail: http.StatusInternalServerError,
	}[decision]; refused {
		w.WriteHeader(status)
		return
	}
	last, _ := p.answers.Load(request)
	answer, found := last.(*httptest.ResponseRecorder)
	if !found || decision != providertest.Lag {
		answer = httptest.NewRecorder()
		p.proxy.ServeHTTP(answer, r)
		p.answers.Store(request, answer)
	}
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes()) // the client may be gone
}

func (p *openstackProject) Login() providertest.Login {
	return providertest.Login{
		Credentials: p.project.Credentials(openstackcloud.AuthURL(p.server.Listener.Addr().String())),
	}
}

func (p *openstackProject) note(made openstackcloud.Resource, err error) openstackcloud.Resource {
	p.t.Helper()
	NewWithT(p.t).Expect(err).NotTo(HaveOccurred())
	p.planted[made.ID] = made
	return made
}

func (p *openstackProject) Plant(kind api.Kind, clusterID string) string {
	ctx := p.t.Context()
	switch kind {
	case api.LoadBalancer:
		lb, err := p.project.PlantOctavia(
			ctx,
			openstackcloud.LoadBalancerName(
				clusterID,
				"shop/web",
			),
			openstackcloud.LoadBalancerDescription(clusterID, "shop/web"),
		)
		return p.note(lb.Resource, err).ID
	case api.FloatingIP:
		ip, _, err := p.project.PlantFloatingIP(ctx, openstackcloud.FloatingIPDescription(clusterID, "shop/api"), "")
		return p.note(ip, err).ID
	case api.SecurityGroup:
		return p.note(
			p.project.PlantSecurityGroup(ctx, "lb-sg-1", openstackcloud.SecurityGroupDescription(clusterID, "shop/api")),
		).ID
	case api.Snapshot:
		source := p.note(p.project.PlantVolume(ctx, "other", "pvc-1"))
		return p.note(p.project.PlantSnapshot(ctx, clusterID, "snapshot-1", source)).ID
	}
	return p.note(p.project.PlantVolume(ctx, clusterID, "pvc-1")).ID
}

func (p *openstackProject) Use(kind api.Kind, id string) {
	if kind == api.SecurityGroup {
		p.note(p.project.PlantPort(p.t.Context(), p.planted[id]))
	} else {
		p.note(p.planted[id], p.project.Attach(p.t.Context(), p.planted[id]))
	}
}

func (p *openstackProject) Exists(id string) bool {
	exists, err := p.project.Exists(p.t.Context(), p.planted[id])
	NewWithT(p.t).Expect(err).NotTo(HaveOccurred())
	return exists
}
