package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"

	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	// The shared node takes the place of the cluster that these lines start, choose and remove.
	localClusterCommand = regexp.MustCompile(`(?m)^(make up|make down|export KUBECONFIG=.*)\n`)
)

// outputMasks hide what differs between two runs. Attempt numbers do not: the tutorial's failing pod sets its own
// retry delay, so the controller's backoff values play no part.
var outputMasks = []struct {
	pattern *regexp.Regexp
	mask    string
}{
	{regexp.MustCompile(`(\d{4}-\d\d-\d\dT)?\d\d:\d\d:\d\dZ`), "<time>"},
	{regexp.MustCompile(`-[0-9a-f]{10}\b`), "-<hash>"},
	{regexp.MustCompile(`(after |TIMELINE \()\d[\d.hms]*`), "$1<duration>"},
	{regexp.MustCompile(`[█▒►·]+`), "<timeline>"},
	{regexp.MustCompile(` {2,}`), "  "}, // A column is as wide as its values.
}

// tutorialBlock is an sh block of the tutorial, and the text block that follows it.
type tutorialBlock struct{ commands, output string }

func TestTheTutorialPrintsWhatItShows(t *testing.T) {
	s := parallel(t)
	blocks := readTutorial(s)

	outputs, err := runInOneShell(s, blocks)

	for i, output := range outputs {
		if diff := cmp.Diff(maskOutput(blocks[i].output), maskOutput(output)); diff != "" {
			t.Errorf("These commands:\n%s\nprinted:\n%s\nDifference (-page +printed):\n%s", blocks[i].commands, output, diff)
		}
	}
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(outputs).To(HaveLen(len(blocks)))
}

func readTutorial(s *Scenario) (blocks []tutorialBlock) {
	page, err := os.ReadFile(filepath.Join(s.Env.Tools.Root, "docs", "getting-started", "tutorial.md"))
	s.Expect(err).NotTo(HaveOccurred())
	previous := ""
	for _, match := range fencedBlock.FindAllStringSubmatch(string(page), -1) {
		language, content := match[1], match[2]
		if language == "sh" {
			blocks = append(blocks, tutorialBlock{commands: localClusterCommand.ReplaceAllString(content, "")})
		} else {
			s.Expect(previous+" "+language).To(Equal("sh text"), "this block would not be checked:\n%s", content)
			blocks[len(blocks)-1].output = content
		}
		previous = language
	}
	s.Expect(blocks).NotTo(BeEmpty())
	return blocks
}

// runInOneShell lets a block use the variables of an earlier one. It gives what each block printed, up to the first
// command that fails.
func runInOneShell(s *Scenario, blocks []tutorialBlock) ([]string, error) {
	const separator = "--- next block ---"
	var scripts []string
	for _, block := range blocks {
		scripts = append(scripts, block.commands)
	}
	ctx, cancel := context.WithTimeout(s.Ctx, 2*Patience)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", strings.Join(scripts, "echo '"+separator+"'\n"))
	kubectl := s.Env.Command(ctx, "kubectl")
	shell.Dir, shell.Env, shell.WaitDelay = kubectl.Dir, kubectl.Env, time.Second
	output, err := shell.CombinedOutput()
	return strings.Split(string(output), separator+"\n"), err
}

func maskOutput(output string) string {
	for _, each := range outputMasks {
		output = each.pattern.ReplaceAllString(output, each.mask)
	}
	return output
}
