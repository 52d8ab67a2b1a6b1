// Command demo shows three deletions on the cluster of "make up".
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/test/demo/story"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run() error {
	readme := flag.Bool("readme", false, "Write the README's status output and picture instead")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	root, err := localcluster.Root(ctx)
	if err != nil {
		return err
	}
	if *readme {
		return story.Illustrate(ctx, localcluster.Dev(root, os.Stdout), os.Stdout)
	}
	return story.Tell(ctx, localcluster.Dev(root, os.Stdout), os.Stdout)
}
