package openstack

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

// These tests are about the test cloud itself. They are in this package to share its servers.

// apiUser makes calls with a token, as the tool would.
type apiUser struct {
	*WithT

	t     *testing.T
	proxy *openstackcloud.Proxy
	token string
	// endpoints has the public URL of each type in the catalog.
	endpoints map[string]string
}

func logIn(t *testing.T, p *openstackcloud.Project, proxy *openstackcloud.Proxy) *apiUser {
	s := &apiUser{WithT: NewWithT(t), t: t, proxy: proxy, endpoints: map[string]string{}}
	answer := s.send(http.MethodPost, openstackcloud.AuthURL("127.0.0.1:1")+"/auth/tokens", "", fmt.Sprintf(`{"auth": {
		"identity": {"methods": ["password"], "password": {"user": {"id": %q, "password": %q}}},
		"scope": {"project": {"id": %q}}}}`, p.UserID, p.Password, p.ID))
	s.Expect(answer).To(HaveHTTPStatus(http.StatusCreated))
	var login struct {
		Token struct {
			Catalog []struct {
				Type      string
				Endpoints []struct{ Interface, URL string }
			}
		}
	}
	s.Expect(json.Unmarshal(answer.Body.Bytes(), &login)).To(Succeed())
	for _, entry := range login.Token.Catalog {
		for _, endpoint := range entry.Endpoints {
			if endpoint.Interface == "public" {
				s.endpoints[entry.Type] = endpoint.URL
			}
		}
	}
	s.token = answer.Header().Get("X-Subject-Token")
	return s
}

// send calls the proxy directly, so the URL's host is never dialled.
func (s *apiUser) send(method, url, version, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(s.t.Context(), method, url, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	for name, value := range map[string]string{"X-Auth-Token": s.token, "OpenStack-API-Version": version} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	answer := httptest.NewRecorder()
	s.proxy.ServeHTTP(answer, request)
	return answer
}

// list reads all pages of a collection.
func (s *apiUser) list(catalogType, collection, version string) (items []openstackcloud.Simulated) {
	s.t.Helper()
	for url := s.endpoints[catalogType] + "/" + collection + "/detail"; url != ""; {
		answer := s.send(http.MethodGet, url, version, "")
		s.Expect(answer).To(HaveHTTPStatus(http.StatusOK))
		var page map[string][]struct {
			openstackcloud.Simulated

			Href string
		}
		s.Expect(json.Unmarshal(answer.Body.Bytes(), &page)).To(Succeed())
		s.Expect(page[collection]).NotTo(BeNil())
		for _, item := range page[collection] {
			items = append(items, item.Simulated)
		}
		url = ""
		for _, link := range page[collection+"_links"] {
			url = link.Href
		}
	}
	return items
}

func TestWhatIsPlantedHasItsMarksUntilItIsDeleted(t *testing.T) {
	p, ctx := newProject(t), t.Context()
	has := func(made resource, err error) Assertion { return p.Expect(p.Describe(ctx, p.note(made, err))) }
	has(p.PlantVolume(ctx, "prod", "pvc-1", openstackcloud.Metadata{"keep": "yes"})).
		To(And(ContainSubstring(`"keep":"yes"`), ContainSubstring(`/cluster":"prod"`)))
	has(p.PlantSnapshot(ctx, "", "backup", p.planted[0], openstackcloud.Metadata{"keep": "no"})).
		To(ContainSubstring(`"metadata":{"keep":"no"}`))
	has(p.PlantBackup(ctx, "prod", "backup", p.planted[0])).To(ContainSubstring(`/cluster":"prod"`))
	lb, err := p.PlantOctavia(ctx, "web", "", "keep")
	has(lb.Resource, err).To(ContainSubstring(`"tags":["keep"]`))
	ip, _, err := p.PlantFloatingIP(ctx, "", "", "keep")
	has(ip, err).To(ContainSubstring(`"tags":["keep"]`))
	has(p.PlantSecurityGroup(ctx, "nodes", "", "keep")).To(ContainSubstring(`"tags":["keep"]`))
	has(p.PlantNetwork(ctx, "prod", "keep")).To(ContainSubstring(`"tags":["keep"]`))
	has(p.PlantRouter(ctx, "prod", "keep")).To(ContainSubstring(`"tags":["keep"]`))

	for _, planted := range p.planted[1:] {
		p.Expect(p.Delete(ctx, planted)).To(Succeed())
		p.Eventually(p.Exists, "1m", "100ms").WithArguments(ctx, planted).Should(BeFalse())
	}
}

func TestBackupsAreListedWithMetadataOnlyInTheirMicroversion(t *testing.T) {
	p := newProject(t)
	s := logIn(t, p.Project, p.Cloud().NewProxy())
	p.Expect(s.list("volumev3", "backups", "volume 3.43")).To(BeEmpty())
	p.note(p.PlantBackup(t.Context(), "prod", "snapshot-1", p.volume("prod", "pvc-1")))
	p.Expect(s.list("volumev3", "backups", "volume 3.43")).
		To(ConsistOf(HaveField("Metadata", HaveKeyWithValue("cinder.csi.openstack.org/cluster", "prod"))))
	p.Expect(s.list("volumev3", "backups", "")).To(ConsistOf(HaveField("Metadata", BeEmpty())))
}

func TestNovaAndManilaAreInTheCatalogOnceSwitchedOn(t *testing.T) {
	p := newProject(t)
	proxy := p.Cloud().NewProxy()
	proxy.PageSize = 1
	p.Expect(logIn(t, p.Project, proxy).endpoints).NotTo(Or(HaveKey("compute"), HaveKey("sharev2")))

	marks := openstackcloud.Metadata{"kubernetes.io-cluster-prod": "1"}
	proxy.SimulateNova(
		openstackcloud.Simulated{Name: "node", Metadata: marks}, openstackcloud.Simulated{Status: "SHUTOFF"})
	proxy.OfferManila()
	s := logIn(t, p.Project, proxy)
	p.Expect(s.endpoints).To(HaveKey("network"))
	p.Expect(s.list("compute", "servers", "")).To(HaveExactElements(
		And(HaveField("Name", "node"), HaveField("Status", "ACTIVE"), HaveField("Metadata", marks)),
		HaveField("Status", "SHUTOFF"),
	))
	p.Expect(proxy.Calls()).To(ContainElement(Satisfy(openstackcloud.Call.IsLaterPage)))
	p.Expect(s.list("sharev2", "shares", "")).To(BeEmpty())
	p.Expect(s.send(http.MethodDelete, s.endpoints["compute"]+"/servers/1", "", "")).To(HaveHTTPStatus(http.StatusTeapot))
}
