// Package controlplane runs a real API server, etcd and controller manager as processes of any user.
// There is no node, so a pod is admitted and never runs.
package controlplane

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
)

// controllers are those of the controller manager that need no node.
var controllers = []string{
	"namespace", "garbagecollector", "serviceaccount", "clusterrole-aggregation", "job",
	"persistentvolume-binder", "pvc-protection", "pv-protection",
}

// ControlPlane listens on loopback only.
type ControlPlane struct {
	localcluster.Endpoint

	server  *envtest.Environment
	manager *exec.Cmd
}

// Start returns once the API server is ready. Call Stop even after an error.
func Start(ctx context.Context, box tools.Box) (c *ControlPlane, err error) {
	c = &ControlPlane{Endpoint: localcluster.Endpoint{Tools: box}, server: newServer(box)}
	if c.Home, err = os.MkdirTemp("", "teardown-control-plane-"); err != nil {
		return c, err
	}
	servers, err := chooseServers(ctx, box)
	if err != nil {
		return c, err
	}
	c.server.ControlPlane.GetAPIServer().Path = servers.Path("kube-apiserver")
	if _, err := c.server.Start(); err != nil {
		return c, err
	}
	c.Kubeconfig = filepath.Join(c.Home, "kubeconfig")
	admin, err := c.server.AddUser(envtest.User{Name: "admin", Groups: []string{"system:masters"}}, nil)
	if err != nil {
		return c, err
	}
	kubeconfig, err := admin.KubeConfig()
	if err := errors.Join(err, os.WriteFile(c.Kubeconfig, kubeconfig, 0o600)); err != nil {
		return c, err
	}
	c.manager = c.Command(ctx, "kube-controller-manager", "--kubeconfig="+c.Kubeconfig, "--leader-elect=false",
		"--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000", "--flex-volume-plugin-dir="+c.Home+"/plugins",
		"--controllers="+strings.Join(controllers, ","))
	c.manager.Path = servers.Path("kube-controller-manager")
	return c, c.manager.Start()
}

// chooseServers fetches the version that TEST_KUBERNETES names, apart from the one that the nodes use.
func chooseServers(ctx context.Context, box tools.Box) (tools.Box, error) {
	version := os.Getenv("TEST_KUBERNETES")
	if version == "" {
		return box, nil
	}
	box.Root = filepath.Join(box.Root, ".dev", "kubernetes-"+version)
	return box, box.Ensure(ctx, programs.ControlPlane(version))
}

// Programs are what Start and the tests on top of it need.
var Programs = []tools.Tool{programs.Kubernetes, programs.Etcd, programs.Kubectl, tools.Helm}

// newServer admits what the local node's API server does.
func newServer(box tools.Box) *envtest.Environment {
	server := &envtest.Environment{
		BinaryAssetsDirectory: box.Bin(), UseExistingCluster: new(false),
		ControlPlaneStartTimeout: 3 * time.Minute, ControlPlaneStopTimeout: time.Minute,
	}
	server.ControlPlane.GetAPIServer().Configure().
		Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").
		Set("allow-privileged", "false").Disable("disable-admission-plugins").
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("enable-priority-and-fairness", "false").Set("shutdown-watch-termination-grace-period", "1s")
	return server
}

// Stop ends the processes and removes their files.
func (c *ControlPlane) Stop() error {
	if c.manager != nil && c.manager.Process != nil {
		_ = c.manager.Process.Kill() // it has ended already if its context has
		_ = c.manager.Wait()
	}
	return errors.Join(c.server.Stop(), os.RemoveAll(c.Home))
}
