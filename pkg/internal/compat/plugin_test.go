package compat

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/plugin"
)

// runPlugin reads no kubeconfig.
func runPlugin(t *testing.T, server, args string) ([]byte, error) {
	streams, _, out, _ := genericiooptions.NewTestIOStreams()
	command := plugin.NewCommand(streams)
	command.SetArgs(append(strings.Fields(args), "--server", server, "--kubeconfig", os.DevNull))
	err := command.ExecuteContext(t.Context())
	return out.Bytes(), err
}

func TestThePluginPrintsTheReleasedReports(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		server, _ := newAPIServer(t, dir)
		for _, file := range goldenFiles(t, dir, "reports/*.json") {
			cluster := strings.TrimSuffix(filepath.Base(file), ".json")
			t.Run(cluster, func(t *testing.T) {
				g, released := NewWithT(t), load[map[string]any](t, file)

				output, err := runPlugin(t, server, "report "+cluster)

				g.Expect(err).NotTo(HaveOccurred())
				today := parse[map[string]any](t, output)
				g.Expect(today).To(HaveKeyWithValue("exportedAt", MatchRegexp(`^\d{4}-\d\d-\d\dT[\d:]{8}Z$`)))
				today["exportedAt"] = released["exportedAt"]
				g.Expect(changedValues("", released, today)).To(BeEmpty())
			})
		}
	})
}

func TestThePluginPrintsTheReleasedJSON(t *testing.T) {
	_, mux := newAPIServer(t, golden)
	server := answerRehearsals(t, mux, storedTeardowns(t, golden)["armed"])
	// A plan names its files as they were given.
	t.Chdir(golden + "plan")
	for _, test := range []struct {
		args, file string
		exitCode   int
		// prose are the keys that hold text for people.
		prose []string
	}{
		{args: "status blocked-to-skip", file: "../status.json"},
		{args: "list --phase Blocked", file: "../list.json"},
		{args: "leftovers", file: "../leftovers.json", prose: []string{"note"}},
		{args: "plan armed", file: "live.json", prose: proseOfAPlan},
		{args: "plan -f policies.yaml -f records.yaml -f clusters.yaml", file: "files.json", prose: proseOfAPlan},
		{args: "plan -f faults.yaml", file: "faults.json", exitCode: 1, prose: proseOfAPlan},
	} {
		t.Run(test.args, func(t *testing.T) {
			g := NewWithT(t)

			output, err := runPlugin(t, server, test.args+" -o json")

			g.Expect(plugin.ExitCode(err)).To(Equal(test.exitCode), "%v", err)
			released, today := load[map[string]any](t, test.file), parse[map[string]any](t, output)
			g.Expect(changedValues("", withoutProse(released, test.prose), withoutProse(today, test.prose))).To(BeEmpty())
		})
	}
}

var proseOfAPlan = []string{"message", "fault", "faults", "warnings", "skipped"}

// withoutProse leaves only the type of the text, or of the list of texts, that these keys have.
func withoutProse(value any, keys []string) any {
	for _, item := range asList(value) {
		withoutProse(item, keys)
	}
	object := asSchema(value)
	for key, field := range object {
		_, isText := field.(string)
		isTexts := slices.ContainsFunc(asList(field), func(item any) bool { return asSchema(item) == nil })
		if slices.Contains(keys, key) && (isText || isTexts) {
			object[key] = fmt.Sprintf("%T", field)
		} else {
			withoutProse(field, keys)
		}
	}
	return value
}

func TestThePluginPrintsTheReleasedLogArchivesWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		server, _ := newAPIServer(t, dir)
		for _, cluster := range []string{"succeeded", "incomplete", "blocked-to-skip"} {
			t.Run(cluster, func(t *testing.T) {
				g := NewWithT(t)
				released := load[struct{ Logs []struct{ Content string } }](t, dir+"reports/"+cluster+".json").Logs
				g.Expect(released).NotTo(BeEmpty())

				output, err := runPlugin(t, server, "logs "+cluster)

				g.Expect(err).NotTo(HaveOccurred())
				for _, log := range released {
					g.Expect(string(output)).To(ContainSubstring(log.Content))
				}
			})
		}
	})
}

func TestWaitKeepsItsExitCodes(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		server, _ := newAPIServer(t, dir)
		for args, want := range map[string]int{
			"wait succeeded":                         0,
			"wait absent":                            1,
			"wait incomplete":                        2,
			"wait abandoned":                         2,
			"wait blocked-to-skip --fail-if-blocked": 3,
			"wait running --timeout 100ms":           4,
		} {
			_, err := runPlugin(t, server, args)
			NewWithT(t).Expect(plugin.ExitCode(err)).To(Equal(want), "%s: %v", args, err)
		}
	})
}
