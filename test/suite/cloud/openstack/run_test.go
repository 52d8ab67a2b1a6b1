// Package openstack tests teardown-cloud on OpenStack. The tests run against recorded answers of real servers, or with
// make test-openstack against those servers.
package openstack

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

const exitClean, exitUnknown, exitLeft = 0, 1, 2

// client runs teardown-cloud against one address.
type client struct {
	*WithT

	t           *testing.T
	credentials map[string]string
}

// result is an exit code and a report.
type result struct {
	Exit                   int
	Account, Region        string
	Error, Reason          string
	Resources              []finding
	Gone                   []struct{ Kind, ID string }
	Platform, Unattributed []finding
	Clusters               []struct {
		ID, Life, Why string
		Left          int
	}
	Looked []struct {
		Account, Region, Error       string
		Kinds, Searched, NotSearched []string
		NotChecked                   []struct{ Kind, Permission string }
	}
}

func (r result) notChecked() (kinds []string) {
	for _, failure := range r.Looked[0].NotChecked {
		kinds = append(kinds, failure.Kind)
	}
	return slices.Compact(slices.Sorted(slices.Values(kinds)))
}

type finding struct {
	Kind, ID, Name, State, Reason, ClusterID string
	Addresses                                []string
	Type                                     string
	Size                                     int64
	Created                                  time.Time
}

func (c client) run(args ...string) result {
	c.t.Helper()
	return c.runUntil(c.t.Context(), args...)
}

func (c client) runUntil(ctx context.Context, args ...string) result {
	c.t.Helper()
	return c.runAsGiven(ctx, slices.Concat(args, []string{"--credentials=" + c.writeCredentials()})...)
}

func (c client) writeCredentials() (dir string) {
	dir = c.t.TempDir()
	for key, value := range c.credentials {
		c.Expect(os.WriteFile(filepath.Join(dir, key), []byte(value), 0o600)).To(Succeed())
	}
	return dir
}

// runAsGiven names no credentials.
func (c client) runAsGiven(ctx context.Context, args ...string) (r result) {
	c.t.Helper()
	var out, log strings.Builder
	args = slices.Concat(args, []string{"--provider=openstack", "--output=json"})
	exit := cloud.Run(ctx, args, strings.NewReader(""), &out, &log)
	c.t.Logf("%v exited with %d\n%s", args, exit, &log)
	c.Expect(json.Unmarshal([]byte(out.String()), &r)).To(Succeed())
	for _, key := range []string{"password", "applicationCredentialSecret"} {
		if secret := strings.TrimSpace(c.credentials[key]); secret != "" {
			c.Expect(out.String() + log.String()).NotTo(ContainSubstring(secret))
		}
	}
	r.Exit = exit
	return r
}

// deleteAll are the arguments with which all of a cluster's resources may go.
func deleteAll(clusterID string, more ...string) []string {
	return slices.Concat([]string{"delete", "--yes", "--cluster-id=" + clusterID}, operatorsWord, more)
}

var operatorsWord = []string{"--disks=all", "--snapshots=all", "--addresses=all"}

// lines gives "KIND NAME: STATE" for each resource, with the reason if there is one.
func (r result) lines() (lines []string) {
	for _, f := range r.Resources {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %s: %s, %s", f.Kind, f.Name, f.State, f.Reason), ", "))
	}
	return lines
}

// expect takes the lines in any order.
func (c client) expect(r result, exit int, lines ...string) {
	c.t.Helper()
	var matchers []OmegaMatcher
	for _, line := range lines {
		matchers = append(matchers, Equal(line))
	}
	c.expectLike(r, exit, matchers...)
}

func (c client) expectLike(r result, exit int, lines ...OmegaMatcher) {
	c.t.Helper()
	c.Expect(r.Error).To(BeEmpty())
	c.Expect(r.lines()).To(ConsistOf(lines))
	c.Expect(r.Exit).To(Equal(exit))
}

// thing is an entry of an inventory.
type thing struct {
	Kind         string `json:"kind"`
	ID           string `json:"id"`
	State        string `json:"state"`
	Object       string `json:"object,omitempty"`
	Driver       string `json:"driver,omitempty"`
	KeepsAddress bool   `json:"keepsAddress,omitempty"`
}

const csiDriver, clusterKey = "cinder.csi.openstack.org", "cinder.csi.openstack.org/cluster"

// inventory gives the flag for a file with these entries.
func (c client) inventory(things ...thing) string {
	file := filepath.Join(c.t.TempDir(), "inventory.json")
	encoded, err := json.Marshal(map[string][]thing{"things": things})
	c.Expect(err).NotTo(HaveOccurred())
	c.Expect(os.WriteFile(file, encoded, 0o600)).To(Succeed())
	return "--inventory=" + file
}

func deletions(calls []openstackcloud.Call) []openstackcloud.Call {
	return slices.DeleteFunc(calls, func(call openstackcloud.Call) bool { return call.Method != http.MethodDelete })
}
