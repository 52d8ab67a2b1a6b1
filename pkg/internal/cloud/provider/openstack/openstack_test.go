package openstack

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// These tests give answers that the real servers in test/suite/cloud/openstack cannot be made to give.

const someID = "00000000-0000-4000-8000-000000000001"

// connectTo gives a provider for project p, whose catalog has only these types. Each is served below /TYPE.
func connectTo(t *testing.T, handler http.HandlerFunc, types ...string) provider.Provider {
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
	account, err := LogIn(t.Context(), connectionWith(t, gardenerKeys(keys{"authURL": server.URL})))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	connected, err := account.In("")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return connected
}

func only(kinds ...api.Kind) provider.Query { return provider.Query{Kinds: kinds} }

// having answers each listing with the items of its key, and refuses one whose key has a status instead.
func having(items map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := strings.ReplaceAll(path.Base(strings.TrimSuffix(r.URL.Path, "/detail")), "-", "_")
		if status, err := strconv.Atoi(items[key]); err == nil {
			w.WriteHeader(status)
		} else if key == "security_groups" && items[key] == "" {
			fmt.Fprint(w, `{"security_groups": [{"id": "default"}]}`)
		} else {
			fmt.Fprintf(w, `{%q: [%s]}`, key, items[key])
		}
	}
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
			listing := connectTo(t, handler, "block-storage").List(t.Context(), only(api.Snapshot))
			NewWithT(t).Expect(listing.Failures).To(ConsistOf(HaveField("Err", MatchError(And(
				ContainSubstring("Cinder: GET /v3/snapshots/detail: "), ContainSubstring(message))))))
		})
	}
}

func TestAListingBeginsAgainWhenItsMarkerIsRefused(t *testing.T) {
	const snapshot = `{"snapshots": [{"id": %q, "metadata": {"cinder.csi.openstack.org/cluster": "a"}}], "snapshots_links": [%s]}`
	var deleted atomic.Bool
	connected := connectTo(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.Contains(r.URL.Path, "/backups"):
			having(nil)(w, r)
		case r.URL.Query().Has("marker"):
			deleted.Store(true)
			w.WriteHeader(http.StatusBadRequest)
		case deleted.Load():
			fmt.Fprintf(w, snapshot, "2", "")
		default:
			fmt.Fprintf(w, snapshot, "1", `{"rel": "next", "href": "/next?marker=1"}`)
		}
	}, "volumev3")
	NewWithT(t).Expect(connected.List(t.Context(), only(api.Snapshot)).Resources).To(ConsistOf(HaveField("ID", "2")))
}

func TestAServiceThatTheCatalogLacksFailsOnlyItsKinds(t *testing.T) {
	listing := connectTo(t, having(nil), "network").List(t.Context(), only(api.LoadBalancer, api.FloatingIP))
	NewWithT(t).Expect(listing.Failures).To(ConsistOf(And(HaveField("Kind", api.LoadBalancer),
		HaveField("Err", MatchError(And(HavePrefix("the catalog has no Octavia"), ContainSubstring("--kinds")))))))
}

func TestNovaOnAnotherInterfaceLeavesTheSignsOfLifeUnread(t *testing.T) {
	connected := connectTo(t, having(nil), "network")
	connected.(*project).endpoints[nova] = ""
	NewWithT(t).Expect(connected.List(t.Context(), only()).SignsError).
		To(MatchError(HavePrefix("the catalog has no public endpoint of Nova")))
}

func TestACloudWithoutRoutersHasReadableSigns(t *testing.T) {
	g := NewWithT(t)
	g.Expect(connectTo(t, having(keys{"routers": "404"}), "network").List(t.Context(), only()).SignsError).To(Succeed())
	g.Expect(connectTo(t, answering(404, ""), "network").List(t.Context(), only()).SignsError).NotTo(Succeed())
}

func TestAProbeTriesTheCallsThatAnEmptyProjectDoesNotNeed(t *testing.T) {
	for denied, kinds := range map[string][]api.Kind{
		"ports": {api.LoadBalancer, api.SecurityGroup}, "floatingips": {api.LoadBalancer},
		"loadbalancers": {api.LoadBalancer, api.SecurityGroup},
	} {
		listing := connectTo(t, having(keys{denied: "403"}), "network", "load-balancer").
			List(t.Context(), provider.Query{Kinds: []api.Kind{api.LoadBalancer, api.SecurityGroup}, Probe: true})
		var failures []OmegaMatcher
		for _, kind := range kinds {
			failures = append(
				failures,
				And(HaveField("Kind", kind), HaveField("Err", HaveField("Permission", HaveSuffix(denied)))),
			)
		}
		NewWithT(t).Expect(listing.Failures).To(ConsistOf(failures), denied)
	}
}

