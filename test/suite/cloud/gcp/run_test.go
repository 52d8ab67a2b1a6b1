// Package gcp runs teardown-cloud against the fake of GCP, as a user would.
package gcp

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
)

const (
	prod, neighbour = "shoot--a--prod", "shoot--a--prod2"

	exitClean, exitUnknown, exitLeft = 0, 1, 2

	allDisks, allSnapshots = "--disks=all", "--snapshots=all"
	inZone, inRegion       = "zones/" + gcpcloud.Zone + "/", "regions/" + gcpcloud.Region + "/"
)

var fake *gcpcloud.Cloud

func TestMain(m *testing.M) {
	// The tests mostly wait between two listings. No login may find this machine's credentials or metadata server.
	if flag.Set("test.parallel", "200") != nil || os.Setenv("GCE_METADATA_HOST", "127.0.0.1:1") != nil ||
		os.Setenv("GOOGLE_APPLICATION_CREDENTIALS", os.DevNull) != nil {
		log.Fatal("the environment cannot be set")
	}
	fake = gcpcloud.Start()
	defer fake.Stop()
	m.Run()
}

type project struct {
	*gcpcloud.Project
	*WithT

	t           *testing.T
	credentials string
}

func newProject(t *testing.T) *project {
	t.Parallel()
	return openProject(t)
}

func openProject(t *testing.T) *project {
	p := &project{Project: fake.NewProject(func(err error) { t.Error(err) }), WithT: NewWithT(t), t: t}
	p.useSecret(p.Credentials())
	return p
}

func (p *project) useSecret(data map[string]string) {
	p.credentials = p.t.TempDir()
	for key, value := range data {
		p.Expect(os.WriteFile(filepath.Join(p.credentials, key), []byte(value), 0o600)).To(Succeed())
	}
}

func (p *project) file(content string) string {
	file := filepath.Join(p.t.TempDir(), "file")
	p.Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
	return file
}

// inventory gives the flag for YAML entries.
func (p *project) inventory(entries ...string) string {
	return "--inventory=" + p.file("things: ["+strings.Join(entries, ", ")+"]")
}

type finding struct{ Kind, ID, State, Reason string }

type result struct {
	Error, Reason                     string
	Resources, Platform, Unattributed []finding
	Gone                              []struct{ ID string }
	Looked                            []struct {
		Account, Region    string
		Kinds, NotSearched []string
	}
	Clusters []struct {
		ID, Life    string
		MonthlyCost float64
	}

	Exit int
}

// States gives "State" or "State: reason" for each ID.
func (r result) States() map[string]string {
	states := map[string]string{}
	for _, resource := range r.Resources {
		states[resource.ID] = strings.TrimSuffix(resource.State+": "+resource.Reason, ": ")
	}
	return states
}

func exitWith(code int) types.GomegaMatcher { return HaveField("Exit", code) }

func say(id, pattern string) types.GomegaMatcher {
	return HaveField("States()", HaveKeyWithValue(id, MatchRegexp(pattern)))
}

func idsOf(findings []finding) (ids []string) {
	for _, finding := range findings {
		ids = append(ids, finding.ID)
	}
	return ids
}

func (p *project) runWith(ctx context.Context, args ...string) (r result) {
	var out, log strings.Builder
	if p.credentials != "" {
		args = append(args, "--credentials", p.credentials)
	}
	r.Exit = cloud.Run(
		ctx,
		append(args, "--provider=gcp", "--endpoint", fake.Endpoint, "-o=json"),
		strings.NewReader(""),
		&out,
		&log,
	)
	p.t.Cleanup(func() {
		if p.t.Failed() {
			p.t.Logf("teardown-cloud %s\n%s%s", strings.Join(args, " "), &log, &out)
		}
	})
	p.Expect(json.Unmarshal([]byte(out.String()), &r)).To(Succeed(), log.String())
	return r
}

func (p *project) run(args ...string) result { return p.runWith(p.t.Context(), args...) }

func (p *project) list(args ...string) result {
	return p.run(slices.Concat([]string{"list", "--cluster-id", prod}, args)...)
}

func (p *project) delete(args ...string) result {
	return p.run(slices.Concat([]string{"delete", "--yes", "--cluster-id", prod}, args)...)
}
