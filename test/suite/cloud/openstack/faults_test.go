package openstack

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

func listsVolumes(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/volumes/detail") }

func forward(w http.ResponseWriter, answer *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes())
}

func TestAFailedListingLeavesOnlyItsKindsNotChecked(t *testing.T) {
	shared := newProject(t)
	shared.plantLeaks()
	for _, planted := range []string{"other", "other2"} {
		shared.note(shared.PlantNetwork(t.Context(), planted))
		shared.note(shared.PlantRouter(t.Context(), planted))
	}
	for listing, kinds := range map[string][]string{
		"Octavia: GET /v2/lbaas/loadbalancers":    {"LoadBalancer", "SecurityGroup"},
		"Octavia: GET /v2/lbaas/pools/ID/members": {"LoadBalancer"},
		"Neutron: GET /v2.0/floatingips":          {"LoadBalancer", "FloatingIP"},
		"Neutron: GET /v2.0/security-groups":      {"SecurityGroup", "Network"},
		"Neutron: GET /v2.0/ports":                {"LoadBalancer", "SecurityGroup"},
		"Neutron: GET /v2.0/networks":             {"Network"},
		"Neutron: GET /v2.0/routers":              {"Network"},
		"Cinder: GET /v3/volumes/detail":          {"Volume"},
		"Cinder: GET /v3/snapshots/detail":        {"Snapshot"},
	} {
		for _, page := range []string{"", "page 2 of "} {
			t.Run(page+listing, func(t *testing.T) {
				t.Parallel()
				p := connect(t, shared.Project)
				_, path, _ := strings.Cut(listing[strings.Index(listing, "/v")+1:], "/")
				p.proxy.PageSize = 1
				p.proxy.Fault = func(call openstackcloud.Call) int {
					if strings.HasSuffix(uuid.ReplaceAllString(call.Path, "ID"), path) && call.IsLaterPage() == (page != "") {
						return http.StatusForbidden
					}
					return 0
				}
				r := p.run("list", "--cluster-id=prod", "--disks=all", p.inventory(lostThings...))
				p.Expect(r.Exit).To(Equal(exitUnknown))
				p.Expect(uuid.ReplaceAllString(r.Error, "ID")).To(HavePrefix(page + listing + ": 403 Forbidden"))
				p.Expect(r.notChecked()).To(ConsistOf(kinds))
				var others []OmegaMatcher
				for _, line := range leaksOfProd("Left") {
					if kind, _, _ := strings.Cut(line, " "); !slices.Contains(kinds, kind) {
						others = append(others, HavePrefix(line))
					}
				}
				p.Expect(r.lines()).To(ConsistOf(others))
				p.Expect(r.Gone).NotTo(ContainElement(HaveField("Kind", BeElementOf(kinds))))
			})
		}
	}
}

func TestABriefFailureIsWaitedOut(t *testing.T) {
	shared := newProject(t)
	shared.plantLeaks()
	for _, status := range []int{http.StatusUnauthorized, http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			t.Parallel()
			p := connect(t, shared.Project)
			var failed atomic.Bool
			p.proxy.PageSize = 1
			p.proxy.Fault = func(call openstackcloud.Call) int {
				if call.IsLaterPage() && !failed.Swap(true) {
					return status
				}
				return 0
			}
			p.listLeaks()
			var logins int
			for _, call := range p.proxy.Calls() {
				if call.Service == openstackcloud.Keystone {
					logins++
				}
			}
			p.Expect(logins == 2).To(Equal(status == http.StatusUnauthorized))
		})
	}
}

func TestAFailingSecondPageIsNeverClean(t *testing.T) {
	p := newProject(t)
	p.volume("other", "pvc-1")
	p.volume("other", "pvc-2")
	p.proxy.PageSize = 1
	p.proxy.Fault = func(call openstackcloud.Call) int {
		if call.Service == openstackcloud.Cinder && call.IsLaterPage() {
			return http.StatusInternalServerError
		}
		return 0
	}
	r := p.run(deleteAll("prod")...)
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.Error).To(HavePrefix("page 2 of Cinder: GET /v3/volumes/detail: 500"))
	p.Expect(r.Reason).To(Equal("CloudRequestFailed"))
}

func TestAServiceThatRefusesIsNotCheckedAndStopsNoOtherKind(t *testing.T) {
	p := newProject(t)
	p.loadBalancer("prod", "shop/web")
	volume := p.volume("prod", "pvc-1")
	// Octavia itself refuses a member who lacks its roles.
	p.useApplicationCredential("member")
	r := p.run(deleteAll("prod")...)
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.Error).To(HavePrefix("Octavia: GET /v2/lbaas/loadbalancers: 403"))
	p.Expect(r.Looked[0].NotChecked).To(ContainElement(HaveField("Permission", "Octavia: GET /v2/lbaas/loadbalancers")))
	p.Expect(r.notChecked()).To(ConsistOf("LoadBalancer", "SecurityGroup"))
	p.Expect(r.lines()).
		To(ConsistOf("Volume pvc-1: Deleted", HavePrefix("FloatingIP shop/web: Left, it is used by port ")))
	p.expectGone(volume)

	p.expect(p.run(deleteAll("prod", "--kinds=Volume,Snapshot")...), exitClean)
}