func TestSharesBeyondManilasLimitAreFound(t *testing.T) {
	g := NewWithT(t)
	const share = `{"id": "%d", "metadata": {"manila.csi.openstack.org/cluster": "a"}}`
	connected := connectTo(t, func(w http.ResponseWriter, r *http.Request) {
		shares := keys{}
		if offset, _ := strconv.Atoi(r.URL.Query().Get("offset")); offset < 3 {
			shares["shares"] = fmt.Sprintf(share, offset)
		}
		having(shares)(w, r)
	}, "sharev2")
	g.Expect(connected.List(t.Context(), only(api.Share)).Resources).To(HaveLen(3))

	ignoresOffset := connectTo(t, having(keys{"shares": fmt.Sprintf(share, 1)}), "sharev2")
	named := only(api.Share)
	named.Named = named.Kinds
	g.Expect(ignoresOffset.List(t.Context(), named).Failures).
		To(ConsistOf(HaveField("Err", MatchError(ContainSubstring("do not end")))))
}

func TestAFloatingIPThatForwardsPortsIsInUse(t *testing.T) {
	connected := connectTo(t, having(keys{"floatingips": `{"id": "1", "port_id": null, "port_forwardings": [{}],
		"description": "Floating IP for Kubernetes external service shop/web from cluster a"}`}), "network")
	NewWithT(t).Expect(connected.List(t.Context(), only(api.FloatingIP)).Resources).
		To(ConsistOf(HaveField("UsedBy", ConsistOf("a port forwarding"))))
}

func TestAnotherProjectsResourcesAreDroppedIfTheServerListsThem(t *testing.T) {
	connected := connectTo(t, having(keys{"loadbalancers": `
		{"id": "1", "project_id": "p", "name": "kube_service_a_b_c", "provisioning_status": "PENDING_DELETE",
		 "created_at": "2026-01-02T03:04:05"},
		{"id": "2", "project_id": "p", "name": "kube_service_a_b_c", "provisioning_status": "DELETED"},
		{"id": "3", "project_id": "q", "name": "kube_service_a_b_c", "provisioning_status": "ACTIVE"}`}),
		"network", "load-balancer")
	NewWithT(t).Expect(connected.List(t.Context(), only(api.LoadBalancer)).Resources).To(ConsistOf(And(
		HaveField("ID", "1"),
		HaveField("Deleting", true),
		HaveField("CreatedAt", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)),
	)))
}

func TestAResourceHasTheSizeTypeAndAgeThatTheCloudGives(t *testing.T) {
	const created = `"created_at": "2026-01-02T03:04:05.000000", `
	connected := connectTo(t, having(keys{
		"loadbalancers": `{` + created + `"id": "balancer", "provider": "ovn"}`,
		"volumes":       `{` + created + `"id": "volume", "size": 10, "volume_type": "ssd"}`,
		"snapshots":     `{` + created + `"id": "snapshot", "size": 20}`,
		"backups":       `{` + created + `"id": "backup", "size": 30}`,
		"servers": `{"id": "server", "created": "2026-01-02T03:04:05Z", "flavor": {"id": "large"},
			"metadata": {"KubernetesCluster": "a"}}`,
	}), "network", "load-balancer", "volumev3", "compute")
	var found []string
	for _, r := range connected.List(t.Context(), only(connected.Kinds()...)).Resources {
		found = append(found, fmt.Sprintf("%s %d %q", r.ID, r.Size, r.Type))
		NewWithT(t).Expect(r.CreatedAt).To(BeTemporally("==", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)), r.ID)
	}
	NewWithT(t).Expect(found).
		To(ConsistOf(`balancer 0 "ovn"`, `volume 10 "ssd"`, `snapshot 20 ""`, `backup 30 ""`, `server 0 "large"`))
}

func TestABackupWithAnIncrementalOneWaitsForIt(t *testing.T) {
	connected := connectTo(
		t,
		having(keys{"backups": `{"id": "1", "status": "available", "has_dependent_backups": true}`}),
		"volumev3",
	)
	NewWithT(t).Expect(connected.List(t.Context(), only(api.Backup)).Resources).
		To(ConsistOf(HaveField("Busy", "an incremental backup depends on it")))
}

