// The cloud demo shows teardown-cloud against a mock of AWS. It needs no root, no cluster and no account.
// Its argument is the program's full path.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/cluster-teardown/gardener-extension-teardown/test/cmd/clouddemo/story"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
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
	mock, err := awscloud.Start(ctx, os.Stderr)
	if err != nil {
		return err
	}
	defer mock.Stop()
	return story.Tell(ctx, mock, os.Stdout, os.Args[1])
}
