// Command demo shows three deletions on the cluster of "make up".
package main

import (
	"context"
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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	root, err := localcluster.Root(ctx)
	if err != nil {
		return err
	}
	return story.Tell(ctx, localcluster.Dev(root, os.Stdout), os.Stdout)
}
