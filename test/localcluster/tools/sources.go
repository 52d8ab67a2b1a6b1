package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type fetchFunc = func(ctx context.Context, box Box, dir string) ([]string, error)

// condaOr takes a package from conda-forge on machines that have a client for it.
func condaOr(spec string, otherwise fetchFunc) fetchFunc {
	return func(ctx context.Context, box Box, dir string) ([]string, error) {
		for _, client := range []string{"micromamba", "mamba", "conda"} {
			if _, err := exec.LookPath(client); err != nil {
				continue
			}
			home := filepath.Join(filepath.Dir(dir), "conda-home")
			cmd := exec.CommandContext(ctx, client, "create", "--yes", "--quiet", "--prefix", dir,
				"--override-channels", "--channel", "conda-forge", spec)
			// The client keeps caches and a list of environments in these.
			cmd.Env = append(cmd.Environ(), "HOME="+home, "MAMBA_ROOT_PREFIX="+home, "CONDA_PKGS_DIRS="+filepath.Join(home, "pkgs"))
			return []string{filepath.Join(dir, "bin")}, Run(cmd)
		}
		return otherwise(ctx, box, dir)
	}
}

// debian unpacks packages below dir, with package lists of its own.
func debian(packages ...string) fetchFunc {
	return func(ctx context.Context, _ Box, dir string) ([]string, error) {
		if _, err := exec.LookPath("apt-get"); err != nil {
			return nil, fmt.Errorf("it is not on PATH, and there is no apt-get to download it with: install your system's equivalent of %s",
				strings.Join(packages, " and "))
		}
		lists := filepath.Join(filepath.Dir(dir), "apt-lists")
		for _, needed := range []string{dir, filepath.Join(lists, "partial")} {
			if err := os.MkdirAll(needed, 0o755); err != nil {
				return nil, err
			}
		}
		apt := func(args ...string) error {
			cmd := exec.CommandContext(ctx, "apt-get", append([]string{"-o", "Dir::State::Lists=" + lists, "-o", "Dir::Cache=" + dir}, args...)...)
			cmd.Dir = dir
			return Run(cmd)
		}
		// One unreachable third-party source fails the update, though the rest is usable.
		updateErr := apt("update")
		if err := apt(append([]string{"download"}, packages...)...); err != nil {
			return nil, errors.Join(updateErr, err)
		}
		for _, name := range packages {
			archives, _ := fs.Glob(os.DirFS(dir), name+"_*.deb") // the pattern is well formed
			for _, archive := range archives {
				if err := Run(exec.CommandContext(ctx, "dpkg-deb", "--extract", filepath.Join(dir, archive), dir)); err != nil {
					return nil, err
				}
			}
		}
		return []string{dir + "/bin", dir + "/usr/bin", dir + "/usr/sbin", dir + "/usr/lib/cni"}, nil
	}
}

// goTool builds the tool that a module under hack/tools pins.
func goTool(name string) fetchFunc {
	return func(ctx context.Context, box Box, dir string) ([]string, error) {
		module := filepath.Join(box.Root, "hack", "tools", name)
		return []string{dir}, Run(Go(ctx, module, "build", "-o", filepath.Join(dir, name), "tool"))
	}
}

func goInstall(pkg string) fetchFunc {
	return func(ctx context.Context, box Box, dir string) ([]string, error) {
		cmd := Go(ctx, box.Root, "install", pkg)
		cmd.Env = append(cmd.Env, "GOBIN="+dir)
		return []string{dir}, Run(cmd)
	}
}
