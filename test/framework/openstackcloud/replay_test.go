package openstackcloud

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// failures collects what would fail a test.
type failures struct {
	testing.TB

	messages []string
}

func (f *failures) Errorf(format string, args ...any) {
	f.messages = append(f.messages, fmt.Sprintf(format, args...))
}

func (f *failures) Failed() bool { return len(f.messages) > 0 }

// observed takes lines of the form "METHOD PATH STATUS [BODY]".
func observed(lines ...string) (observations []*observation) {
	var applied []*exchange
	for _, line := range lines {
		o := &observation{applied: applied}
		_, _ = fmt.Sscan(line, &o.Method, &o.URL, &o.Status, (*[]byte)(&o.Body)) // the body is optional
		if o.mutates = o.mayMutate() && o.Status < http.StatusMultipleChoices; o.mutates {
			applied = append(applied, &o.exchange)
		}
		observations = append(observations, o)
	}
	return observations
}

func TestAReplayAnswersByWhatThisRunHasChanged(t *testing.T) {
	const (
		id                   = "/ffffffff-0000-4000-8000-00000000000"
		ip1, ip2             = floatingIPs + id + "1", floatingIPs + id + "2"
		group, network, port = securityGroups + id + "3", networks + id + "4", ports + id + "5"
	)
	content, err := encodeRecording(observed(
		"GET "+floatingIPs+" 200 [1,2]", "GET "+ip1+" 200 1", "DELETE "+group+" 409",
		"DELETE "+ip1+" 204", "DELETE "+ip2+" 204", "DELETE "+network+" 204", "DELETE "+group+" 204",
		"GET "+floatingIPs+" 200 []", "GET "+ip1+" 404", "GET "+ip2+" 404", "GET "+port+" 404",
	), newRenamer(&Cloud{projectPrefix: "unused"}))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	file := filepath.Join(t.TempDir(), "recording")
	NewWithT(t).Expect(os.WriteFile(file, content, 0o600)).To(Succeed())

	const unrecorded, unsent = "was not recorded", "was recorded, but not sent"
	for name, test := range map[string]struct {
		calls   []string
		failure string
	}{
		"in another order": {calls: []string{
			"DELETE " + network + " 204", "GET " + floatingIPs + " 200 [1,2]", "DELETE " + ip2 + " 204",
			"GET " + ip1 + " 200 1", "DELETE " + ip1 + " 204", "GET " + floatingIPs + " 200 []",
			"DELETE " + group + " 204", "GET " + port + " 404",
		}},
		"without a deletion": {[]string{
			"GET " + ip1 + " 200 1", "GET " + ip1 + " 200 1", "DELETE " + group + " 409", "DELETE " + group + " 409",
		}, unsent},
		"gone before its deletion":        {[]string{"GET " + ip2 + " 418"}, unrecorded},
		"gone before another's deletion":  {[]string{"GET " + port + " 418"}, unrecorded},
		"a listing between two deletions": {[]string{"DELETE " + ip1 + " 204", "GET " + floatingIPs + " 418"}, unrecorded},
		"a second deletion":               {[]string{"DELETE " + ip1 + " 204", "DELETE " + ip1 + " 418"}, unrecorded},
		"another deletion":                {[]string{"DELETE " + port + " 418"}, unrecorded},
		"another listing":                 {[]string{"GET " + routers + " 418"}, unrecorded},
	} {
		t.Run(name, func(t *testing.T) {
			g, f := NewWithT(t), &failures{TB: t}
			t.Cleanup(func() {
				if test.failure == "" {
					g.Expect(f.messages).To(BeEmpty())
				} else {
					g.Expect(f.messages).To(ConsistOf(And(ContainSubstring(test.failure), HaveSuffix(recordAnew))))
				}
			})
			r := replayedCloud(f, file).backend.(*replayer)
			for _, call := range test.calls {
				asked, answer := observed(call)[0].request, "418"
				if e := r.answer(asked); e != nil {
					answer = strings.TrimSpace(fmt.Sprintf("%d %s", e.Status, e.Body))
				}
				g.Expect(asked.Method + " " + asked.URL + " " + answer).To(Equal(call))
			}
		})
	}
}

func TestOnlyWhatALoadBalancerUsesDependsOnItsDeletion(t *testing.T) {
	const (
		id             = "/ffffffff-0000-4000-8000-00000000000"
		lb, used, free = loadBalancers + id + "1", floatingIPs + id + "2", floatingIPs + id + "3"
	)
	g, file := NewWithT(t), filepath.Join(t.TempDir(), "recording")
	content, err := encodeRecording(observed(
		"GET "+used+" 200 1", "DELETE "+lb+" 204", "GET "+used+" 200 0", "DELETE "+free+" 204",
	), newRenamer(&Cloud{projectPrefix: "unused"}))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(file, content, 0o600)).To(Succeed())
	r := replayedCloud(t, file).backend.(*replayer)
	for _, o := range observed("DELETE "+free+" 204", "GET "+used+" 200 1", "DELETE "+lb+" 204", "GET "+used+" 200 0") {
		g.Expect(r.answer(o.request)).To(And(HaveField("Status", o.Status), HaveField("Body", o.Body)))
	}
}

func TestAnAnswerThatChangesByItselfIsNotRecorded(t *testing.T) {
	observations := observed("GET "+ports+" 200 [1]", "GET "+ports+" 200 []")
	_, err := encodeRecording(observations, newRenamer(&Cloud{projectPrefix: "unused"}))
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("has changed without a mutation")))
}

func TestARecordingHoldsNoCredentials(t *testing.T) {
	g := NewWithT(t)
	observations := observed(
		`POST /keystone/v3/credentials 201 {"application_credential":{"secret":"hunter2"}}`, "POST "+tokensPath+" 401")
	observations[1].requestBody = []byte(`{"password": "hunter3"}`)
	content, err := encodeRecording(observations, newRenamer(&Cloud{projectPrefix: "unused"}))
	g.Expect(string(content), err).NotTo(ContainSubstring("hunter"))
}
