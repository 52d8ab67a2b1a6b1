//go:build openstack

package openstack

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/gomega"
)

var record = flag.Bool("record", false, "Write the servers' answers to testdata/")

// fleeting is what differs from run to run and means nothing to the client.
var fleeting = map[*regexp.Regexp]string{
	regexp.MustCompile(`http://127\.0\.0\.1:\d+`):        recordedOrigin,
	regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`): "2026-01-01T00:00:00",
	regexp.MustCompile(`(T\d\d:\d\d:\d\d)\.\d{6}`):       "${1}.000000",
	regexp.MustCompile(`("audit_ids": ?)\[[^]]*\]`):      "${1}[]",
	regexp.MustCompile(`"test-[a-z2-7]{8}"`):             `"test"`,
}

var address = regexp.MustCompile(`\b(198\.18|10\.250)\.\d+\.\d+\b`)

// recordAs runs a scenario. With -record it saves the answers, and no header, so no token.
func (p *project) recordAs(name string, scenario func(client)) {
	var mutex sync.Mutex
	var exchanges []exchange
	p.connectThrough(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		call, answer := r.Method+" "+r.URL.RequestURI(), httptest.NewRecorder()
		p.proxy.ServeHTTP(answer, r)
		mutex.Lock()
		exchanges = append(exchanges, exchange{Call: call, Status: answer.Code, Body: answer.Body.Bytes()})
		mutex.Unlock()
		forward(w, answer)
	}))
	scenario(p.client)
	mutex.Lock()
	defer mutex.Unlock()
	if *record {
		p.Expect(os.WriteFile(recordingFile(name), p.encode(exchanges), 0o644)).To(Succeed())
	}
}

func forward(w http.ResponseWriter, answer *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes())
}

// encode gives one line for each run of equal answers to a call.
func (p *project) encode(exchanges []exchange) []byte {
	steady := p.newRenamer()
	for i, e := range exchanges {
		exchanges[i].Call, exchanges[i].Body = steady(e.Call), []byte(steady(string(e.Body)))
	}
	slices.SortStableFunc(exchanges, func(a, b exchange) int { return cmp.Compare(a.Call, b.Call) })
	var merged []exchange
	for _, e := range exchanges {
		if last := len(merged) - 1; last >= 0 && merged[last].Call == e.Call && merged[last].Status == e.Status &&
			bytes.Equal(merged[last].Body, e.Body) {
			merged[last].Times = merged[last].times() + 1
		} else {
			merged = append(merged, e)
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, e := range merged {
		p.Expect(encoder.Encode(e)).To(Succeed())
	}
	return out.Bytes()
}

// newRenamer numbers IDs and addresses. What was planted comes first, in the order of its planting.
func (p *project) newRenamer() func(string) string {
	numbered := func(form *regexp.Regexp, format string) func(string) string {
		names := map[string]string{}
		return func(text string) string {
			return form.ReplaceAllStringFunc(text, func(id string) string {
				if names[id] == "" && !strings.HasPrefix(id, "ffffffff-") {
					names[id] = fmt.Sprintf(format, len(names)+1)
				}
				return cmp.Or(names[id], id)
			})
		}
	}
	uuids, ids := numbered(uuid, "00000000-0000-4000-8000-%012d"), numbered(keystone, "%032d")
	addresses := numbered(address, "192.0.2.%d")
	ids(p.ID + " " + p.UserID)
	for _, planted := range p.planted {
		uuids(planted.ID)
	}
	return func(text string) string {
		for form, replacement := range fleeting {
			text = form.ReplaceAllString(text, replacement)
		}
		return addresses(ids(uuids(text)))
	}
}
