package gcpmakers

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
)

const exitClean, exitLeft = 0, 2

type finding struct{ Kind, ID, State string }

// report is what teardown-cloud has said, read as a user's script would.
type report struct {
	Resources, Unattributed []finding
	Clusters                []struct{ ID, Life string }

	exit int
	// output is for a failed test's log.
	output string
}

// teardown runs `teardown-cloud delete` for the dying cluster.
func (s *Site) teardown(c Case) (r report) {
	credentials, secret := s.t.TempDir(), s.Credentials()
	if c.UsesWorkloadIdentity {
		secret = s.WorkloadIdentity(true)
	}
	for key, value := range secret {
		s.must(os.WriteFile(filepath.Join(credentials, key), []byte(value), 0o600))
	}
	args := slices.Concat([]string{
		"delete", "--provider=gcp", "--endpoint", s.endpoint, "--credentials", credentials, "--region", gcpcloud.Region,
		"--cluster-id", c.Dying.ID, "--yes", "--wait=1m", "--output=json",
	}, c.Flags)
	if c.KnowsKubeSystemUID {
		inventory := filepath.Join(s.t.TempDir(), "inventory.json")
		content := fmt.Appendf(nil, `{"things": [], "kubeSystemUID": %q}`, c.Dying.KubeSystemUID())
		s.must(os.WriteFile(inventory, content, 0o600))
		args = append(args, "--inventory", inventory)
	}
	var out, log strings.Builder
	r.exit = cloud.Run(s.t.Context(), args, strings.NewReader(""), &out, &log)
	r.output = fmt.Sprintf("teardown-cloud %s exited with %d:\n%s%s", strings.Join(args, " "), r.exit, &out, &log)
	if err := json.Unmarshal([]byte(out.String()), &r); err != nil {
		s.t.Fatalf("there is no report: %v\n%s", err, r.output)
	}
	return r
}

func (r report) inState(state string) []finding {
	return slices.DeleteFunc(slices.Clone(r.Resources), func(f finding) bool { return f.State != state })
}

// keysOf gives the keys in a State of what the findings name. A record's ID is ZONE/name/A+AAAA.
func (s *Site) keysOf(findings []finding) (keys []string) {
	for _, f := range findings {
		parts := strings.Split(f.ID, "/")
		if f.Kind != "DNSRecord" || len(parts) < 3 {
			keys = append(keys, s.key(f.ID))
			continue
		}
		name := strings.TrimSuffix(parts[len(parts)-2], ".")
		for recordType := range strings.SplitSeq(parts[len(parts)-1], "+") {
			keys = append(keys, recordPrefix+name+"./"+recordType)
		}
	}
	return keys
}
