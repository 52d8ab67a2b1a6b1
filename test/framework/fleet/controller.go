package fleet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// Alone are the flags of a controller that writes no leases, and starts without waiting for one.
var Alone = []string{"--leader-election=false", "--disable-controllers=heartbeat"}

// Controller is the shipped binary, as a process that can be killed and frozen.
type Controller struct {
	// Ended is closed once it has.
	Ended chan struct{}

	process *os.Process
	metrics string
	log     string
}

// Launch returns once the controller serves its metrics. Its log is added to .dev/fleet.log.
func (h *Host) Launch(ctx context.Context, api *rest.Config, flags ...string) (*Controller, error) {
	kubeconfig := filepath.Join(h.Node.Dir, fmt.Sprint("controller-", time.Now().UnixNano()))
	if err := localcluster.WriteKubeconfig(api, kubeconfig); err != nil {
		return nil, err
	}
	free, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(filepath.Join(h.Tools.Root, ".dev", "fleet.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err := errors.Join(err, free.Close()); err != nil {
		return nil, err
	}
	defer log.Close()
	c := &Controller{Ended: make(chan struct{}), metrics: "http://" + free.Addr().String() + "/metrics", log: log.Name()}
	cmd := exec.CommandContext(
		ctx,
		h.Program,
		slices.Concat(h.flags, flags,
			[]string{"--kubeconfig", kubeconfig, "--metrics-bind-address", free.Addr().String(), "--health-bind-address=0"})...)
	cmd.Env, cmd.Stderr = []string{"LEADER_ELECTION_NAMESPACE=" + localcluster.Namespace}, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c.process = cmd.Process
	go func() {
		defer close(c.Ended)
		_ = cmd.Wait() // being killed is its part
	}()
	return c, wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		select {
		case <-c.Ended:
			return false, errors.New("the controller has ended; see .dev/fleet.log")
		default:
			_, err := c.Metric(ctx, "go_goroutines")
			return err == nil, nil
		}
	})
}

// Signal does nothing to a controller that has ended.
func (c *Controller) Signal(signal syscall.Signal) { _ = c.process.Signal(signal) }

// Kill gives it no chance to tidy up.
func (c *Controller) Kill() {
	c.Signal(syscall.SIGKILL)
	<-c.Ended
}

// Quit ends it, and gives the stacks of its goroutines.
func (c *Controller) Quit() ([]string, error) {
	c.Signal(syscall.SIGQUIT)
	<-c.Ended
	log, err := os.ReadFile(c.log)
	dumps := strings.Split(string(log), "SIGQUIT: quit")
	return strings.Split(dumps[len(dumps)-1], "\n\ngoroutine ")[1:], err
}

// Metric sums the samples of a metric that have all of the labels, each written as name="value".
func (c *Controller) Metric(ctx context.Context, name string, labels ...string) (sum float64, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.metrics, nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	samples, err := io.ReadAll(response.Body)
	for line := range strings.Lines(string(samples)) {
		lacks := func(label string) bool { return !strings.Contains(line, label) }
		if (strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{")) && !slices.ContainsFunc(labels, lacks) {
			value, parseErr := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64)
			sum, err = sum+value, errors.Join(err, parseErr)
		}
	}
	return sum, err
}

// PeakMemory is the most bytes that have ever been resident.
func (c *Controller) PeakMemory() (int, error) { return PeakMemoryOf(c.process) }

// PeakMemoryOf is PeakMemory for any process that is running.
func PeakMemoryOf(process *os.Process) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	if err != nil {
		return 0, err
	}
	var kibibytes int
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(peak, &kibibytes)
	return kibibytes << 10, err
}
