package openstackcloud

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

//go:embed launcher.py
var launcher []byte

var packages = []string{
	"python3-keystone", "python3-cinder", "cinder-common", "python3-neutron", "neutron-common", "python3-octavia",
	"python3-manila", "manila-common",
}

// directory gets a new name with each change of the packages or the tables, because nothing in it is made twice.
const directory = "openstack-2"

// installation is a directory with Debian's packages unpacked in root/, and with empty databases in tables/.
type installation string

func (i installation) path(parts ...string) string {
	return filepath.Join(append([]string{string(i)}, parts...)...)
}

// install does only what an earlier run has not finished.
func install(ctx context.Context, box tools.Box) (installation, error) {
	i := installation(filepath.Join(box.Root, ".dev", "tools", directory))
	if err := os.MkdirAll(i.path(), 0o755); err != nil {
		return "", err
	}
	lock, err := os.Open(i.path())
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return "", err
	}
	// Another process may be reading the launcher.
	script := i.path("launcher.py")
	if err := errors.Join(os.WriteFile(script+".new", launcher, 0o644), os.Rename(script+".new", script)); err != nil {
		return "", err
	}
	err = fillOnce(i.path("root"), func(dir string) error {
		fmt.Fprintln(box.Progress, "Fetching OpenStack into .dev/tools")
		return unpack(ctx, dir)
	})
	if err != nil {
		return "", err
	}
	return i, fillOnce(i.path("tables"), func(dir string) error {
		fmt.Fprintln(box.Progress, "Making OpenStack's tables")
		var group errgroup.Group
		for _, service := range services {
			group.Go(func() error { return tools.Run(i.launch(ctx, service, "tables", dir)) })
		}
		return group.Wait()
	})
}

// fillOnce gives a directory its name only when it is complete.
func fillOnce(dir string, fill func(dir string) error) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	partial := dir + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.MkdirAll(partial, 0o755)); err != nil {
		return err
	}
	if err := fill(partial); err != nil {
		return err
	}
	return os.Rename(partial, dir)
}

// unpack tells apt that nothing is installed, so that Python and every library come along. It runs no install script.
func unpack(ctx context.Context, root string) error {
	cache := filepath.Join(root, "apt")
	status := filepath.Join(cache, "status")
	if err := errors.Join(os.MkdirAll(cache+"/lists/partial", 0o755), os.MkdirAll(cache+"/partial", 0o755),
		os.WriteFile(status, nil, 0o644)); err != nil {
		return err
	}
	apt := func(args ...string) error {
		return tools.Run(exec.CommandContext(ctx, "apt-get", append([]string{
			"-o", "Dir::State::Lists=" + cache + "/lists", "-o", "Dir::State::status=" + status, "-o", "Dir::Cache=" + cache,
			"-o", "Dir::Cache::Archives=" + cache, "-o", "Debug::NoLocking=1",
		}, args...)...))
	}
	// One unreachable third-party source fails the update, though the rest is usable.
	updateErr := apt("update")
	download := []string{"install", "--download-only", "--yes", "--no-install-recommends", "python3.11"}
	if err := apt(append(download, packages...)...); err != nil {
		return fmt.Errorf("the OpenStack test cloud needs Debian 12's packages: %w", errors.Join(updateErr, err))
	}
	archives, _ := filepath.Glob(cache + "/*.deb") // the pattern is well formed
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, archive := range archives {
		// The C library has to match the machine's loader.
		if !strings.HasPrefix(filepath.Base(archive), "libc6_") {
			group.Go(func() error { return tools.Run(exec.CommandContext(ctx, "dpkg-deb", "--extract", archive, root)) })
		}
	}
	return errors.Join(group.Wait(), os.RemoveAll(cache))
}

// launch prepares launcher.py in an environment that has none of the machine's Python packages, proxies or credentials.
func (i installation) launch(ctx context.Context, service Service, mode, dir string, args ...string) *exec.Cmd {
	libraries, _ := filepath.Glob(i.path("root", "usr", "lib", "*-linux-gnu")) // the patterns are well formed
	more, _ := filepath.Glob(i.path("root", "lib", "*-linux-gnu"))
	cmd := exec.CommandContext(ctx, i.path("root", "usr", "bin", "python3.11"),
		append([]string{"-s", "-W", "ignore", i.path("launcher.py"), string(service), mode, dir}, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{
		"HOME=" + dir, "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "PYTHONHOME=" + i.path("root", "usr"),
		"LD_LIBRARY_PATH=" + strings.Join(append(libraries, more...), ":"), "EVENTLET_NO_GREENDNS=yes",
		// Some answers have the order of a Python set, and a recording should not change with it.
		"PYTHONHASHSEED=0",
	}
	return cmd
}
