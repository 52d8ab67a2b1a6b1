// Package localcluster is a real one-node cluster with the chart installed, shared by the demo and
// the tests. It reads and writes no kubeconfig but its own.
package localcluster

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster/node"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
)

// Cluster is a local cluster, running or not.
type Cluster struct {
	Endpoint

	Node node.Node
	// Values are chart values, as KEY=VALUE, on top of those in values.yaml.
	Values []string
	// Program is the controller's binary, once the cluster has been started.
	Program string
	// WithoutPlugin leaves BuildPlugin to the caller.
	WithoutPlugin bool
	// detached clusters outlive the process that starts them.
	detached bool
	// bare clusters have no CRDs but the chart's.
	bare bool
	// empty clusters have no controller.
	empty bool
	// digest is that of the controller's image.
	digest string
}

// Dev is the cluster of "make up".
func Dev(root string, progress io.Writer) *Cluster {
	cluster := in(root, "", progress)
	cluster.detached = true
	return cluster
}

// Test is the cluster of the tests. It is apart from Dev, and ends with the calling process.
func Test(root string, progress io.Writer) *Cluster { return in(root, "test-", progress) }

// Bare is the second cluster of the end-to-end tests, with neither Gardener's kinds nor DemoCluster.
func Bare(root string, progress io.Writer) *Cluster {
	cluster := in(root, "bare-", progress)
	cluster.bare = true
	return cluster
}

// Seed is the cluster in which the conformance tests have Gardener install the chart.
func Seed(root string, progress io.Writer) *Cluster { return in(root, "seed-", progress) }

// Management is the cluster in which the conformance tests run Cluster API.
func Management(root string, progress io.Writer) *Cluster {
	cluster := in(root, "management-", progress)
	cluster.bare = true
	return cluster
}

// Customer is the cluster in which the release tests install what others would.
func Customer(root string, progress io.Writer) *Cluster { return in(root, "customer-", progress) }

// Faulty is the cluster of the fault tests.
func Faulty(root string, progress io.Writer) *Cluster { return in(root, "faulty-", progress) }

// All gives every cluster that a checkout can have.
func All(root string) (all []*Cluster) {
	for _, named := range []func(string, io.Writer) *Cluster{Dev, Test, Bare, Seed, Management, Customer, Faulty, Bench} {
		cluster := named(root, io.Discard)
		all = append(all, cluster, cluster.Dying())
	}
	return all
}

// Bench is the cluster of the benchmarks.
func Bench(root string, progress io.Writer) *Cluster { return in(root, "bench-", progress) }

// Dying is a second cluster for this one's controller to tear down. It uses this one's programs, so it
// starts after it.
func (c *Cluster) Dying() *Cluster {
	cluster := in(c.Tools.Root, strings.TrimSuffix(filepath.Base(c.Node.Dir), "node")+"dying-", io.Discard)
	cluster.empty = true
	return cluster
}

func in(root, prefix string, progress io.Writer) *Cluster {
	box := tools.Box{Root: root, Progress: progress}
	dir, kubeconfig := filepath.Join(root, ".dev", prefix+"node"), filepath.Join(root, ".dev", prefix+"kubeconfig")
	return &Cluster{
		Endpoint: Endpoint{Tools: box, Kubeconfig: kubeconfig, Home: dir},
		Node:     node.Node{Dir: dir, Kubeconfig: kubeconfig, Bin: box.Bin()},
	}
}

// Root finds the checkout that the working directory is in.
func Root(ctx context.Context) (string, error) {
	dir, err := tools.ModuleDir(ctx, ".", "github.com/cluster-teardown/gardener-extension-teardown")
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// Up starts the node unless it is running, and installs or upgrades the chart from the source.
func (c *Cluster) Up(ctx context.Context) error {
	if err := c.Start(ctx); err != nil || c.empty {
		return err
	}
	return c.Install(ctx)
}

// Build fetches the node's programs and builds the checkout's. Clusters can start side by side only after that.
func (c *Cluster) Build(ctx context.Context) (controller image.Image, err error) {
	if err := node.Supported(); err != nil {
		return controller, err
	}
	err = c.Tools.Ensure(ctx,
		programs.Kubernetes, programs.Kubectl, tools.Helm, programs.Containerd, programs.CNI, programs.Busybox, programs.Etcd)
	if err != nil || c.empty {
		return controller, err
	}
	c.say("Building the controller, which takes minutes the first time")
	if controller, err = image.Of(ctx, c.Tools.Root, image.Controller, runtime.GOARCH); err != nil {
		return controller, err
	}
	c.Program = controller.Program()
	if err := c.build(ctx, "./test/cmd/dev"); err != nil || c.WithoutPlugin {
		return controller, err
	}
	return controller, c.BuildPlugin(ctx)
}

// Start starts the node unless it is running, and gives it its images and CRDs.
func (c *Cluster) Start(ctx context.Context) error {
	controller, err := c.Build(ctx)
	if err != nil {
		return err
	}
	if _, running := c.Node.PID(); !running {
		c.say("Starting the node")
		if err := c.Node.Start(ctx, c.Tools.Path("dev"), c.detached); err != nil {
			return err
		}
	}
	if _, err := c.LoadBusybox(ctx); err != nil || c.empty {
		return err
	}
	if c.digest, err = c.Load(ctx, controller, "localhost/"+Release+":dev"); err != nil || c.bare {
		return err
	}
	return c.InstallCRDs(ctx)
}

// BuildPlugin makes "kubectl teardown" work in the cluster's commands.
func (c *Cluster) BuildPlugin(ctx context.Context) error {
	return c.build(ctx, "./cmd/kubectl-teardown")
}

func (c *Cluster) build(ctx context.Context, command string) error {
	return tools.Run(tools.Go(ctx, c.Tools.Root, "build", "-o", c.Tools.Bin()+"/", command))
}

// Down removes the cluster and all that it made. Downloaded tools stay.
func (c *Cluster) Down(ctx context.Context) error { return c.Node.Stop(ctx) }

func (c *Cluster) say(message string) { fmt.Fprintln(c.Tools.Progress, message) }
