package openstack

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

func TestMain(m *testing.M) { openstackcloud.Main(m) }

type (
	resource = openstackcloud.Resource
	metadata = openstackcloud.Metadata
)

// project is a test's own, behind a proxy of its own.
type project struct {
	client
	*openstackcloud.Project

	proxy *openstackcloud.Proxy
	// planted are in the order in which they were made.
	planted []resource
}

func newProject(t *testing.T) *project {
	t.Parallel()
	return connect(t, openstackcloud.ProjectFor(t))
}

// connect checks at the end that no call was made which the reference lacks, such as one that detaches or forces.
func connect(t *testing.T, to *openstackcloud.Project) *project {
	p := &project{client: client{WithT: NewWithT(t), t: t}, Project: to, proxy: to.Cloud().NewProxy()}
	t.Cleanup(func() { p.Expect(documentedCalls(p, "Delete")).To(ContainElements(formsOf(p.proxy.Calls()))) })
	p.connectThrough(p.proxy)
	return p
}

func (p *project) connectThrough(handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	p.t.Cleanup(server.Close)
	p.credentials = p.Credentials(openstackcloud.AuthURL(server.Listener.Addr().String()))
	return server
}

func must[T *openstackcloud.Project | openstackcloud.LoadBalancer](value T, err error) func(*project) T {
	return func(p *project) T {
		p.t.Helper()
		p.Expect(err).NotTo(HaveOccurred())
		return value
	}
}

func (p *project) note(made resource, err error) resource {
	p.t.Helper()
	p.Expect(err).NotTo(HaveOccurred())
	p.planted = append(p.planted, made)
	return made
}

func (p *project) loadBalancer(
	clusterID, service string,
	members ...openstackcloud.Member,
) openstackcloud.LoadBalancer {
	p.t.Helper()
	lb := must(p.PlantLoadBalancer(p.t.Context(), clusterID, service, members...))(p)
	p.planted = append(p.planted, partsOf(lb)...)
	return lb
}

func partsOf(lb openstackcloud.LoadBalancer) []resource {
	return []resource{lb.Resource, lb.FloatingIP, lb.SecurityGroup}
}

func (p *project) octavia(name, description string, tags ...string) openstackcloud.LoadBalancer {
	p.t.Helper()
	lb, err := p.PlantOctavia(p.t.Context(), name, description, tags...)
	p.note(lb.Resource, err)
	return lb
}

func (p *project) floatingIP(description, portID string, tags ...string) {
	p.t.Helper()
	ip, _, err := p.PlantFloatingIP(p.t.Context(), description, portID, tags...)
	p.note(ip, err)
}

func (p *project) securityGroup(name, description string, tags ...string) resource {
	p.t.Helper()
	return p.note(p.PlantSecurityGroup(p.t.Context(), name, description, tags...))
}

func (p *project) volume(clusterID, name string, extra ...metadata) resource {
	p.t.Helper()
	return p.note(p.PlantVolume(p.t.Context(), clusterID, name, extra...))
}

func (p *project) snapshot(clusterID, name string, volume resource, extra ...metadata) resource {
	p.t.Helper()
	return p.note(p.PlantSnapshot(p.t.Context(), clusterID, name, volume, extra...))
}

func (p *project) backup(clusterID, name string, volume resource, extra ...metadata) resource {
	p.t.Helper()
	return p.note(p.PlantBackup(p.t.Context(), clusterID, name, volume, extra...))
}

// expectGone asks the cloud. All else that was planted has to exist.
func (p *project) expectGone(gone ...resource) {
	p.t.Helper()
	for _, planted := range p.planted {
		p.Expect(p.Exists(p.t.Context(), planted)).To(Equal(!slices.Contains(gone, planted)), "whether %v exists", planted)
	}
}
