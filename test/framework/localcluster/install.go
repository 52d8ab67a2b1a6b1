package localcluster

import (
	"context"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster/node"
)

const (
	// Release names the Helm release and the controller's Deployment.
	Release = "gardener-extension-teardown"
	// Namespace is the controller's.
	Namespace = "teardown-system"
	// Chart is the chart's path in the checkout.
	Chart = "charts/" + Release
	// Values is the file with the chart's values in every local cluster.
	Values = "test/framework/localcluster/values.yaml"
	// Busybox is the test image.
	Busybox = node.SandboxImage
)

// Install installs or upgrades the chart, after Start.
func (c *Cluster) Install(ctx context.Context) error {
	c.say("Installing the chart")
	// The tag stays the same, so the annotation is what restarts the controller after a change.
	values := append([]string{"podAnnotations.image-digest=" + c.digest}, c.Values...)
	return tools.Run(
		c.Command(ctx, "helm", "upgrade", "--install", Release, Chart, "--namespace", Namespace, "--create-namespace",
			"--values", Values, "--set", strings.Join(values, ","), "--wait", "--timeout", "3m"))
}

// LoadBusybox loads the test image or, if a tool's program is named, one that has that too. It returns
// the image's name.
func (c *Cluster) LoadBusybox(ctx context.Context, programs ...string) (string, error) {
	reference := Busybox
	content, err := image.Busybox(ctx, c.Tools.Path("busybox"))
	for _, program := range programs {
		if reference = "localhost/" + program + ":dev"; err == nil {
			content, err = content.With(ctx, c.Tools.Path(program))
		}
	}
	if err == nil {
		_, err = c.Load(ctx, content, reference)
	}
	return reference, err
}

// LoadCloudTool builds and loads the image of cloud steps. Up leaves it out, because few tests need it.
func (c *Cluster) LoadCloudTool(ctx context.Context) error {
	c.say("Building " + image.CloudTool)
	content, err := image.Of(ctx, c.Tools.Root, image.CloudTool, runtime.GOARCH)
	if err == nil {
		_, err = c.Load(ctx, content, "localhost/"+image.CloudTool+":dev")
	}
	return err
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

// InstallCRDs adds the DemoCluster kind, and Gardener's own CRDs from its Go module.
func (e Endpoint) InstallCRDs(ctx context.Context) error {
	gardener, err := tools.ModuleDir(ctx, e.Tools.Root, "github.com/gardener/gardener")
	if err != nil {
		return err
	}
	prefix := gardener + "/pkg/component/extensions/crds/assets/crd-extensions.gardener.cloud_"
	files := []string{
		"-f",
		"test/framework/localcluster/democluster.yaml",
		"-f",
		prefix + "clusters.yaml",
		"-f",
		prefix + "extensions.yaml",
		"-f",
		prefix + "infrastructures.yaml",
	}
	if err := tools.Run(e.Command(ctx, "kubectl", append([]string{"apply", "--server-side"}, files...)...)); err != nil {
		return err
	}
	return tools.Run(e.Command(ctx, "kubectl", append([]string{"wait", "--for=condition=Established"}, files...)...))
}
