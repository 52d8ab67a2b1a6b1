// Command kubectl-teardown is the kubectl plugin that explains teardowns.
package main

import (
	"os"

	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // the same ways to log in as kubectl

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/plugin"
)

func main() {
	os.Exit(plugin.ExitCode(plugin.NewCommand(genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}).Execute()))
}
