package aws

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

const (
	prod      = "shoot--a--prod"
	neighbour = "shoot--a--prod2"

	exitClean, exitUnknown, exitLeft = 0, 1, 2

	allDisks, allSnapshots = "--disks=all", "--snapshots=all"
)

// account is a test's account, with the directory of credentials that the tool is given.
type account struct {
	*awscloud.Account

	t           *testing.T
	credentials string
	// region and input are the next run's.
	region string
	input  io.Reader
}

// newAccount makes the test parallel.
func newAccount(t *testing.T) (*account, *WithT) {
	t.Parallel()
	a := &account{Account: mock.NewAccount(func(err error) { t.Error(err) }), t: t, region: awscloud.Region}
	a.input = strings.NewReader("")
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
	return "--inventory=" + a.file(string(content))
}

// file gives the path of a new one.
func (a *account) file(content string) string {
	file := filepath.Join(a.t.TempDir(), "file")
	a.write(file, content)
	return file
}

type finding struct{ Kind, ID, State, Reason, Name, ClusterID, Region string }

type notChecked struct{ Kind, Cause, Permission string }

type place struct {
	Account, Region, Error       string
	Kinds, Searched, NotSearched []string
	NotChecked                   []notChecked
}

type cluster struct{ ID, Life, Why string }

// result is a run's report, with its exit code and what it has said on standard error.
type result struct {
	Account, Region, Error, Reason string
	Partial                        bool

	Resources, Platform, Unattributed []finding
	Gone, NotFound                    []thing
	Looked                            []place
	Clusters                          []cluster

	Exit int
	// Out is standard output.
	Out, Log string
}

func idsOf(findings []finding) (ids []string) {
	for _, finding := range findings {
		ids = append(ids, finding.ID)
	}
	return ids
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

// runForPeople gives only the exit code and the text.
func (a *account) runForPeople(ctx context.Context, command string, args ...string) result {
	var out, log strings.Builder
	exit := cloud.Run(ctx, slices.Concat([]string{
		command, "--provider=aws", "--endpoint", a.Endpoint, "--credentials", a.credentials, "--region", a.region,
	}, args), a.input, &out, &log)
	return result{Exit: exit, Out: out.String(), Log: log.String()}
}

func (a *account) run(ctx context.Context, command string, args ...string) result {
	r := a.runForPeople(ctx, command, append(args, "--output=json")...)
	if json.Unmarshal([]byte(r.Out), &r) != nil {
		a.t.Fatalf("no report: %s%s", r.Out, r.Log)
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
