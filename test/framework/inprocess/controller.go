// Package inprocess runs the controller and the plugin inside a test's process, where the race detector and
// the coverage counters see them. The chart is installed without its pod, and gives the flags and the rights.
package inprocess

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/utils/imagevector"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/extension"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// Host is a control plane with the chart installed. A process can run the controller of one Host at a time.
type Host struct {
	*scenario.Environment

	// Flags are added to those that the chart gives.
	Flags []string

	bridge *localcluster.Bridge
	cancel context.CancelFunc
	ended  chan error
	synced chan struct{}
	// turn is the test that has the controller to itself.
	turn *testing.T
}

// Install installs or upgrades the chart. It starts nothing.
func (h *Host) Install(ctx context.Context, chart string, helmFlags ...string) error {
	return tools.Run(h.Command(ctx, "helm", append([]string{
		"upgrade", "--install", localcluster.Release, chart, "--namespace", localcluster.Namespace, "--create-namespace",
		"--values", localcluster.Values, "--set", "replicaCount=0",
	}, helmFlags...)...))
}

// Start runs the controller until Crash is called. It does not wait for the controller to be ready.
func (h *Host) Start(ctx context.Context) error {
	args, err := h.arguments(ctx)
	if err != nil {
		return err
	}
	free, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	health := free.Addr().String()
	if err := free.Close(); err != nil {
		return err
	}
	ctx, h.cancel = context.WithCancel(context.WithoutCancel(ctx))
	ended, synced := make(chan error, 1), make(chan struct{})
	h.ended, h.synced = ended, synced
	go func() { ended <- run(ctx, append(args, "--health-bind-address="+health)) }()
	go func() {
		defer close(synced)
		awaitReady(ctx, "http://"+health+"/readyz")
	}()
	return nil
}

// awaitReady gives up in the end: some tests keep an informer from syncing.
func awaitReady(ctx context.Context, url string) {
	_ = wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, 20*time.Second, true,
		func(ctx context.Context) (bool, error) {
			request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
			if err != nil {
				return false, err
			}
			response, err := http.DefaultClient.Do(request)
			return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK, nil
		})
}

// Run runs a subcommand of the controller to its end, with the chart's flags and rights.
func (h *Host) Run(ctx context.Context, subcommand string) error {
	args, err := h.arguments(ctx)
	if err != nil {
		return err
	}
	defer h.bridge.Close()
	return run(ctx, append([]string{subcommand}, args...))
}

func run(ctx context.Context, args []string) error {
	command := extension.NewCommand()
	command.SetArgs(args)
	return command.ExecuteContext(ctx)
}

// Crash cuts the controller off from the API server before it stops it, so that it cannot tidy up. The error
// is that of a controller which had ended by itself.
func (h *Host) Crash() error {
	if h.cancel == nil {
		return nil
	}
	defer func() { h.cancel = nil }()
	// A manager that is stopped before its caches have synced waits for them for ever.
	<-h.synced
	select {
	case err := <-h.ended:
		return fmt.Errorf("the controller has ended by itself: %w", err)
	default:
	}
	err := h.bridge.Close()
	h.cancel()
	<-h.ended
	return err
}

// arguments stands in for the kubelet: it writes the files that the pod would mount, and sets its environment.
func (h *Host) arguments(ctx context.Context) ([]string, error) {
	const mountPath = "/etc/teardown/config"
	key := client.ObjectKey{Namespace: localcluster.Namespace, Name: localcluster.Release}
	deployment, files := &appsv1.Deployment{}, &corev1.ConfigMap{}
	if err := errors.Join(h.Client.Get(ctx, key, deployment), h.Client.Get(ctx, key, files)); err != nil {
		return nil, err
	}
	var errs []error
	for name, content := range files.Data {
		errs = append(errs, os.WriteFile(filepath.Join(h.Home, name), []byte(content), 0o600))
	}
	container := deployment.Spec.Template.Spec.Containers[0]
	errs = append(errs, os.Unsetenv(imagevector.OverrideEnv))
	for _, variable := range container.Env {
		value := strings.Replace(variable.Value, mountPath, h.Home, 1)
		errs = append(errs, os.Setenv(variable.Name, cmp.Or(value, localcluster.Namespace)))
	}
	kubeconfig := filepath.Join(h.Home, "controller.kubeconfig")
	args := []string{"--kubeconfig=" + kubeconfig, "--metrics-bind-address=0", "--health-bind-address=0"}
	for _, arg := range slices.Concat(container.Args, h.Flags) {
		args = append(args, strings.Replace(arg, mountPath, h.Home, 1))
	}
	return args, errors.Join(append(errs, h.connect(ctx, kubeconfig))...)
}

func (h *Host) connect(ctx context.Context, kubeconfig string) error {
	config, err := h.ControllerConfig(ctx)
	if err != nil {
		return err
	}
	listener, err := h.Listen()
	if err != nil {
		return err
	}
	h.bridge = localcluster.NewBridge(listener, config.Host)
	config.Host = h.bridge.URL()
	return localcluster.WriteKubeconfig(config, kubeconfig)
}

// Metrics gives the controller's own metrics as a scrape would.
func Metrics() string {
	scrape := httptest.NewRecorder()
	request := httptest.NewRequestWithContext(context.Background(), http.MethodGet, "/metrics", nil)
	promhttp.HandlerFor(ctrlmetrics.Registry, promhttp.HandlerOpts{}).ServeHTTP(scrape, request)
	return scrape.Body.String()
}
