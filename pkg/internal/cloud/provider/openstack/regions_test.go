package openstack

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/places"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// threeRegions has one volume in each region, whose ID is the region's name. A token is the number of its login.
type threeRegions struct {
	logins, expiredUpTo atomic.Int32
	throttled           string
}

func (c *threeRegions) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	region := strings.Split(r.URL.Path, "/")[1]
	token, _ := strconv.Atoi(r.Header.Get("X-Auth-Token"))
	switch {
	case region == "v3":
		w.Header().Set("X-Subject-Token", fmt.Sprint(c.logins.Add(1)))
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"token": {"project": {"id": "p"}, "catalog": [
			{"type": "dns", "endpoints": [{"interface": "public", "region_id": "global", "url": "http://%[1]s/dns"}]},
			{"type": "volumev3", "endpoints": [
				{"interface": "public", "region_id": "c", "url": "http://%[1]s/c"},
				{"interface": "public", "region_id": "a", "url": "http://%[1]s/a"},
				{"interface": "public", "region_id": "b", "url": "http://%[1]s/b"},
				{"interface": "admin", "region_id": "hidden", "url": "http://%[1]s/hidden"}]}]}}`, r.Host)
	case token <= int(c.expiredUpTo.Load()):
		w.WriteHeader(http.StatusUnauthorized)
	case region == c.throttled:
		answering(http.StatusTooManyRequests, "")(w, r)
	default:
		having(keys{"volumes": fmt.Sprintf(`{"id": %q}`, region)})(w, r)
	}
}

func (c *threeRegions) findAll(t *testing.T) []provider.Place {
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	found := places.Where{
		LogIn: LogIn, Regions: []string{places.AllRegions},
		Connection: connectionWith(t, gardenerKeys(keys{"authURL": server.URL, "region": "b"})),
	}.Find(t.Context())
	NewWithT(t).Expect(found).
		To(HaveExactElements(HaveField("Region", "a"), HaveField("Region", "b"), HaveField("Region", "c")))
	return found
}

func TestAllRegionsShareOneTokenAndOneRenewal(t *testing.T) {
	g, cloud := NewWithT(t), &threeRegions{}
	found := cloud.findAll(t)
	for expired := range int32(3) {
		cloud.expiredUpTo.Store(expired)
		listings := make([]provider.Listing, len(found))
		var listed sync.WaitGroup
		for i, place := range found {
			listed.Go(func() { listings[i] = place.Provider.List(t.Context(), only(api.Volume, api.Snapshot, api.Backup)) })
		}
		listed.Wait()
		for i, listing := range listings {
			g.Expect(listing.Failures).To(BeEmpty())
			g.Expect(listing.Resources).To(ConsistOf(HaveField("ID", found[i].Region)))
		}
		g.Expect(cloud.logins.Load()).To(Equal(expired + 1))
	}
}

func TestARegionThatIsGivenUpStopsNoOther(t *testing.T) {
	g, found := NewWithT(t), (&threeRegions{throttled: "a"}).findAll(t)
	g.Expect(found[0].Provider.List(t.Context(), only(api.Volume)).Failures).To(HaveLen(1))
	g.Expect(found[1].Provider.List(t.Context(), only(api.Volume)).Resources).To(ConsistOf(HaveField("ID", "b")))
}