// withoutService renames a type in the catalog. The new name is as long as the old, so the answer's length holds.
func (p *project) withoutService(catalogType string) {
	p.connectThrough(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		p.proxy.ServeHTTP(answer, r)
		answer.Body = bytes.NewBufferString(
			strings.ReplaceAll(answer.Body.String(), `"`+catalogType+`"`, `"`+strings.ToUpper(catalogType)+`"`))
		forward(w, answer)
	}))
}

func TestAMissingServiceIsNotCheckedAndStopsNoOtherKind(t *testing.T) {
	p := newProject(t)
	group := p.securityGroup("lb-sg-1-shop-web", openstackcloud.SecurityGroupDescription("prod", "shop/web"))
	volume := p.volume("prod", "pvc-1")

	p.withoutService("volumev3")
	r := p.run(deleteAll("prod")...)
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.Error).To(And(HavePrefix("the catalog has no Cinder"), ContainSubstring("--kinds")))
	p.Expect(r.notChecked()).To(ConsistOf("Snapshot", "Volume", "Backup"))
	p.expectGone(group)

	p.withoutService("load-balancer")
	r = p.run(deleteAll("prod")...)
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.Error).To(HavePrefix("the catalog has no Octavia"))
	p.Expect(r.notChecked()).To(ConsistOf("LoadBalancer"))
	p.expectGone(group, volume)
}

func TestAnEmptyProjectIsCleanOnlyIfNeutronShowsItsDefaultGroup(t *testing.T) {
	p := newProject(t)
	p.Expect(p.Grant(t.Context(), "reader", "load-balancer_observer")).To(Succeed())
	// This is the first call to Neutron in the project's life.
	p.useApplicationCredential("reader", "load-balancer_observer")
	p.expect(p.run("list", "--cluster-id=prod"), exitClean)
}

func TestWhatNeutronHidesIsNotChecked(t *testing.T) {
	p := newProject(t)
	p.loadBalancer("prod", "shop/web")
	p.useApplicationCredential("load-balancer_member")
	r := p.run(deleteAll("prod", "--even-if-alive")...)
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.Error).To(ContainSubstring("the policy of Neutron hides the project's resources"))
	p.Expect(r.notChecked()).To(ConsistOf("LoadBalancer", "FloatingIP", "SecurityGroup", "Network"))
	p.expectGone()
}

func TestAForbiddenDeletionIsLeftAndStopsNoOther(t *testing.T) {
	p := newProject(t)
	lb := p.loadBalancer("prod", "shop/web")
	p.volume("prod", "pvc-1")
	p.proxy.Fault = func(call openstackcloud.Call) int {
		if call.Service == openstackcloud.Cinder && call.Method == http.MethodDelete {
			return http.StatusForbidden
		}
		return 0
	}
	p.expectLike(
		p.run(deleteAll("prod")...),
		exitLeft,
		MatchRegexp("^Volume pvc-1: Left, Cinder: DELETE .*: 403 Forbidden"),
		Equal(
			"LoadBalancer shop/web: Deleted",
		),
		Equal("FloatingIP shop/web: Deleted"),
		Equal("SecurityGroup shop/web: Deleted"),
	)
	p.expectGone(partsOf(lb)...)
}

func TestAListingIsCompleteWhenTheLastItemOfAPageIsDeleted(t *testing.T) {
	p := newProject(t)
	p.proxy.PageSize = 1
	groups := map[string]resource{}
	for _, service := range []string{"shop/a", "shop/b", "shop/c"} {
		group := p.securityGroup("lb-sg-1", openstackcloud.SecurityGroupDescription("prod", service))
		groups[group.ID] = group
	}
	// The second group to end a page is deleted. Neutron then begins again, with a page that was already read.
	var markers atomic.Int32
	p.connectThrough(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if group, found := groups[r.URL.Query().Get("marker")]; found && markers.Add(1) == 2 {
			if err := p.Delete(t.Context(), group); err != nil {
				t.Error(err)
			}
		}
		p.proxy.ServeHTTP(w, r)
	}))
	deletable := HaveSuffix(": Left, it can be deleted")
	p.expectLike(p.run("list", "--cluster-id=prod"), exitLeft, deletable, deletable)
}

func TestARefusedSecurityGroupIsAwaited(t *testing.T) {
	p := newProject(t)
	group := p.securityGroup("lb-sg-1-shop-web", openstackcloud.SecurityGroupDescription("prod", "shop/web"))
	// A port appears after the listing, so Neutron itself refuses the first deletion.
	var once sync.Once
	var status atomic.Int32
	p.connectThrough(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		serve := sync.OnceFunc(func() { p.proxy.ServeHTTP(answer, r) })
		if r.Method == http.MethodDelete {
			once.Do(func() {
				port, err := p.PlantPort(t.Context(), group)
				serve()
				status.Store(int32(answer.Code))
				if err != nil || p.Delete(t.Context(), port) != nil {
					t.Error("the port was not made and deleted:", err)
				}
			})
		}
		serve()
		forward(w, answer)
	}))
	p.expect(p.run(deleteAll("prod")...), exitClean, "SecurityGroup shop/web: Deleted")
	p.Expect(status.Load()).To(BeEquivalentTo(http.StatusConflict))
	p.expectGone(group)
}

