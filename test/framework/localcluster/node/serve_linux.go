package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// serve runs the node's programs until one of them ends. When it returns, the kernel ends the rest.
func serve(detached bool) error {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	unix.CloseOnExec(listenerFD)
	unix.CloseOnExec(lifelineFD)
	lock, err := os.Create(lockFile)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.FcntlFlock(lock.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}); err != nil {
		return err
	}
	if !detached {
		go func() {
			_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline"))
			stop(errors.New("the process that started the node has ended"))
		}()
	}
	if err := createNetwork(ctx); err != nil {
		return err
	}
	go func() { stop(forward(ctx)) }()

	programs := map[int]string{}
	if err := launch(ctx, programs, etcd, containerd, apiServer); err != nil {
		return err
	}
	if err := awaitAPI(ctx, programs); err != nil {
		return err
	}
	if err := launch(ctx, programs, controllerManager, scheduler, kubelet); err != nil {
		return err
	}
	if err := os.WriteFile(readyFile, nil, 0o644); err != nil {
		return err
	}
	err = wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		return false, errors.Join(restartAPIIfAsked(ctx, programs), reap(programs))
	})
	return cmp.Or(context.Cause(ctx), err)
}

func restartAPIIfAsked(ctx context.Context, programs map[int]string) error {
	if _, err := os.Stat(restartFile); err != nil {
		return nil //nolint:nilerr // Nobody has asked.
	}
	for pid, name := range programs {
		if name == strings.Fields(apiServer)[0] {
			delete(programs, pid)
			err := unix.Kill(pid, unix.SIGKILL)
			if _, waitErr := unix.Wait4(pid, nil, 0, nil); err != nil || waitErr != nil {
				return errors.Join(err, waitErr)
			}
		}
	}
	if err := launch(ctx, programs, apiServer); err != nil {
		return err
	}
	return errors.Join(awaitAPI(ctx, programs), os.Remove(restartFile))
}

func launch(ctx context.Context, programs map[int]string, commands ...string) error {
	for _, command := range commands {
		args := strings.Fields(command)
		log, err := os.Create("log/" + args[0])
		if err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Stdout, cmd.Stderr = log, log
		if err := errors.Join(cmd.Start(), log.Close()); err != nil {
			return err
		}
		programs[cmd.Process.Pid] = args[0]
	}
	return nil
}

// reap collects ended processes, which include containerd's orphaned shims.
func reap(programs map[int]string) error {
	for {
		var status unix.WaitStatus
		pid, _ := unix.Wait4(-1, &status, unix.WNOHANG, nil)
		if pid <= 0 {
			return nil
		}
		if name, ours := programs[pid]; ours {
			return fmt.Errorf("%s ended with status %d; see log/%[1]s", name, status.ExitStatus())
		}
	}
}

func awaitAPI(ctx context.Context, programs map[int]string) error {
	config, err := clientcmd.BuildConfigFromFlags("", "admin.kubeconfig")
	if err != nil {
		return err
	}
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, config.Host+"/readyz", nil)
	if err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(context.Context) (bool, error) {
		response, err := client.Do(request)
		if err != nil {
			return false, reap(programs)
		}
		return response.StatusCode == http.StatusOK, response.Body.Close()
	})
}

// forward joins connections to the host's loopback port with the API server.
func forward(ctx context.Context) error {
	listener, err := net.FileListener(os.NewFile(listenerFD, "listener"))
	if err != nil {
		return err
	}
	for {
		outside, err := listener.Accept()
		if err != nil {
			return err
		}
		go func() {
			defer outside.Close()
			inside, err := new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:443")
			if err != nil {
				return
			}
			go func() {
				defer inside.Close()
				_, _ = io.Copy(inside, outside)
			}()
			_, _ = io.Copy(outside, inside)
		}()
	}
}
