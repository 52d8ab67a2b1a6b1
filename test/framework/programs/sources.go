package programs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

// Debian unpacks packages below dir.
func Debian(packages ...string) tools.FetchFunc {
	return func(ctx context.Context, _ tools.Box, dir string) ([]string, error) {
		return []string{
			dir + "/bin", dir + "/usr/bin", dir + "/usr/sbin", dir + "/usr/lib/cni",
		}, unpack(ctx, dir, []string{"download"}, packages)
	}
}

// debianChromium also unpacks the libraries that this machine lacks, and a font.
func debianChromium(ctx context.Context, _ tools.Box, dir string) ([]string, error) {
	const (
		fonts = `<fontconfig><dir prefix="relative">usr/share/fonts</dir><dir>/usr/share/fonts</dir>
<cachedir prefix="relative">font-cache</cachedir><include>/etc/fonts/conf.d</include></fontconfig>`
		launcher = `#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
for dir in "$here"/usr/lib/*-linux-gnu "$here"/usr/lib/*-linux-gnu/pulseaudio "$here"/lib/*-linux-gnu; do
  LD_LIBRARY_PATH=$dir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
done
export LD_LIBRARY_PATH FONTCONFIG_FILE="$here/fonts.conf"
exec "$here/usr/lib/chromium/chromium" "$@"
`
	)
	download := []string{
		"install",
		"--download-only",
		"--reinstall",
		"--yes",
		"--no-install-recommends",
		"-o",
		"Debug::NoLocking=1",
		"-o",
		"Dir::Cache::Archives=" + dir,
	}
	if err := unpack(ctx, dir, download, []string{"chromium", "chromium-common", "fonts-dejavu-core"}); err != nil {
		return nil, err
	}
	return []string{
			dir,
		}, errors.Join(os.WriteFile(dir+"/fonts.conf", []byte(fonts), 0o644),
			os.WriteFile(dir+"/chromium", []byte(launcher), 0o755))
}

// unpack has package lists of its own, and installs nothing.
func unpack(ctx context.Context, dir string, download, packages []string) error {
	if _, err := exec.LookPath("apt-get"); err != nil {
		return fmt.Errorf(
			"it is not on PATH, and there is no apt-get to download it with: install your system's equivalent of %s",
			strings.Join(packages, " and "))
	}
	lists := filepath.Join(filepath.Dir(dir), "apt-lists")
	if err := errors.Join(os.MkdirAll(filepath.Join(dir, "partial"), 0o755),
		os.MkdirAll(filepath.Join(lists, "partial"), 0o755)); err != nil {
		return err
	}
	apt := func(args ...string) error {
		cmd := exec.CommandContext(
			ctx,
			"apt-get",
			append([]string{"-o", "Dir::State::Lists=" + lists, "-o", "Dir::Cache=" + dir}, args...)...)
		cmd.Dir = dir
		return tools.Run(cmd)
	}
	// One unreachable third-party source fails the update, though the rest is usable.
	updateErr := apt("update")
	if err := apt(append(download, packages...)...); err != nil {
		return errors.Join(updateErr, err)
	}
	archives, _ := fs.Glob(os.DirFS(dir), "*.deb") // the pattern is well formed
	for _, archive := range archives {
		if err := tools.Run(exec.CommandContext(ctx, "dpkg-deb", "--extract", filepath.Join(dir, archive), dir)); err != nil {
			return err
		}
	}
	return nil
}

// goTool builds the tool that a module under hack/tools pins.
func goTool(name string) tools.FetchFunc {
	return func(ctx context.Context, box tools.Box, dir string) ([]string, error) {
		module := filepath.Join(box.Root, "hack", "tools", name)
		return []string{dir}, tools.Run(tools.Go(ctx, module, "build", "-o", filepath.Join(dir, name), "tool"))
	}
}

func goInstall(pkg string) tools.FetchFunc {
	return func(ctx context.Context, box tools.Box, dir string) ([]string, error) {
		cmd := tools.Go(ctx, box.Root, "install", pkg)
		cmd.Env = append(cmd.Env, "GOBIN="+dir)
		return []string{dir}, tools.Run(cmd)
	}
}
