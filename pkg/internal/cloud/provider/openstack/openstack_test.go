package openstack

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

// These tests give answers that the real servers in test/cloud/openstack cannot be made to give.

const someID = "00000000-0000-4000-8000-000000000001"

// connectTo gives a provider for project p, whose catalog has only these types. Each is served below /TYPE.
func connectTo(t *testing.T, handler http.HandlerFunc, types ...string) cloud.Provider {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v3/auth/tokens" {
			handler(w, r)
			return
		}
		var catalog []string
		for _, name := range types {
			catalog = append(catalog, fmt.Sprintf(
				`{"type": %q, "endpoints": [{"interface": "public", "region": "r", "url": "http://%s/%[1]s"}]}`, name, r.Host))
		}
		w.Header().Set("X-Subject-Token", "token")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"token": {"project": {"id": "p"}, "catalog": [%s]}}`, strings.Join(catalog, ","))
	}))
	t.Cleanup(server.Close)
	provider, err := Connect(t.Context(), connectionWith(t, gardenerKeys(keys{"authURL": server.URL})))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return provider
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestAnAnswerThatIsNoCompleteListIsAnError(t *testing.T) {
	const links = `{"snapshots": [], "snapshots_links": [{"rel": "next", "href": "/next%s"}]}`
	for message, handler := range map[string]http.HandlerFunc{
		"invalid character":        answering(200, "<html>"),
		"EOF":                      answering(200, ""),
		"has no list of snapshots": answering(200, `{"snapshots": null}`),
		"has no ID":                answering(200, `{"snapshots": [{}]}`),
		"is no time":               answering(200, `{"snapshots": [{"id": "1", "created_at": "yesterday"}]}`),
		"has no marker":            answering(200, fmt.Sprintf(links, "")),
		"do not end":               answering(200, fmt.Sprintf(links, "?marker=1")),
		"204 No Content":           answering(204, ""),
		"302 Found":                answering(302, ""),
		"404 Not Found: no route":  answering(404, `{"itemNotFound": {"message": "no route"}}`),
		"429 Too Many Requests":    answering(429, ""),
		"401 Unauthorized":         answering(401, ""),
	} {
		t.Run(message, func(t *testing.T) {
			_, err := connectTo(t, handler, "block-storage").List(t.Context(), cloud.Query{Kinds: []cloud.Kind{cloud.Snapshot}})
			NewWithT(t).Expect(err).To(MatchError(And(
				ContainSubstring("Cinder: GET /v3/snapshots/detail: "), ContainSubstring(message))))
		})
	}
}

func TestAListingBeginsAgainWhenItsMarkerIsRefused(t *testing.T) {
	const snapshot = `{"snapshots": [{"id": %q, "metadata": {"cinder.csi.openstack.org/cluster": "a"}}], "snapshots_links": [%s]}`
	var deleted atomic.Bool
	provider := connectTo(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Query().Has("marker"):
			deleted.Store(true)
			w.WriteHeader(http.StatusBadRequest)
		case deleted.Load():
			fmt.Fprintf(w, snapshot, "2", "")
		default:
			fmt.Fprintf(w, snapshot, "1", `{"rel": "next", "href": "/next?marker=1"}`)
		}
	}, "volumev3")
	NewWithT(t).Expect(provider.List(t.Context(), cloud.Query{Kinds: []cloud.Kind{cloud.Snapshot}})).
		To(ConsistOf(HaveField("ID", "2")))
}

func TestAServiceThatTheCatalogLacksFailsTheListing(t *testing.T) {
	provider := connectTo(t, answering(200, `{"floatingips": []}`), "network")
	_, err := provider.List(t.Context(), cloud.Query{Kinds: []cloud.Kind{cloud.FloatingIP}})
	NewWithT(t).Expect(err).To(MatchError(And(
		HavePrefix("Octavia: GET /v2/lbaas/loadbalancers: the catalog has no service"), ContainSubstring("--kinds"))))
}

func TestAnotherProjectsResourcesAreDroppedIfTheServerListsThem(t *testing.T) {
	g := NewWithT(t)
	provider := connectTo(t, answering(200, `{"floatingips": [], "loadbalancers": [
		{"id": "1", "project_id": "p", "name": "kube_service_a_b_c", "provisioning_status": "PENDING_DELETE",
		 "created_at": "2026-01-02T03:04:05"},
		{"id": "2", "project_id": "p", "name": "kube_service_a_b_c", "provisioning_status": "DELETED"},
		{"id": "3", "project_id": "q", "name": "kube_service_a_b_c", "provisioning_status": "ACTIVE"}]}`),
		"network", "load-balancer")
	g.Expect(provider.List(t.Context(), cloud.Query{Kinds: []cloud.Kind{cloud.LoadBalancer}})).To(ConsistOf(And(
		HaveField(
			"ID",
			"1",
		),
		HaveField("Deleting", true),
		HaveField("CreatedAt", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)),
	)))
}

func TestADeletionIsDoneRefusedOrFailed(t *testing.T) {
	inUse := BeAssignableToTypeOf(cloud.InUseError{})
	failed := And(HaveOccurred(), Not(inUse))
	for _, test := range []struct {
		kind   cloud.Kind
		status int
		body   string
		want   OmegaMatcher
	}{
		{cloud.Volume, 404, "", Succeed()},
		{cloud.FloatingIP, 404, "", Succeed()},
		{cloud.Volume, 400, "", inUse},
		{cloud.LoadBalancer, 409, "", inUse},
		{cloud.FloatingIP, 200, `{"floatingip": {"port_id": "new"}}`, inUse},
		{cloud.FloatingIP, 200, `{}`, failed},
		{cloud.LoadBalancer, 400, "", failed},
		{cloud.Snapshot, 403, "", failed},
		{cloud.DNSRecord, 204, "", failed},
	} {
		provider := connectTo(t, answering(test.status, test.body), "network", "load-balancer", "volumev3")
		NewWithT(t).Expect(provider.Delete(t.Context(), cloud.Resource{Kind: test.kind, ID: someID})).
			To(test.want, "%s %d", test.kind, test.status)
	}
}

func TestOnlyWhatIsSurelyThisCloudsIsCalledGone(t *testing.T) {
	const backupID = "00000000-0000-4000-8000-000000000002"
	provider := connectTo(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.RawQuery != "":
			fmt.Fprint(w, `{"loadbalancers": [{"id": "1", "vip_address": "2001:db8::1", "vip_port_id": "port"}],
				"floatingips": [{"id": "2", "floating_ip_address": "192.0.2.1", "port_id": "port"},
				{"id": "3", "floating_ip_address": "192.0.2.2", "port_id": null}]}`)
		case !strings.HasSuffix(r.URL.Path, "/backups/"+backupID):
			http.NotFound(w, r)
		}
	}, "network", "load-balancer", "volumev3")
	want := map[cloud.Handle]bool{
		{Kind: cloud.Volume, ID: someID, Controller: csiDriver}:              false,
		{Kind: cloud.Volume, ID: someID, Controller: "kubernetes.io/cinder"}: false,
		{Kind: cloud.Snapshot, ID: someID, Controller: csiDriver}:            false,
		{Kind: cloud.Snapshot, ID: backupID, Controller: csiDriver}:          true,
		{Kind: cloud.Snapshot, ID: backupID}:                                 true,
		{Kind: cloud.LoadBalancer, ID: "2001:db8:0::1"}:                      true,
		{Kind: cloud.LoadBalancer, ID: "192.0.2.1.nip.io"}:                   true,
		{Kind: cloud.LoadBalancer, ID: "192.0.2.2"}:                          false,
	}
	handles := []cloud.Handle{
		{Kind: cloud.Volume, ID: someID},
		{Kind: cloud.Volume, ID: someID, Controller: "nfs.csi.k8s.io"},
		{Kind: cloud.Volume, ID: someID + "/action", Controller: csiDriver},
		{Kind: cloud.LoadBalancer, ID: "lb.example.com"},
		{Kind: cloud.LoadBalancer, ID: "192.0.2.3", Controller: "service.k8s.aws/resources"},
	}
	for handle := range want {
		handles = append(handles, handle)
	}
	g := NewWithT(t)
	g.Expect(provider.Exists(t.Context(), handles)).To(Equal(want))

	_, err := connectTo(t, answering(403, ""), "volumev3").Exists(t.Context(), handles[:1])
	g.Expect(err).To(MatchError(ContainSubstring("403")))
}

func TestTheRegionIsNeverGuessed(t *testing.T) {
	g := NewWithT(t)
	var granted token
	g.Expect(json.Unmarshal([]byte(`{"project": {"id": "p"}, "catalog": [
		{"type": "identity", "endpoints": [{"interface": "public", "region_id": "global", "url": "https://k"}]},
		{"type": "network", "endpoints": [
			{"interface": "internal", "region_id": "a", "url": "https://inside"},
			{"interface": "public", "region_id": "a", "url": "https://a/v2.0/"},
			{"interface": "public", "region_id": "b", "url": "https://b"}]},
		{"type": "volumev3", "endpoints": [{"interface": "public", "region_id": "a", "url": "https://c/v3/p/"}]}]}`),
		&granted)).To(Succeed())
	for _, region := range []string{"", "A", "global"} {
		_, err := granted.chooseRegion(settings{region: region, endpointInterface: "public"})
		g.Expect(err).To(MatchError(HaveSuffix("to one of a, b")))
	}
	g.Expect(granted.chooseRegion(settings{endpointInterface: "internal"})).To(Equal("a"))
	g.Expect(granted.findEndpoints("a", "public")).
		To(Equal(map[*service]string{neutron: "https://a/v2.0", cinder: "https://c/v3/p"}))
	g.Expect(granted.findEndpoints("b", "public")).To(Equal(map[*service]string{neutron: "https://b/v2.0"}))
}
