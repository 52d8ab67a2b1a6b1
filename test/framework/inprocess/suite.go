package inprocess

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/onsi/gomega/gbytes"
	"golang.org/x/sync/errgroup"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/extension"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/plugin"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/controlplane"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// Suite is the control planes of one test package.
type Suite struct {
	Host *Host
	// Dying are clusters for the controller to tear down. Each has a cloud.
	Dying []*scenario.Environment
}

// Main is a package's TestMain. It starts the control planes, and calls prepare before the tests. The
// controller's log goes to .dev/NAME.log.
func Main(m *testing.M, name string, dying int, prepare func(context.Context, Suite) error) {
	code, err := runSuite(m, name, dying, prepare)
	if err != nil {
		fmt.Println("FAIL:", err)
		code = 1
	}
	if code != 0 {
		fmt.Printf("The controller's log is in .dev/%s.log\n", name)
	}
	os.Exit(code)
}

func runSuite(m *testing.M, name string, dying int, prepare func(context.Context, Suite) error) (code int, err error) {
	logf.SetLogger(logr.Discard())
	extension.NewCommand() // the first call sets klog's logger, so it comes before any client
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	defer cancel()
	root, err := localcluster.Root(ctx)
	if err != nil {
		return 0, err
	}
	box := tools.Box{Root: root, Progress: os.Stdout}
	if err := box.Ensure(ctx, controlplane.Programs...); err != nil {
		return 0, err
	}
	// The controller logs to standard error. Panics and the race detector do not go through this variable.
	if os.Stderr, err = os.Create(filepath.Join(root, ".dev", name+".log")); err != nil {
		return 0, err
	}
	planes := make([]*controlplane.ControlPlane, 1+dying)
	suite := Suite{Host: &Host{}, Dying: make([]*scenario.Environment, dying)}
	defer func() {
		err = errors.Join(err, suite.Host.Crash())
		cancel()
		err = errors.Join(err, inParallel(len(planes), func(i int) error { return planes[i].Stop() }))
	}()
	if err := inParallel(len(planes), func(i int) (err error) {
		if planes[i], err = controlplane.Start(ctx, box); err != nil {
			return err
		}
		env, err := scenario.Connect(ctx, planes[i].Endpoint)
		if err != nil {
			return err
		}
		if env.Plugin = pluginOf(env); i == dying {
			suite.Host.Environment = env
		} else {
			suite.Dying[i] = env
		}
		return nil
	}); err != nil {
		return 0, err
	}
	if err := prepare(ctx, suite); err != nil {
		return 0, err
	}
	for _, env := range suite.Dying {
		if err := env.StartCloud(ctx); err != nil {
			return 0, err
		}
	}
	codes := make(chan int, 1)
	go func() { codes <- m.Run() }()
	select {
	case code = <-codes:
		return code, suite.Host.CheckAllEnded(ctx)
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func inParallel(count int, do func(i int) error) error {
	var group errgroup.Group
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

func pluginOf(env *scenario.Environment) func(context.Context, string, []string) (string, error) {
	return func(ctx context.Context, stdin string, args []string) (string, error) {
		output := gbytes.NewBuffer()
		command := plugin.NewCommand(genericiooptions.IOStreams{In: strings.NewReader(stdin), Out: output, ErrOut: output})
		command.SetArgs(append([]string{"--kubeconfig", env.Kubeconfig, "--cache-dir", env.Home}, args...))
		err := command.ExecuteContext(ctx)
		return string(output.Contents()), err
	}
}