func TestAVolumeThatIsStillListedIsAwaited(t *testing.T) {
	p := newProject(t)
	volume := p.volume("prod", "pvc-1")
	var listings atomic.Int32
	stale := httptest.NewRecorder()
	const staleListings = 3
	p.connectThrough(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !listsVolumes(r) || listings.Add(1) > staleListings {
			p.proxy.ServeHTTP(w, r)
			return
		}
		if listings.Load() == 1 {
			p.proxy.ServeHTTP(stale, r)
		}
		forward(w, stale)
	}))
	p.expect(p.run(deleteAll("prod")...), exitClean, "Volume pvc-1: Deleted")
	p.Expect(listings.Load()).To(BeNumerically(">=", staleListings+2))
	p.Expect(deletions(p.proxy.Calls())).To(HaveLen(1))
	p.expectGone(volume)
}

func TestAVolumeThatAppearsBetweenTheListingsGoesToo(t *testing.T) {
	p := newProject(t)
	var listings atomic.Int32
	p.connectThrough(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if listsVolumes(r) && listings.Add(1) == 2 {
			if _, err := p.PlantVolume(t.Context(), "prod", "late"); err != nil {
				t.Error(err)
			}
		}
		p.proxy.ServeHTTP(w, r)
	}))
	p.expect(p.run(deleteAll("prod")...), exitClean, "Volume late: Deleted")
	p.Expect(listings.Load()).To(BeNumerically(">=", 4))
}

func TestThrottlingAndAnExpiredTokenAreWaitedOut(t *testing.T) {
	p := newProject(t)
	p.loadBalancer("prod", "shop/web")
	p.volume("prod", "pvc-1")
	var failed sync.Map
	statuses := map[openstackcloud.Service]int{
		openstackcloud.Keystone: http.StatusServiceUnavailable, openstackcloud.Octavia: http.StatusTooManyRequests,
		openstackcloud.Neutron: http.StatusBadGateway, openstackcloud.Cinder: http.StatusUnauthorized,
	}
	p.proxy.Fault = func(call openstackcloud.Call) int {
		if _, before := failed.LoadOrStore(call, true); !before {
			return statuses[call.Service]
		}
		return 0
	}
	p.Expect(p.run(deleteAll("prod")...).Exit).To(Equal(exitClean))
	p.expectGone(p.planted...)
}

// killedAt gives a run that ends when a call is chosen. The server carries that call out, and its answer is lost.
// Any of the concurrent deletions may have arrived too. That can be replayed while each is of another kind.
func (p *project) killedAt(chosen func(*http.Request) bool) result {
	ctx, kill := context.WithCancel(p.t.Context())
	defer kill()
	server := p.connectThrough(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		p.proxy.ServeHTTP(answer, r)
		if chosen(r) {
			kill()
			panic(http.ErrAbortHandler)
		}
		forward(w, answer)
	}))
	// Close waits for the calls that are under way, so none of them lands in the next run.
	defer server.Close()
	return p.runUntil(ctx, deleteAll("prod")...)
}

func (p *project) plantOneOfEachKind() []resource {
	own := partsOf(p.loadBalancer("prod", "shop/web"))
	volume := p.volume("prod", "pvc-1")
	p.volume("prod2", "pvc-2")
	return append(own, volume, p.snapshot("prod", "snapshot-1", volume))
}

func TestKilledAtAnyDeletionAndRunAgainItEndsInTheSameState(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"loadbalancers", "floatingips", "security-groups", "snapshots", "volumes"} {
		t.Run(kind, func(t *testing.T) {
			p := newProject(t)
			own := p.plantOneOfEachKind()
			r := p.killedAt(func(r *http.Request) bool {
				return r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "/"+kind+"/")
			})
			p.Expect(r.Exit).To(Equal(exitUnknown))
			p.Expect(p.killedAt(func(*http.Request) bool { return false }).Exit).To(Equal(exitClean))
			p.expectGone(own...)
		})
	}
}

func TestKilledAtEachCallInTurnItEndsInTheSameState(t *testing.T) {
	p := newProject(t)
	own := p.plantOneOfEachKind()
	for last := int32(1); ; last++ {
		var calls atomic.Int32
		r := p.killedAt(func(*http.Request) bool { return calls.Add(1) == last })
		if calls.Load() < last {
			p.Expect(r.Exit).To(Equal(exitClean))
			break
		}
		p.Expect(r.Exit).To(Equal(exitUnknown))
	}
	p.expectGone(own...)
}
