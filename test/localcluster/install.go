package localcluster

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster/image"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster/node"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster/tools"
)

const (
	// Release names the Helm release and the controller's Deployment.
	Release = "gardener-extension-teardown"
	// Namespace is the controller's.
	Namespace = "teardown-system"
	// Chart is the chart's path in the checkout.
	Chart = "charts/" + Release
	// Busybox is the test image.
	Busybox = node.SandboxImage
)

func (c *Cluster) loadBusybox(ctx context.Context) error {
	busybox, err := image.Busybox(ctx, c.Tools.Path("busybox"))
	if err == nil {
		_, err = c.Load(ctx, busybox, Busybox)
	}
	return err
}

func (c *Cluster) install(ctx context.Context, controller image.Image) error {
	if err := c.loadBusybox(ctx); err != nil {
		return err
	}
	digest, err := c.Load(ctx, controller, "localhost/"+Release+":dev")
	if err != nil {
		return err
	}
	if !c.bare {
		if err := c.installCRDs(ctx); err != nil {
			return err
		}
	}
	// The tag stays the same, so the annotation is what restarts the controller after a change.
	values := append([]string{"podAnnotations.image-digest=" + digest}, c.Values...)
	return tools.Run(c.Command(ctx, "helm", "upgrade", "--install", Release, Chart, "--namespace", Namespace, "--create-namespace",
		"--values", "test/localcluster/values.yaml", "--set", strings.Join(values, ","), "--wait", "--timeout", "3m"))
}

// Load makes an image available to pods, and returns its digest.
func (c *Cluster) Load(ctx context.Context, content image.Image, reference string) (string, error) {
	archive := filepath.Join(c.Node.Dir, filepath.Base(reference)+".tar")
	digest, err := content.Write(reference, archive)
	if err != nil {
		return "", err
	}
	return digest.String(), c.Node.Ctr(ctx, "images", "import", archive)
}

// installCRDs adds the DemoCluster kind, and Gardener's own CRDs from its Go module.
func (c *Cluster) installCRDs(ctx context.Context) error {
	gardener, err := tools.Go(ctx, c.Tools.Root, "list", "-m", "-f", "{{.Dir}}", "github.com/gardener/gardener").Output()
	if err != nil {
		return fmt.Errorf("finding Gardener's module: %w", err)
	}
	prefix := strings.TrimSpace(string(gardener)) + "/pkg/component/extensions/crds/assets/crd-extensions.gardener.cloud_"
	files := []string{"-f", "test/localcluster/democluster.yaml", "-f", prefix + "clusters.yaml", "-f", prefix + "extensions.yaml"}
	if err := tools.Run(c.Command(ctx, "kubectl", append([]string{"apply", "--server-side"}, files...)...)); err != nil {
		return err
	}
	return tools.Run(c.Command(ctx, "kubectl", append([]string{"wait", "--for=condition=Established"}, files...)...))
}
