// Command teardown-cloud finds and removes what a Kubernetes cluster has left in a cloud.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	_ "golang.org/x/crypto/x509roots/fallback" // the image has no certificates of its own

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(cloud.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
