// Command demo starts the cluster of "make up" unless it is running, and shows three deletions on it.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/test/cmd/demo/story"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run() error {
	readme := flag.Bool("readme", false, "Write the README's picture instead")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	root, err := localcluster.Root(ctx)
	if err != nil {
		return err
	}
	// The first deletion does not need the plugin, and so does not wait for it to compile.
	cluster := localcluster.Dev(root, os.Stdout)
	cluster.WithoutPlugin = !*readme
	if err := cluster.Up(ctx); err != nil {
		return fmt.Errorf("%w\n\"make down\" lets you start afresh", err)
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	if *readme {
		return story.Illustrate(ctx, cluster, os.Stdout)
	}
	return story.Tell(ctx, cluster, os.Stdout)
}
