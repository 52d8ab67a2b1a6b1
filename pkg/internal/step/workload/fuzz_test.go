package workload

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
)

func FuzzATerminationMessageIsAWholeReportOrPlainText(f *testing.F) {
	for _, seed := range []string{
		"", "plain", `{"message":"x","retryAfter":90,"permanent":true}`, "\ufeff" + `{"leftovers":[{"kind":"Disk","id":"1"}]}`,
		`{"leftovers":[{"kind":"Disk"}]}`, `{"resolved":[{"kind":"Disk","id":"1"}],"retryAfter":"soon"}`, `{"retryAfter":1e308}`, `{"leftovers":[`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, message string) {
		g, parsed := NewWithT(t), parseReport(message)

		for _, resource := range append(parsed.Leftovers, parsed.Resolved...) {
			g.Expect([]string{resource.Kind, resource.ID}).NotTo(ContainElement(""))
		}
		var named map[string][]json.RawMessage
		if json.Unmarshal([]byte(message), &named) == nil && len(named) == 1 && len(named["leftovers"]) > 0 {
			g.Expect(parsed.Leftovers).NotTo(BeEmpty(), "leftovers are never dropped")
		}
	})
}
