package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

const (
	stageIsolate = "isolate"
	stageServe   = "serve"
)

// Main is the node's first process. Start provides its arguments.
func Main(args []string) error {
	// Anywhere else, the mounts below would land on the host.
	if len(args) != 4 || os.Getpid() != 1 {
		return errors.New(`the node is started by "make up", not by hand`)
	}
	if args[0] == stageServe {
		return serve(args[3] == "true")
	}
	// A cgroup namespace is entered by one thread; exec makes that thread the whole process.
	runtime.LockOSThread()
	if err := (Node{Dir: args[1], Bin: args[2]}).isolate(); err != nil {
		return err
	}
	return unix.Exec("/proc/self/exe", append([]string{os.Args[0], "node", stageServe}, args[1:]...), os.Environ())
}

func (n Node) isolate() error {
	// The kubelet needs shared mounts, but none of them may reach the host.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	for _, prepare := range []func() error{
		func() error { return unix.Mount("", "/", "", unix.MS_REC|unix.MS_SHARED, "") },
		func() error { return unix.Mount("proc", "/proc", "proc", 0, "") },
		func() error { return unix.Sethostname([]byte(nodeName)) },
		n.enterCgroups,
		n.mountDirectories,
		maskKernelSettings,
	} {
		if err := prepare(); err != nil {
			return err
		}
	}
	return nil
}

func (n Node) mountDirectories() error {
	if err := mountTmpfs("/run"); err != nil {
		return err
	}
	for inside, outside := range map[string]string{insideDir: n.Dir, insideBin: n.Bin} {
		if err := errors.Join(os.Mkdir(inside, 0o755), unix.Mount(outside, inside, "", unix.MS_BIND, "")); err != nil {
			return fmt.Errorf("mounting %s: %w", outside, err)
		}
	}
	// The kubelet and containerd have fixed paths in these.
	for _, dir := range []string{"/var/log", "/var/lib"} {
		if strings.HasPrefix(n.Dir, dir+"/") {
			return fmt.Errorf("the node hides %s from itself: move the checkout out of it", dir)
		}
		if err := mountTmpfs(dir); err != nil {
			return err
		}
	}
	return os.Chdir(insideDir)
}

func mountTmpfs(dir string) error {
	return os.NewSyscallError("mount "+dir, unix.Mount("tmpfs", dir, "tmpfs", 0, "mode=755"))
}

// maskKernelSettings shows the kubelet the host-wide values that it would otherwise set.
func maskKernelSettings() error {
	for setting, value := range map[string]string{
		"vm/overcommit_memory": "1", "vm/panic_on_oom": "0", "kernel/panic": "10", "kernel/panic_on_oops": "1",
		"kernel/keys/root_maxkeys": "1000000", "kernel/keys/root_maxbytes": "25000000",
	} {
		mask := "/run/" + filepath.Base(setting)
		if err := os.WriteFile(mask, []byte(value), 0o644); err != nil {
			return err
		}
		if err := unix.Mount(mask, "/proc/sys/"+setting, "", unix.MS_BIND, ""); err != nil && !errors.Is(err, unix.ENOENT) {
			return fmt.Errorf("masking %s: %w", setting, err)
		}
	}
	return nil
}

// createNetwork adds no default route, so nothing can leave. The API server listens on the address
// of the "kubernetes" Service itself, so pods need no kube-proxy.
func createNetwork(ctx context.Context) error {
	for _, command := range []string{
		"link set lo up",
		"link add cni0 type bridge",
		// Otherwise the bridge borrows a pod's address, and cuts the other pods off when that one goes.
		"link set cni0 address 02:00:0a:58:00:01",
		"addr add " + nodeIP + "/16 dev cni0",
		"link set cni0 up",
		"addr add " + apiServiceIP + "/32 dev lo",
	} {
		if err := tools.Run(exec.CommandContext(ctx, "busybox", strings.Fields("ip "+command)...)); err != nil {
			return err
		}
	}
	return nil
}
