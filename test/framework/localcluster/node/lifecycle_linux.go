package node

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

// The files that the node's first process inherits.
const (
	listenerFD = 3 + iota
	lifelineFD
)

// Start starts a new, empty node. program has to pass the arguments after "node" to Main. Unless the
// node is detached, it ends with this process.
func (n Node) Start(ctx context.Context, program string, detached bool) error {
	if err := n.Stop(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(n.path("log"), 0o700); err != nil {
		return err
	}
	// The port is opened out here and served in there: it is the only way into the node's network.
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := errors.Join(n.writeCredentials(listener.Addr().String()), n.writeConfiguration(),
		n.createCgroups()); err != nil {
		return err
	}
	ended, err := n.spawn(program, listener, detached)
	if err != nil {
		return fmt.Errorf("starting the node in namespaces of its own: %w", err)
	}
	err = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 3*time.Minute, false,
		func(context.Context) (bool, error) {
			if len(ended) > 0 {
				return false, fmt.Errorf("it ended: %w", <-ended)
			}
			_, err := os.Stat(n.path(readyFile))
			return err == nil, nil
		})
	if err != nil {
		output, _ := os.ReadFile(n.path("log", "node")) // the error is useful without it
		return fmt.Errorf("the node did not come up: %w\n%sIts logs are in %s", err, output, n.path("log"))
	}
	return nil
}

func (n Node) spawn(program string, listener *net.TCPListener, detached bool) (<-chan error, error) {
	socket, err := listener.File()
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	log, err := os.Create(n.path("log", "node"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	// The writing end stays open for as long as this process lives.
	var pipe [2]int
	if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
		return nil, err
	}
	lifeline := os.NewFile(uintptr(pipe[0]), "lifeline")
	defer lifeline.Close()

	//nolint:noctx // It outlives the call.
	cmd := exec.Command(program, "node", stageIsolate, n.Dir, n.Bin, strconv.FormatBool(detached))
	cmd.Stdout, cmd.Stderr = log, log
	cmd.ExtraFiles = []*os.File{socket, lifeline}
	cmd.Env = []string{"PATH=" + insideBin + ":/usr/sbin:/usr/bin:/sbin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Setsid:     true,
		Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWNS | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC,
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	return ended, nil
}

// PID finds the node's first process by the lock that it holds. Unlike a PID file, a lock cannot
// name an unrelated process after a crash or a reboot.
func (n Node) PID() (int, bool) {
	file, err := os.Open(n.path(lockFile))
	if err != nil {
		return 0, false
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	if err := unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock); err != nil || lock.Type == unix.F_UNLCK || lock.Pid <= 0 {
		return 0, false
	}
	return int(lock.Pid), true
}

// Stop ends the node and removes all that it left, whether it is running, crashed or absent.
func (n Node) Stop(ctx context.Context) error {
	if pid, running := n.PID(); running {
		if err := unix.Kill(pid, unix.SIGKILL); err != nil {
			return fmt.Errorf("ending process %d: %w", pid, err)
		}
	}
	// A cgroup is busy until the kernel has ended its last process.
	var busy error
	if wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		busy = n.removeCgroups()
		return busy == nil, nil
	}) != nil {
		return fmt.Errorf("removing the node's cgroups: %w", busy)
	}
	return errors.Join(os.RemoveAll(n.Dir), os.RemoveAll(n.Kubeconfig))
}

// RestartAPIServer kills it, and returns once its successor is ready.
func (n Node) RestartAPIServer(ctx context.Context) error {
	if err := os.WriteFile(n.path(restartFile), nil, 0o644); err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 3*time.Minute, false,
		func(context.Context) (bool, error) {
			_, err := os.Stat(n.path(restartFile))
			return errors.Is(err, os.ErrNotExist), nil
		})
}

// Ctr runs containerd's client against the node.
func (n Node) Ctr(ctx context.Context, args ...string) error {
	pid, running := n.PID()
	if !running {
		return errors.New("the node is not running")
	}
	socket := fmt.Sprintf("/proc/%d/root%s", pid, containerdSocket)
	return tools.Run(exec.CommandContext(
		ctx,
		filepath.Join(n.Bin, "ctr"),
		append([]string{"--address", socket, "--namespace", "k8s.io"}, args...)...))
}
