package compat

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

// commands plant resources, and give a command line. They go by the name of their golden file.
var commands = map[string]func(*account) string{
	"account": func(a *account) string {
		return "account -o json --expect-account " + a.ID + " --expect-region " + awscloud.Region
	},
	"wrong-account": func(*account) string { return "account -o json --expect-account 999999999999" },
	"wrong-region":  func(*account) string { return "account --output=json --expect-region us-east-1" },
	"unknown-flag":  func(*account) string { return "list --cluster-id shop --no-such-flag" },
	"invalid-id":    func(*account) string { return "list -o json --cluster-id shop*" },
	"list": func(a *account) string {
		a.plantLeaks()
		a.track("SNAPSHOT", a.PlantSnapshot(clusterID, "nightly", a.volume("backed-up")))
		a.records("web.example.com", "cname-web.example.com")
		return "list -o json --cluster-id shop --dns-owner shop --dns-zone example.com"
	},
	"list-some-kinds": func(a *account) string {
		a.plantLeaks()
		return "list -o json --cluster-id shop --kinds LoadBalancer,TargetGroup --kinds NetworkInterface"
	},
	"list-older-than-the-cluster": func(a *account) string {
		a.Backdate(a.volume("old"), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))
		a.volume("new")
		return "list -o json --cluster-id shop --disks all --cluster-created 2021-01-31"
	},
	"list-with-txt-prefix": func(a *account) string {
		a.records("*.example.com", "owner-cname-any.example.com")
		return "list -o json --cluster-id shop --dns-owner shop --dns-zone example.com --dns-txt-prefix owner- " +
			"--dns-txt-wildcard-replacement any --cluster-created 2021-01-31T09:00:00Z"
	},
	"list-with-txt-suffix": func(a *account) string {
		a.records("web.example.com", "cname-web-owner.example.com")
		return "list -o json --cluster-id shop --dns-owner shop --dns-zone example.com --dns-txt-suffix=-owner"
	},
	"list-denied": func(a *account) string {
		a.volume("data")
		a.Inject(awscloud.Fault{
			Call: "ec2:DescribeVolumes", Times: awscloud.Always, Status: http.StatusForbidden, Code: "UnauthorizedOperation",
		})
		return "list -o json --cluster-id shop --kinds Volume"
	},
	"orphans": func(a *account) string {
		a.plantLeaks()
		return "orphans -o json --living blog,wiki --living @" + a.write(a.t.TempDir(), "living", "# ours\nnews\n")
	},
	"delete": func(a *account) string {
		a.plantLeaks()
		return "delete -o json --cluster-id shop --yes --disks all"
	},
	"delete-unconfirmed": func(a *account) string {
		a.plantLeaks()
		return "delete --cluster-id shop"
	},
	"delete-too-many": func(a *account) string {
		a.plantLeaks()
		return "delete -o json --cluster-id shop --yes --max-deletions 1"
	},
	"delete-without-waiting": func(a *account) string {
		a.DeleteSlowly(a.volume("data"), awscloud.Always)
		return "delete -o json --cluster-id shop --yes --disks all --wait 1ms"
	},
	"inventory-of-a-pod": func(a *account) string {
		a.volume("unknown")
		a.networkLoadBalancer("web")
		return "delete -o json --cluster-id shop --yes " + a.inventory("inventory.json",
			a.releasedID("data"), a.volume("data"), a.releasedID("archive"), a.volume("archive"),
			a.releasedID("upgrade/kept"), a.networkLoadBalancer("kept"))
	},
	"inventory-by-hand": func(a *account) string {
		a.volume("unknown")
		return "delete -o json --cluster-id shop --yes " +
			a.inventory("inventory.yaml", "vol-0a1b2c3d", a.volume("data"), "vol-0e4f5a6b", a.volume("archive"))
	},
	"inventory-with-something-gone": func(a *account) string {
		gone := a.volume("data")
		a.Remove(gone)
		return "list -o json --cluster-id shop --expect-account " + a.ID + " --expect-region " + awscloud.Region + " " +
			a.inventory("inventory.yaml", "vol-0a1b2c3d", gone)
	},
	"inventory-that-omits-kept": func(a *account) string {
		a.volume("unknown")
		return "delete -o json --cluster-id shop -y --disks all " +
			a.inventory("inventory.yaml", "things:", "omitsKept: true\nthings:")
	},
	"inventory-with-an-unwatched-disk": func(a *account) string {
		return "delete -o json --cluster-id shop -y " +
			a.inventory("inventory.yaml", "vol-0a1b2c3d", a.volume("data")+", unwatched: true")
	},
	"inventory-with-an-unknown-state": func(a *account) string {
		return "delete -o json --cluster-id shop -y --disks all " +
			a.inventory("inventory.yaml", "vol-0e4f5a6b", a.volume("archive"), "Kept", "Keep")
	},
	"inventory-with-all-disks": func(a *account) string {
		a.volume("unknown")
		return "delete -o json --cluster-id shop --yes --disks all " +
			a.inventory("inventory.yaml", "vol-0e4f5a6b", a.volume("archive"))
	},
}

