// Command practice gives the reader of docs/tutorial.md a cloud and a Shoot, until it is interrupted.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/cluster-teardown/gardener-extension-teardown/test/cmd/practice/landscape"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root, err := localcluster.Root(ctx)
	if err != nil {
		return err
	}
	return landscape.Run(ctx, localcluster.Dev(root, os.Stdout), root, func() {
		fmt.Println("The practice cloud runs until you press Ctrl-C. In another terminal, run: . " + landscape.Variables)
	})
}
