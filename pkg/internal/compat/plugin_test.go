package compat

import (
	"os"
	"path/filepath"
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

func TestThePluginPrintsTheReleasedJSON(t *testing.T) {
	server, _ := newAPIServer(t)
	commands := map[string]string{
		"status blocked-to-skip -o json": golden + "status.json",
		"list --phase Blocked -o json":   golden + "list.json",
	}
	for _, file := range goldenFiles(t, "reports/*.json") {
		commands["report "+strings.TrimSuffix(filepath.Base(file), ".json")] = file
	}
	for args, file := range commands {
		t.Run(args, func(t *testing.T) {
			g, released := NewWithT(t), load[map[string]any](t, file)

			output, err := runPlugin(t, server, args)

			g.Expect(err).NotTo(HaveOccurred())
			today := parse[map[string]any](t, output)
			if exportedAt, found := released["exportedAt"]; found {
				g.Expect(today).To(HaveKeyWithValue("exportedAt", MatchRegexp(`^\d{4}-\d\d-\d\dT[\d:]{8}Z$`)))
				today["exportedAt"] = exportedAt
			}
			g.Expect(changedValues("", released, today)).To(BeEmpty())
		})
	}
}

func TestThePluginPrintsTheReleasedLogArchivesWhole(t *testing.T) {
	server, _ := newAPIServer(t)
	for _, cluster := range []string{"succeeded", "incomplete", "blocked-to-skip"} {
		t.Run(cluster, func(t *testing.T) {
			g := NewWithT(t)
			released := load[struct{ Logs []struct{ Content string } }](t, golden+"reports/"+cluster+".json").Logs
			g.Expect(released).NotTo(BeEmpty())

			output, err := runPlugin(t, server, "logs "+cluster)

			g.Expect(err).NotTo(HaveOccurred())
			for _, log := range released {
				g.Expect(string(output)).To(ContainSubstring(log.Content))
			}
		})
	}
}

func TestWaitKeepsItsExitCodes(t *testing.T) {
	server, _ := newAPIServer(t)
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
}
