package openstack

import (
	"cmp"
	"encoding/json"
	"path/filepath"

	. "github.com/onsi/gomega"
)

// The functions here run both against the real servers and against the recordings that those runs have left.

// exchange is one call with its answer.
type exchange struct {
	// Call is a method and a URL's path and query.
	Call   string `json:"call"`
	Status int    `json:"status"`
	// Times counts equal answers in a row. It is left out for one.
	Times int             `json:"times,omitempty"`
	Body  json.RawMessage `json:"body,omitempty"`
}

func (e exchange) times() int { return cmp.Or(e.Times, 1) }

// recordedOrigin stands for the server's address in a recording.
const recordedOrigin = "http://openstack.example"

func recordingFile(name string) string { return filepath.Join("testdata", name+".jsonl") }

// lostThings were in the inventory, and the cloud has none of them.
var lostThings = []thing{
	{Kind: "LoadBalancer", ID: "203.0.113.9", State: "Unconfirmed"},
	{Kind: "Volume", ID: "ffffffff-0000-4000-8000-000000000001", State: "Unconfirmed", Driver: csiDriver},
	{Kind: "Snapshot", ID: "ffffffff-0000-4000-8000-000000000002", State: "Unconfirmed", Driver: csiDriver},
}

func leaksOfProd(state string) (lines []string) {
	for _, leak := range []string{
		"LoadBalancer shop/web", "FloatingIP shop/web", "SecurityGroup shop/web",
		"LoadBalancer shop/api", "FloatingIP shop/api", "SecurityGroup shop/api",
		"Volume pvc-1", "Volume pvc-2", "Snapshot snapshot-1",
	} {
		lines = append(lines, leak+": "+state)
	}
	return lines
}

func listLeaks(c client) {
	r := c.run("list", "--cluster-id=prod", "--disks=all", c.inventory(lostThings...))
	var lines []OmegaMatcher
	for _, line := range leaksOfProd("Left") {
		lines = append(lines, HavePrefix(line))
	}
	c.expectLike(r, exitLeft, lines...)
	c.Expect(r.Gone).To(HaveLen(len(lostThings)))
	c.Expect(r.Region).To(Equal("RegionOne"))
}

func deleteLeaks(c client) {
	r := c.run(deleteAll("prod", c.inventory(lostThings...))...)
	c.expect(r, exitClean, leaksOfProd("Deleted")...)
	c.Expect(r.Gone).To(HaveLen(len(lostThings)))
}

func deleteAmongNeighbours(c client) {
	const ambiguous = "Left, its marks are ambiguous: it could belong to "
	c.expect(c.run(deleteAll("prod")...), exitLeft,
		"LoadBalancer shop/web: Deleted", "FloatingIP shop/web: Deleted", "SecurityGroup shop/web: Deleted",
		"Volume pvc-prod: Deleted",
		"LoadBalancer kube_service_prod_eu_shop_api: "+ambiguous+"prod or prod_eu",
		"LoadBalancer shop/old: "+ambiguous+"prod or prod2",
	)
}
