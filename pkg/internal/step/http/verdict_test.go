package http

import (
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

func newReader(t *testing.T, statePath string, notFoundMeansDone bool) reader {
	settings := v1alpha1.HTTPStep{NotFoundMeansDone: notFoundMeansDone, Status: v1alpha1.HTTPStatus{
		HTTPEndpoint: v1alpha1.HTTPEndpoint{URL: "https://example.com"}, StatePath: statePath, DetailsPath: "why",
		Done: []string{"Gone", "true"}, Pending: []string{"Busy"}, Retryable: []string{"Stalled"}, Failed: []string{"Broken"},
	}}
	exchange, err := exchangeOf(settings, plan.Variables{})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return reader{settings: settings, exchange: exchange, mask: func(text string) string { return text }}
}

func ok(body string) answer { return answer{status: 200, body: []byte(body)} }

func TestWhatAnAnswerMeansByDefault(t *testing.T) {
	for _, test := range []struct {
		answer answer
		want   verdict
	}{
		{ok(`{"state":"Gone"}`), verdict{says: `the state is "Gone"`}},
		{ok("\ufeff" + `{"state":true}`), verdict{says: `the state is "true"`}},
		{ok(`{"state":"Busy"}`), verdict{says: `the state is "Busy"`, again: 30 * time.Second}},
		{ok(`{"state":"Stalled"}`), verdict{says: `the state is "Stalled"`, again: 10 * time.Minute}},
		{ok(`{"state":"Broken","why":{"code":"\u001b[2J"}}`), verdict{says: `the state is "Broken": {"code":"\u001b[2J"}`, blocks: reason.RemoteFailed}},
		{ok(`{}`), verdict{says: "the state is unknown: the answer has nothing at .state", blocks: reason.UnknownState}},
		{ok(`<html>Gone`), verdict{says: "the state is unknown: the answer is not JSON", blocks: reason.UnknownState}},
		{answer{status: 204}, verdict{says: "the state is unknown: the answer is not JSON", blocks: reason.UnknownState}},
		{answer{status: 404}, verdict{says: "404 Not Found", blocks: reason.RequestRejected}},
		{answer{status: 403, body: []byte(`{"state":"Gone","why":"no"}`)}, verdict{says: "403 Forbidden: no", blocks: reason.RequestRejected}},
		{answer{status: 500, body: []byte(`{"state":"Gone"}`)}, verdict{says: "500 Internal Server Error", again: time.Minute}},
		{answer{status: 429, retryAfter: "7"}, verdict{says: "429 Too Many Requests", again: 7 * time.Second}},
		{answer{status: 503, retryAfter: "999999"}, verdict{says: "503 Service Unavailable", again: time.Hour}},
		{answer{status: 503, retryAfter: "Mon, 02 Jan 2006 15:04:05 GMT"}, verdict{says: "503 Service Unavailable", again: time.Second}},
		{answer{status: 200, body: []byte(`{"state":"Gone"}`), err: errors.New("cut")}, verdict{says: "cut", again: time.Minute}},
		{answer{err: fmt.Errorf("dial: %w", egress.Refusal("link-local"))}, verdict{says: "dial: link-local", blocks: "AccessRefused"}},
	} {
		NewWithT(t).Expect(newReader(t, ".state", false).judgeStatus(test.answer)).To(Equal(test.want))
	}
}

func TestAStateIsFoundByAnySpellingOfItsPath(t *testing.T) {
	for _, path := range []string{".jobs[1].state", "{.jobs[1].state}", "$.jobs[-1].state", "jobs[?(@.id==2)].state"} {
		NewWithT(
			t).Expect(newReader(t, path, false).judgeStatus(ok(`{"jobs":[{"id":1,"state":"Busy"},{"id":2,"state":"Gone"}]}`))).
			To(Equal(verdict{says: `the state is "Gone"`}), path)
	}
}

func TestWithoutAPathOnly404IsDone(t *testing.T) {
	g, r := NewWithT(t), newReader(t, "", true)
	g.Expect(r.judgeStatus(ok("anything")).again).To(Equal(30 * time.Second))
	g.Expect(r.judgeStatus(answer{status: 404})).To(Equal(verdict{says: "404 Not Found"}))
}
