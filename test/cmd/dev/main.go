// Command dev does the work of the Makefile's targets.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster/node"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
)

var errUsage = errors.New("usage: dev up | down | build | linter | image PROGRAM NAME ARCHIVE")

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	if args[0] == "node" {
		return node.Main(args[1:])
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	root, err := localcluster.Root(ctx)
	if err != nil {
		return err
	}
	cluster := localcluster.Dev(root, os.Stdout)
	switch {
	case args[0] == "up":
		return up(ctx, cluster)
	case args[0] == "down":
		return down(ctx, root)
	case args[0] == "build":
		if _, err := cluster.Build(ctx); err != nil {
			return err
		}
		_, err := image.Of(ctx, root, image.CloudTool, runtime.GOARCH)
		return err
	case args[0] == "linter":
		return cluster.Tools.Ensure(ctx, programs.Linter, programs.Actionlint)
	case args[0] == "image" && len(args) == 4:
		return buildImage(ctx, root, args[1], args[2], args[3])
	}
	return errUsage
}

func up(ctx context.Context, cluster *localcluster.Cluster) error {
	err := cluster.Up(ctx)
	if err == nil {
		err = cluster.LoadCloudTool(ctx)
	}
	if err != nil {
		if _, running := cluster.Node.PID(); running {
			return fmt.Errorf("%w\nThe node is still running; \"make down\" lets you start afresh", err)
		}
		return err
	}
	fmt.Println(`The cluster is up. To use it: export KUBECONFIG="$PWD/.dev/kubeconfig" PATH="$PWD/.dev/bin:$PATH"`)
	return nil
}

func down(ctx context.Context, root string) (err error) {
	for _, cluster := range localcluster.All(root) {
		err = errors.Join(err, cluster.Down(ctx))
	}
	return err
}

func buildImage(ctx context.Context, root, program, name, archive string) error {
	built, err := image.Of(ctx, root, program, runtime.GOARCH)
	if err != nil {
		return err
	}
	digest, err := built.Write(name, archive)
	if err == nil {
		fmt.Printf("Wrote %s to %s (%s)\n", name, archive, digest)
	}
	return err
}
