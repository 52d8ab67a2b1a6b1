package e2e

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
	"github.com/cluster-teardown/gardener-extension-teardown/test/cmd/practice/landscape"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// outputMasks hide what differs between two runs.
var outputMasks = []struct {
	pattern *regexp.Regexp
	mask    string
}{
	{regexp.MustCompile(`(after |TIMELINE \()\d[\d.hms]*`), "$1<duration>"},
	{regexp.MustCompile(`[█▒►·]+`), "<timeline>"},
	{regexp.MustCompile(` {2,}`), "  "}, // A column is as wide as its values.
}

func TestTheTutorialPrintsWhatItShows(t *testing.T) {
	s, blocks := parallel(t), manual.Commands(t, "docs/tutorial.md")
	workDir := standInForCheckout(s)
	startPractice(s, workDir)

	outputs, err := runInOneShell(s, workDir, blocks)

	for i, output := range outputs {
		if !shows(blocks[i].Output, output) {
			t.Errorf("These commands:\n%s\nprinted:\n%s\nThe page shows:\n%s", blocks[i].Content, output, blocks[i].Output)
		}
	}
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(outputs).To(HaveLen(len(blocks)))
}

// standInForCheckout gives a directory with the files that "make up" and "make practice" build, for the shared node.
func standInForCheckout(s *Scenario) string {
	s.Expect(loadCloudTool()).To(Succeed())
	cloudTool, err := image.Of(s.Ctx, shared.Tools.Root, image.CloudTool, runtime.GOARCH)
	s.Expect(err).NotTo(HaveOccurred())
	dir := s.T.TempDir()
	bin := filepath.Join(dir, ".dev", "bin")
	s.Expect(errors.Join(
		os.MkdirAll(bin, 0o700),
		os.Symlink(shared.Kubeconfig, filepath.Join(dir, ".dev", "kubeconfig")),
		os.Symlink(cloudTool.Program(), filepath.Join(bin, "teardown-cloud")),
		os.Symlink(shared.Tools.Path("kubectl"), filepath.Join(bin, "kubectl")),
		os.Symlink(shared.Tools.Path("kubectl-teardown"), filepath.Join(bin, "kubectl-teardown")),
	)).To(Succeed())
	return dir
}

// startPractice runs the code of "make practice" until the test ends.
func startPractice(s *Scenario, workDir string) {
	ready, ended := make(chan struct{}), make(chan error, 1)
	go func() { ended <- landscape.Run(s.T.Context(), shared.Cluster, workDir, func() { close(ready) }) }()
	select {
	case err := <-ended:
		s.T.Fatal(err)
	case <-ready:
		s.T.Cleanup(func() { s.Expect(<-ended).To(Succeed()) })
	}
}

// runInOneShell lets a block use the variables of an earlier one. It gives what each block printed, and the exit code of
// each command that fails. Like the reader's shell, it goes on after such a command.
func runInOneShell(s *Scenario, workDir string, blocks []manual.Block) ([]string, error) {
	const separator = "--- next block ---"
	var scripts []string
	for _, block := range blocks {
		scripts = append(scripts, block.Content)
	}
	ctx, cancel := context.WithTimeout(s.Ctx, 2*Patience)
	defer cancel()
	script := `trap 'echo "(exit code $?)"' ERR` + "\n" + strings.Join(scripts, "echo '"+separator+"'\n")
	shell := exec.CommandContext(ctx, "bash", "-uo", "pipefail", "-c", script)
	shell.Dir, shell.Env, shell.WaitDelay = workDir, []string{"HOME=" + workDir, "PATH=/usr/bin:/bin"}, time.Second
	output, err := shell.CombinedOutput()
	return strings.Split(string(output), separator+"\n"), err
}

// shows lets a line "..." of the page stand for any lines, but not for an exit code.
func shows(page, printed string) bool {
	const exitCode = "(exit code "
	pattern := strings.ReplaceAll(regexp.QuoteMeta(maskOutput(page)), "\\.\\.\\.\n", `(?:.*\n)*`)
	return regexp.MustCompile("^"+pattern+"$").MatchString(maskOutput(printed)) &&
		strings.Count(page, exitCode) == strings.Count(printed, exitCode)
}

func maskOutput(output string) string {
	for _, each := range outputMasks {
		output = each.pattern.ReplaceAllString(output, each.mask)
	}
	return output
}