// run is a golden file.
type run[Report any] struct {
	ExitCode int `json:"exitCode"`
	// Existing are the planted resources that the cloud still has.
	Existing []string `json:"existing"`
	Report   Report   `json:"report,omitempty"`
}

// report has the released keys, so a new key is free.
type report struct {
	Version   int        `json:"version"`
	Account   string     `json:"account"`
	Region    string     `json:"region"`
	Resources []resource `json:"resources"`
	Gone      []entry    `json:"gone"`
	Error     prose      `json:"error"`
	Reason    string     `json:"reason"`
}

type resource struct {
	Kind      string   `json:"kind"`
	ID        string   `json:"id"`
	State     string   `json:"state"`
	Reason    prose    `json:"reason"`
	Deletable bool     `json:"deletable"`
	Deleting  bool     `json:"deleting"`
	Name      string   `json:"name"`
	Addresses []string `json:"addresses"`
	ClusterID string   `json:"clusterID"`
}

type entry struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

// prose is text for people, of which only the presence is compared.
type prose bool

func (p *prose) UnmarshalJSON(encoded []byte) error {
	var text string
	err := json.Unmarshal(encoded, &text)
	*p = text != ""
	return err
}

// parseRun heeds the case of keys. It sorts, because the tool's order depends on the mock's random IDs.
func parseRun(g *WithT, encoded string) (parsed run[report]) {
	g.Expect(kubejson.Unmarshal([]byte(encoded), &parsed)).To(Succeed())
	slices.SortFunc(parsed.Report.Resources, func(a, b resource) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(parsed.Report.Gone, func(a, b entry) int { return cmp.Compare(a.ID, b.ID) })
	return parsed
}

func (a *account) run(line string) string {
	exitCode, output := runTool(a.t, append(strings.Fields(line), a.connectionFlags()...)...)
	result := run[json.RawMessage]{ExitCode: exitCode, Existing: []string{}}
	for _, id := range a.Existing(a.planted...) {
		result.Existing = append(result.Existing, a.withNames(id))
	}
	slices.Sort(result.Existing)
	if strings.Contains(line, "-o json") || strings.Contains(line, "--output=json") {
		result.Report = json.RawMessage(a.withNames(output))
	}
	encoded, err := json.MarshalIndent(result, "", "  ")
	NewWithT(a.t).Expect(err).NotTo(HaveOccurred(), output)
	return string(encoded) + "\n"
}

func TestACommandDeletesReportsAndExitsAsInTheRelease(t *testing.T) {
	for name, prepare := range commands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, a, file := NewWithT(t), newAccount(t), golden+"runs/"+name+".json"

			today := a.run(prepare(a))

			if *record != "" {
				g.Expect(os.WriteFile(file, []byte(today), 0o644)).To(Succeed())
			}
			released := read(t, file)
			strict := json.NewDecoder(strings.NewReader(released))
			strict.DisallowUnknownFields()
			g.Expect(strict.Decode(&run[report]{})).To(Succeed(), "a key in the golden file is not compared")
			g.Expect(parseRun(g, today)).To(BeComparableTo(parseRun(g, released)))
		})
	}
}
