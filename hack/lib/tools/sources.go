package tools

import (
	"context"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const helmVersion = "4.2.0"

// Helm installs the chart.
var Helm = Tool{
	Name:     "helm",
	Programs: []string{"helm"},
	Usable:   Prints("v4.", "version", "--short"),
	Fetch: CondaOr("kubernetes-helm="+helmVersion, func(ctx context.Context, _ Box, dir string) ([]string, error) {
		platform := runtime.GOOS + "-" + runtime.GOARCH
		url := "https://get.helm.sh/helm-v" + helmVersion + "-" + platform + ".tar.gz"
		return []string{filepath.Join(dir, platform)}, DownloadArchive(ctx, url, url+".sha256sum", dir)
	}),
}

// CondaOr takes a package from conda-forge on machines that have a client for it.
func CondaOr(spec string, otherwise FetchFunc) FetchFunc {
	return func(ctx context.Context, box Box, dir string) ([]string, error) {
		for _, client := range []string{"micromamba", "mamba", "conda"} {
			if _, err := exec.LookPath(client); err != nil {
				continue
			}
			home := filepath.Join(filepath.Dir(dir), "conda-home")
			cmd := exec.CommandContext(ctx, client, "create", "--yes", "--quiet", "--prefix", dir,
				"--override-channels", "--channel", "conda-forge", spec)
			// The client keeps caches and a list of environments in these.
			cmd.Env = append(cmd.Environ(), "HOME="+home, "MAMBA_ROOT_PREFIX="+home,
				"CONDA_PKGS_DIRS="+filepath.Join(home, "pkgs"))
			return []string{filepath.Join(dir, "bin")}, Run(cmd)
		}
		return otherwise(ctx, box, dir)
	}
}

// Prints accepts a program whose output has the text.
func Prints(text string, args ...string) func(context.Context, string) bool {
	return func(ctx context.Context, path string) bool {
		cmd := exec.CommandContext(ctx, path, args...)
		// Some kubectl wrappers ask the current context's server for its version.
		cmd.Env = append(cmd.Environ(), "KUBECONFIG=/dev/null")
		output, err := cmd.CombinedOutput()
		return err == nil && strings.Contains(string(output), text)
	}
}
