// Package recordingfile keeps what real makers have done in a test case, as one YAML file for each case.
package recordingfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

const extension = ".yaml"

// Save writes the recording of a case into a directory.
func Save[Recording any](dir, name string, recording Recording) error {
	content, err := yaml.Marshal(recording)
	if err != nil {
		return err
	}
	const header = "# Written by `make test-makers RECORD=true`. Do not edit.\n"
	return os.WriteFile(filepath.Join(dir, name+extension), append([]byte(header), content...), 0o644)
}

// Load reads the recording of a case from a directory.
func Load[Recording any](t *testing.T, dir, name string) (recording Recording) {
	content, err := os.ReadFile(filepath.Join(dir, name+extension))
	if err != nil {
		t.Fatalf("%v; run `make test-makers RECORD=true`", err)
	}
	if err := yaml.UnmarshalStrict(content, &recording); err != nil {
		t.Fatal(err)
	}
	return recording
}

// ExpectOnly fails for a recording that none of the cases replays.
func ExpectOnly[Case any](t *testing.T, dir string, cases []Case, nameOf func(Case) string) {
	files, err := os.ReadDir(dir)
	if err != nil || len(files) == 0 {
		t.Fatalf("there are no recordings: %v", err)
	}
	for _, file := range files {
		if !slices.ContainsFunc(cases, func(c Case) bool { return nameOf(c) == strings.TrimSuffix(file.Name(), extension) }) {
			t.Errorf("no case replays %s; delete the file", file.Name())
		}
	}
}
