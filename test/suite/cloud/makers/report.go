package makers

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

const (
	exitClean, exitUnknown, exitLeft = 0, 1, 2

	ruleKind, recordKind = "SecurityGroupRule", "DNSRecord"
)

type finding struct{ Kind, ID, State string }

// report is what teardown-cloud has said, read as a user's script would.
type report struct {
	Resources, Platform, Unattributed []finding
	Clusters                          []struct{ ID, Life string }
	Looked                            []struct{ NotChecked []struct{ Kind string } }

	exit int
}

// teardown runs `teardown-cloud delete` for the first cluster.
func (s *Site) teardown(flags []string) (r report) {
	credentials := s.t.TempDir()
	for key, value := range s.Credentials() {
		if err := os.WriteFile(filepath.Join(credentials, key), []byte(value), 0o600); err != nil {
			s.t.Fatal(err)
		}
	}
	var out, log strings.Builder
	r.exit = cloud.Run(s.t.Context(), slices.Concat([]string{
		"delete", "--provider=aws", "--endpoint", s.Endpoint, "--credentials", credentials, "--region", awscloud.Region,
		"--cluster-id", prod, "--yes", "--wait=2m", "--output=json",
	}, flags), strings.NewReader(""), &out, &log)
	s.t.Cleanup(func() {
		if s.t.Failed() {
			s.t.Logf("teardown-cloud delete %s exited with %d:\n%s%s", strings.Join(flags, " "), r.exit, &out, &log)
		}
	})
	if err := json.Unmarshal([]byte(out.String()), &r); err != nil {
		s.t.Fatalf("there is no report: %v", err)
	}
	return r
}

func (r report) inState(state string) []finding {
	return slices.DeleteFunc(slices.Clone(r.Resources), func(f finding) bool { return f.State != state })
}

func (r report) life() string {
	for _, cluster := range r.Clusters {
		if cluster.ID == prod {
			return cluster.Life
		}
	}
	return ""
}

func (r report) notChecked() (kinds []string) {
	for _, place := range r.Looked {
		for _, entry := range place.NotChecked {
			kinds = append(kinds, entry.Kind)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// names reports whether the finding is about a resource.
func (f finding) names(resource awscloud.Resource) bool {
	switch {
	case f.Kind != resource.Kind:
		return false
	case f.Kind == recordKind:
		return slices.Contains(recordIDs(f.ID), resource.ID)
	}
	return f.ID == resource.ID
}

// recordIDs splits ZONE/name/A+AAAA into one ID for each type.
func recordIDs(id string) (ids []string) {
	parts := strings.Split(id, "/")
	if len(parts) < 3 {
		return nil
	}
	for recordType := range strings.SplitSeq(parts[2], "+") {
		parts[2] = recordType
		ids = append(ids, strings.Join(parts, "/"))
	}
	return ids
}
