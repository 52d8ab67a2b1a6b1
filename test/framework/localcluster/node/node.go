// Package node runs a real one-node Kubernetes cluster without Docker: etcd, the control plane, the
// kubelet and containerd. All of it lives in fresh namespaces below one process, and its data on
// their private tmpfs, so ending that process removes everything but empty cgroups.
package node

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// SandboxImage has to be imported before any pod can run.
const SandboxImage = "localhost/busybox:dev"

// Node is a cluster, running or not, known by its state directory.
type Node struct {
	// Dir holds its keys, configuration and logs.
	Dir string
	// Bin holds its programs.
	Bin string
	// Kubeconfig is where Start writes an administrator's kubeconfig.
	Kubeconfig string
}

// ErrUnsupported says that this machine or user cannot run a node.
var ErrUnsupported = errors.New("the local node needs root on Linux, because it runs a real kubelet")

// Supported returns ErrUnsupported, with what to do instead, unless a node can run here.
func Supported() error {
	if runtime.GOOS == "linux" && os.Geteuid() == 0 {
		return nil
	}
	return fmt.Errorf(`%w.
On Linux, run the same command with sudo. Or use a kind cluster instead:

  kind create cluster --name teardown
  make image
  kind load image-archive --name teardown dist/image.tar
  helm install gardener-extension-teardown charts/gardener-extension-teardown --kube-context kind-teardown \
    --namespace teardown-system --create-namespace --values test/framework/localcluster/values.yaml

docs/contributing/development.md has the rest. "make test-unit" needs neither root nor Linux`, ErrUnsupported)
}

func (n Node) path(elements ...string) string {
	return filepath.Join(append([]string{n.Dir}, elements...)...)
}
