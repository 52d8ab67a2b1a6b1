//go:build !openstack

package openstack

import (
	"bytes"
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/openstackcloud"
)

func TestMain(m *testing.M) {
	// The tests mostly wait between listings.
	_ = flag.Set("test.parallel", "16") // the flag exists
	m.Run()
}

// replay gives each call its recorded answers in their order. A call that was not recorded fails the test.
type replay struct {
	client

	proxy   *openstackcloud.Proxy
	mutex   sync.Mutex
	answers map[string][]exchange
}

func newReplay(t *testing.T, name string) *replay {
	t.Parallel()
	r := &replay{client: client{WithT: NewWithT(t), t: t}, answers: map[string][]exchange{}}
	content, err := os.ReadFile(recordingFile(name))
	r.Expect(err).NotTo(HaveOccurred())
	for line := range bytes.Lines(content) {
		var e exchange
		r.Expect(json.Unmarshal(line, &e)).To(Succeed())
		for range e.times() {
			r.answers[e.Call] = append(r.answers[e.Call], e)
		}
	}
	r.proxy = openstackcloud.NewProxy(r)
	r.credentials = map[string]string{
		"authURL": openstackcloud.AuthURL(serve(t, r.proxy)), "domainName": "Default", "tenantName": "test",
		"username": "test", "password": "not-a-real-password",
	}
	return r
}

const login = "POST /keystone/v3/auth/tokens"

func (r *replay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	call := request.Method + " " + request.URL.RequestURI()
	if len(r.answers[call]) == 0 || call != login && request.Header.Get("X-Auth-Token") != "token" {
		r.t.Errorf("%s has no token, or no recorded answer; record anew with make test-openstack RECORD=true", call)
		http.Error(w, "not recorded", http.StatusTeapot)
		return
	}
	answer := r.answers[call][0]
	if call != login {
		r.answers[call] = r.answers[call][1:]
	}
	w.Header().Set("X-Subject-Token", "token")
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(answer.Status)
	_, _ = w.Write(bytes.ReplaceAll(answer.Body, []byte(recordedOrigin), []byte("http://"+request.Host)))
}

// expectAllCalls is needed because a recording shows a resource as gone, whether or not this run has deleted it.
func (r *replay) expectAllCalls() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for call, answers := range r.answers {
		if call != login {
			r.Expect(answers).To(BeEmpty(), "%s was recorded more often than it was made", call)
		}
	}
}

func TestDeleteRemovesEveryKindFromEveryPageWithTheDocumentedCalls(t *testing.T) {
	r := newReplay(t, "delete")
	deleteLeaks(r.client)
	r.expectAllCalls()
	r.Expect(r.proxy.Calls()).To(ContainElement(Satisfy(openstackcloud.Call.IsLaterPage)))
	r.Expect(formsOf(r.proxy.Calls())).To(ConsistOf(documentedCalls(r, "Delete")))
}

func TestListOnlyReadsWithTheDocumentedCalls(t *testing.T) {
	r := newReplay(t, "list")
	listLeaks(r.client)
	r.expectAllCalls()
	r.Expect(deletions(r.proxy.Calls())).To(BeEmpty())
	r.Expect(formsOf(r.proxy.Calls())).To(ConsistOf(documentedCalls(r, "Report")))
}

func TestK1OnlyThisClustersResourcesGo(t *testing.T) {
	r := newReplay(t, "neighbours")
	deleteAmongNeighbours(r.client)
	r.expectAllCalls()
}

func TestK6AFailedListingIsNeverClean(t *testing.T) {
	t.Parallel()
	for _, listing := range []string{
		"Octavia: GET /v2/lbaas/loadbalancers", "Neutron: GET /v2.0/floatingips", "Neutron: GET /v2.0/security-groups",
		"Neutron: GET /v2.0/ports", "Cinder: GET /v3/volumes/detail", "Cinder: GET /v3/snapshots/detail",
	} {
		for _, page := range []string{"", "page 2 of "} {
			t.Run(page+listing, func(t *testing.T) {
				r := newReplay(t, "delete")
				_, path, _ := strings.Cut(listing[strings.Index(listing, "/v")+1:], "/")
				r.proxy.Fault = func(call openstackcloud.Call) int {
					if strings.HasSuffix(call.Path, path) && call.IsLaterPage() == (page != "") {
						return http.StatusForbidden
					}
					return 0
				}
				result := r.run(deleteAll("prod")...)
				r.Expect(result.Exit).To(Equal(exitUnknown))
				r.Expect(result.Error).To(And(HavePrefix(page+listing+": 403 Forbidden"), ContainSubstring("--kinds")))
				r.Expect(deletions(r.proxy.Calls())).To(BeEmpty())
			})
		}
	}
}

func TestABriefFailureIsWaitedOut(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusUnauthorized, http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			r := newReplay(t, "list")
			var failed atomic.Bool
			r.proxy.Fault = func(call openstackcloud.Call) int {
				if call.IsLaterPage() && !failed.Swap(true) {
					return status
				}
				return 0
			}
			listLeaks(r.client)
			r.expectAllCalls()
			var logins int
			for _, call := range r.proxy.Calls() {
				if call.Service == openstackcloud.Keystone {
					logins++
				}
			}
			r.Expect(logins == 2).To(Equal(status == http.StatusUnauthorized))
		})
	}
}
