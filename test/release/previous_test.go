package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
)

const (
	// previousCommit is the release that an upgrade starts from.
	previousCommit = "9b020fb"
	previousImage  = "localhost/previous"
)

// previousRelease is the directory with the source of previousCommit.
type previousRelease string

func (p previousRelease) path(file string) string { return filepath.Join(string(p), file) }

func (p previousRelease) plugin() string { return p.path(".dev/kubectl-teardown") }

func (p previousRelease) controller() string {
	return p.path(".dev/build/linux-" + runtime.GOARCH + "/" + project)
}

// buildPreviousRelease builds the plugin and the controller, and gives the node the controller's image.
func buildPreviousRelease(t *testing.T, u user) previousRelease {
	root := u.cluster.Tools.Root
	if exec.CommandContext(u.ctx, "git", "-C", root, "cat-file", "-e", previousCommit+"^{commit}").Run() != nil {
		const message = "this clone lacks the released commit " + previousCommit + `; run "git fetch --unshallow"`
		if os.Getenv("CI") == "true" {
			t.Fatal(message)
		}
		t.Skip(message)
	}
	// Go's build cache goes by the path, so it stays the same.
	previous := previousRelease(filepath.Join(root, ".dev", "release", previousCommit))
	u.Expect(os.MkdirAll(string(previous), 0o755)).To(Succeed())
	u.run(string(previous), `
		git -C "$CHECKOUT" archive `+previousCommit+` | tar -x
		go build -ldflags='-s -w' -o "`+previous.plugin()+`" ./cmd/kubectl-teardown`)
	controller, err := image.Of(u.ctx, string(previous), image.Controller, runtime.GOARCH)
	u.Expect(err).NotTo(HaveOccurred())
	u.Expect(u.cluster.Load(u.ctx, controller, previousImage+":dev")).Error().NotTo(HaveOccurred())
	return previous
}
