//go:build openstack

package openstack

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/openstackcloud"
)

var servers *openstackcloud.Cloud

func TestMain(m *testing.M) {
	var err error
	if servers, err = openstackcloud.Start(context.Background(), os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer servers.Stop()
	// The tests mostly wait between listings.
	_ = flag.Set("test.parallel", "8") // the flag exists
	if m.Run() != 0 {
		fmt.Fprintln(os.Stderr, servers.Logs())
	}
}

type resource = openstackcloud.Resource

// project is a test's own, behind a proxy of its own.
type project struct {
	client
	*openstackcloud.Project

	proxy *openstackcloud.Proxy
	// planted are in the order in which they were made.
	planted []resource
}

// newProject checks at the end that no call was made which the reference lacks, such as one that detaches or forces.
func newProject(t *testing.T) *project {
	t.Parallel()
	p := &project{client: client{WithT: NewWithT(t), t: t}, proxy: servers.NewProxy()}
	p.Project = must(servers.NewProject(t.Context()))(p)
	p.connectThrough(p.proxy)
	t.Cleanup(func() { p.Expect(documentedCalls(p, "Delete")).To(ContainElements(formsOf(p.proxy.Calls()))) })
	return p
}

func (p *project) connectThrough(handler http.Handler) {
	p.credentials = p.Credentials(openstackcloud.AuthURL(serve(p.t, handler)))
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

func (p *project) loadBalancer(clusterID, service string) openstackcloud.LoadBalancer {
	p.t.Helper()
	lb := must(p.PlantLoadBalancer(p.t.Context(), clusterID, service))(p)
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

func (p *project) floatingIP(description, portID string) {
	p.t.Helper()
	ip, _, err := p.PlantFloatingIP(p.t.Context(), description, portID)
	p.note(ip, err)
}

func (p *project) securityGroup(name, description string) resource {
	p.t.Helper()
	return p.note(p.PlantSecurityGroup(p.t.Context(), name, description))
}

func (p *project) volume(clusterID, name string) resource {
	p.t.Helper()
	return p.note(p.PlantVolume(p.t.Context(), clusterID, name))
}

func (p *project) snapshot(clusterID, name string, volume resource) resource {
	p.t.Helper()
	return p.note(p.PlantSnapshot(p.t.Context(), clusterID, name, volume))
}

// expectGone asks the servers. All else that was planted has to exist.
func (p *project) expectGone(gone ...resource) {
	p.t.Helper()
	for _, planted := range p.planted {
		p.Expect(p.Exists(p.t.Context(), planted)).To(Equal(!slices.Contains(gone, planted)), "whether %v exists", planted)
	}
}
