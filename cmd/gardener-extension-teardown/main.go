// Command gardener-extension-teardown holds the deletion of clusters until their cleanup is proven.
package main

import (
	"os"

	_ "golang.org/x/crypto/x509roots/fallback" // the image has no certificates of its own, and http steps need some
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/extension"
)

func main() {
	if os.Getenv("GOGC") == "" {
		limitHeapGrowth()
	}
	if extension.NewCommand().ExecuteContext(signals.SetupSignalHandler()) != nil {
		os.Exit(1)
	}
}