func TestAListingSaysThatDesignateIsNotChecked(t *testing.T) {
	g := NewWithT(t)
	g.Expect(connectTo(t, having(nil), "network", "dns").List(t.Context(), only()).NotAsked).
		To(ConsistOf("Designate: DNS records are not checked"))
	g.Expect(connectTo(t, having(nil), "network").List(t.Context(), only()).NotAsked).To(BeEmpty())
}

func TestADeletionIsDoneRefusedOrFailed(t *testing.T) {
	inUse := BeAssignableToTypeOf(provider.InUseError{})
	failed := And(HaveOccurred(), Not(inUse))
	for _, test := range []struct {
		kind   api.Kind
		status int
		body   string
		want   OmegaMatcher
	}{
		{api.Volume, 404, "", Succeed()},
		{api.FloatingIP, 404, "", Succeed()},
		{api.Volume, 400, "", inUse},
		{api.Backup, 400, "", inUse},
		{api.LoadBalancer, 409, "", inUse},
		{api.FloatingIP, 200, `{"floatingip": {"port_id": "new"}}`, inUse},
		{api.FloatingIP, 200, `{"floatingip": {"port_forwardings": [{"external_port": 22}]}}`, inUse},
		{api.FloatingIP, 200, `{}`, failed},
		{api.LoadBalancer, 400, "", failed},
		{api.Snapshot, 403, "", failed},
		{api.DNSRecord, 204, "", failed},
	} {
		connected := connectTo(t, answering(test.status, test.body), "network", "load-balancer", "volumev3")
		NewWithT(t).Expect(connected.Delete(t.Context(), provider.Resource{Kind: test.kind, ID: someID})).
			To(test.want, "%s %d", test.kind, test.status)
	}
}

func TestOnlyWhatIsSurelyThisCloudsIsCalledGone(t *testing.T) {
	const backupID = "00000000-0000-4000-8000-000000000002"
	connected := connectTo(t, having(keys{
		"loadbalancers": `{"id": "1", "vip_address": "2001:db8::1", "vip_port_id": "port"}`,
		"floatingips": `{"id": "2", "floating_ip_address": "192.0.2.1", "port_id": "port"},
			{"id": "3", "floating_ip_address": "192.0.2.2", "port_id": null}`,
		"backups": `{"id": "` + backupID + `"}`,
	}), "network", "load-balancer", "volumev3")
	gone := []provider.Handle{
		{Kind: api.Volume, ID: someID, Controller: csiDriver},
		{Kind: api.Volume, ID: someID, Controller: "kubernetes.io/cinder"},
		{Kind: api.Snapshot, ID: someID, Controller: csiDriver},
		{Kind: api.LoadBalancer, ID: "192.0.2.2"},
	}
	query := only(api.LoadBalancer, api.Snapshot, api.Volume)
	query.Handles = append([]provider.Handle{
		{Kind: api.Snapshot, ID: backupID, Controller: csiDriver},
		{Kind: api.Snapshot, ID: backupID},
		{Kind: api.LoadBalancer, ID: "2001:db8:0::1"},
		{Kind: api.LoadBalancer, ID: "192.0.2.1.nip.io"},
		{Kind: api.Volume, ID: someID},
		{Kind: api.Volume, ID: someID, Controller: "nfs.csi.k8s.io"},
		{Kind: api.Volume, ID: someID + "/action", Controller: csiDriver},
		{Kind: api.LoadBalancer, ID: "lb.example.com"},
		{Kind: api.LoadBalancer, ID: "192.0.2.3", Controller: "service.k8s.aws/resources"},
	}, gone...)
	g := NewWithT(t)
	g.Expect(connected.List(t.Context(), query).Absent).To(ConsistOf(gone))
	g.Expect(connectTo(t, answering(403, ""), "network", "load-balancer", "volumev3").List(t.Context(), query).Absent).
		To(BeEmpty())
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
	g.Expect(granted.findEndpoints("a", "internal")).
		To(Equal(map[*service]string{neutron: "https://inside/v2.0", cinder: ""}))
	g.Expect(granted.findEndpoints("b", "public")).To(Equal(map[*service]string{neutron: "https://b/v2.0"}))
}
