package programs

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

// Browse opens a file in Chromium, saves a screenshot, and gives the document as it then is. No host name resolves.
// Both paths are absolute.
func Browse(ctx context.Context, b tools.Box, page, screenshot string, height int) (string, error) {
	if err := b.Ensure(ctx, Chromium); err != nil {
		return "", err
	}
	profile, err := os.MkdirTemp("", "chromium")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(profile)
	args := strings.Fields(
		"--headless --disable-gpu --disable-quic --disable-dev-shm-usage --no-first-run --hide-scrollbars " +
			"--disable-background-networking --disable-component-update --disable-sync --dump-dom")
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	args = append(args, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+profile,
		"--screenshot="+screenshot, fmt.Sprint("--window-size=1040,", height))
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, b.Path("chromium"), append(args, (&url.URL{Scheme: "file", Path: page}).String())...)
	cmd.Dir = profile // its font cache goes to the working directory
	cmd.Env, cmd.Stderr = []string{"HOME=" + profile, "PATH=" + os.Getenv("PATH")}, &complaints
	document, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("chromium: %w\n%s", err, &complaints)
	}
	return string(document), nil
}
