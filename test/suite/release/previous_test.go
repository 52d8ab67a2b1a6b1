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
	previousCommit = "e4b27c4"
	// previousRegistry keeps the release's two images apart from the checkout's.
	previousRegistry = "localhost/previous/"
)

// previousRelease is the directory with the source of previousCommit.
type previousRelease string

func (p previousRelease) path(file string) string { return filepath.Join(string(p), file) }

func (p previousRelease) plugin() string { return p.path(".dev/kubectl-teardown") }

// program gives the binary of an image.
func (p previousRelease) program(name string) string {
	return p.path(".dev/build/linux-" + runtime.GOARCH + "/" + name)
}

// buildPreviousRelease builds the release's programs, and gives the node its images.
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
	for _, program := range []string{image.Controller, image.CloudTool} {
		content, err := image.Of(u.ctx, string(previous), program, runtime.GOARCH)
		u.Expect(err).NotTo(HaveOccurred())
		u.Expect(u.cluster.Load(u.ctx, content, previousRegistry+program+":dev")).Error().NotTo(HaveOccurred())
	}
	return previous
}
