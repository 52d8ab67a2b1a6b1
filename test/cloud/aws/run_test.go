package aws

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/awscloud"
)

const (
	prod      = "shoot--a--prod"
	neighbour = "shoot--a--prod2"

	exitClean, exitUnknown, exitLeft = 0, 1, 2
)

// account is a test's account, with the directory of credentials that the tool is given.
type account struct {
	*awscloud.Account

	t           *testing.T
	credentials string
	// region and input are the next run's.
	region, input string
}

// newAccount makes the test parallel.
func newAccount(t *testing.T) (*account, *WithT) {
	t.Parallel()
	a := &account{Account: mock.NewAccount(func(err error) { t.Error(err) }), t: t, region: awscloud.Region}
	a.useSecret(a.Credentials())
	return a, NewWithT(t)
}

func (a *account) useSecret(data map[string]string) {
	a.credentials = a.t.TempDir()
	for key, value := range data {
		a.write(filepath.Join(a.credentials, key), value)
	}
}

// write replaces a file at once, as the kubelet does.
func (a *account) write(file, content string) {
	draft := filepath.Join(a.t.TempDir(), "draft")
	if err := os.WriteFile(draft, []byte(content), 0o600); err != nil {
		a.t.Error(err)
	} else if err := os.Rename(draft, file); err != nil {
		a.t.Error(err)
	}
}

// thing is an entry of an inventory.
type thing struct {
	Kind   string `json:"kind"`
	ID     string `json:"id"`
	State  string `json:"state,omitempty"`
	Driver string `json:"driver,omitempty"`
}

func meantToGo(kind, id string) thing   { return thing{Kind: kind, ID: id, State: "Unconfirmed"} }
func meantToStay(kind, id string) thing { return thing{Kind: kind, ID: id, State: "Kept"} }

// inventory gives the flag.
func (a *account) inventory(things ...thing) string {
	content, _ := json.Marshal(map[string][]thing{"things": things})
	file := filepath.Join(a.t.TempDir(), "inventory.json")
	a.write(file, string(content))
	return "--inventory=" + file
}

type finding struct{ Kind, ID, State, Reason, Name, ClusterID string }

// result is a run's report, with its exit code and what it has said on standard error.
type result struct {
	Account, Region, Error, Reason string
	Resources                      []finding
	Gone                           []thing

	Exit int
	Log  string
}

// states gives "State" or "State: reason" for each ID.
func (r result) states() map[string]string {
	states := map[string]string{}
	for _, resource := range r.Resources {
		states[resource.ID] = strings.TrimSuffix(resource.State+": "+resource.Reason, ": ")
	}
	return states
}

func all(state string, ids ...string) map[string]string {
	states := map[string]string{}
	for _, id := range ids {
		states[id] = state
	}
	return states
}

func exitWith(code int) types.GomegaMatcher { return HaveField("Exit", code) }

func (a *account) run(ctx context.Context, command string, args ...string) (r result) {
	var out, log strings.Builder
	r.Exit = cloud.Run(ctx, slices.Concat([]string{
		command, "--provider=aws", "--endpoint", a.Endpoint, "--credentials", a.credentials, "--region", a.region,
		"--output=json",
	}, args), strings.NewReader(a.input), &out, &log)
	if r.Log = log.String(); json.Unmarshal([]byte(out.String()), &r) != nil {
		a.t.Fatalf("no report: %s%s", &out, &log)
	}
	return r
}

func (a *account) list(args ...string) result {
	return a.run(a.t.Context(), "list", append(args, "--cluster-id", prod)...)
}

func (a *account) delete(args ...string) result {
	return a.run(a.t.Context(), "delete", append(args, "--cluster-id", prod, "--yes")...)
}

// changes are the names of the calls that do more than read.
func (a *account) changes() (names []string) {
	for _, call := range a.Calls() {
		if !call.Reads() {
			names = append(names, call.Name)
		}
	}
	return names
}

func (a *account) count(name string) int {
	return len(slices.DeleteFunc(a.Calls(), func(call awscloud.Call) bool { return call.Name != name }))
}

// after runs do once the nth call of a name has been answered, and before the tool has the answer.
func (a *account) after(name string, nth int, do func()) {
	a.Intercept(func(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
		answer := pass()
		if call.Name == name && a.count(name) == nth {
			do()
		}
		return answer
	})
}

// plantEveryKind gives the IDs of all but DNS records.
func (a *account) plantEveryKind(clusterID string) []string {
	volume := a.PlantVolume(clusterID, "pvc-1")
	return slices.Concat(
		a.PlantClassicLoadBalancer(clusterID, "shop/web").IDs(),
		a.PlantNetworkLoadBalancer(clusterID, "shop/db").IDs(),
		a.PlantApplicationLoadBalancer(clusterID, "shop/ingress").IDs(),
		[]string{volume, a.PlantSnapshot(clusterID, "snapshot-1", volume), a.PlantNetworkInterface(clusterID)})
}
