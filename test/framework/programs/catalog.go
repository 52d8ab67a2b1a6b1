// Package programs says where the programs that the tests need come from.
package programs

import (
	"context"
	"debug/elf"
	"errors"
	"runtime"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

const (
	kubernetesVersion  = "1.34.3"
	goMinor            = "go1.26"
	tofuVersion        = "1.11.5"
	actionlintVersion  = "1.7.12"
	awsProviderVersion = "6.46.0"
	vaultVersion       = "1.21.4"
	linterVersion      = "2.12.2"
)

var (
	// Kubernetes is the control plane and the kubelet.
	Kubernetes = kubernetesTool("kubernetes-server", kubernetesVersion, []string{"--version"},
		"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet")

	// Kubectl matches the version of Kubernetes.
	Kubectl = kubernetesTool("kubernetes-client", kubernetesVersion, []string{"version", "--client"}, "kubectl")

	// Etcd is built from source: with Debian's 3.4, watches end in "Too large resource version".
	Etcd = tools.Tool{
		Name:     "etcd",
		Programs: []string{"etcd"},
		Usable:   tools.Prints("Version: 3.6", "--version"),
		Fetch:    goTool("etcd"),
	}

	// Containerd runs the containers.
	Containerd = tools.Tool{
		Name:     "containerd",
		Programs: []string{"containerd", "containerd-shim-runc-v2", "ctr", "runc"},
		Fetch:    Debian("containerd", "runc"),
	}

	// CNI connects the pods.
	CNI = tools.Tool{
		Name:     "cni",
		Programs: []string{"bridge", "host-local", "loopback"},
		Usable:   tools.Prints("CNI", "--version"), // iproute2 has a "bridge" too
		AlsoIn:   []string{"/opt/cni/bin", "/usr/lib/cni", "/usr/libexec/cni"},
		Fetch:    Debian("containernetworking-plugins"),
	}

	// Busybox is all there is in the test image, so it has to be static.
	Busybox = tools.Tool{Name: "busybox", Programs: []string{"busybox"}, Usable: isStatic, Fetch: Debian("busybox-static")}

	// OpenTofu is for the test of the example that uses it.
	OpenTofu = tools.Tool{
		Name:     "opentofu",
		Programs: []string{"tofu"},
		Usable:   tools.Prints("OpenTofu v1.", "version"),
		Fetch: tools.CondaOr("opentofu="+tofuVersion, func(ctx context.Context, _ tools.Box, dir string) ([]string, error) {
			release := "https://github.com/opentofu/opentofu/releases/download/v" + tofuVersion + "/tofu_" + tofuVersion
			return []string{
				dir,
			}, tools.DownloadArchive(ctx, release+"_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz", release+"_SHA256SUMS", dir)
		}),
	}

	// AWSProvider is Terraform's, for the test of the module. It lies in a directory that can serve as a mirror.
	AWSProvider = tools.Tool{
		Name:     "terraform-provider-aws",
		Programs: []string{"terraform-provider-aws_v" + awsProviderVersion},
		Fetch: func(ctx context.Context, box tools.Box, dir string) ([]string, error) {
			path := "/plugins/registry.terraform.io/hashicorp/aws/" + awsProviderVersion + "/" + runtime.GOOS + "_" + runtime.GOARCH
			_, err := tools.CondaOr("terraform-provider-aws="+awsProviderVersion,
				func(context.Context, tools.Box, string) ([]string, error) {
					return nil, errors.New("it needs micromamba, mamba or conda")
				})(ctx, box, dir)
			return []string{dir + path}, err
		},
	}

	// AWSNuke is the peer of teardown-cloud in the benchmarks.
	AWSNuke = tools.Tool{Name: "aws-nuke", Programs: []string{"aws-nuke"}, Fetch: Debian("aws-nuke")}

	// Actionlint checks the workflows for GitHub Actions.
	Actionlint = tools.Tool{
		Name:     "actionlint",
		Programs: []string{"actionlint"},
		Fetch: tools.CondaOr("actionlint="+actionlintVersion,
			goInstall("github.com/rhysd/actionlint/cmd/actionlint@v"+actionlintVersion)),
	}

	// Vault is for the test of the guide that uses it.
	Vault = tools.Tool{
		Name:     "vault",
		Programs: []string{"vault"},
		Usable:   tools.Prints("Vault v", "version"),
		Fetch: tools.CondaOr("vault="+vaultVersion, func(context.Context, tools.Box, string) ([]string, error) {
			return nil, errors.New("it is not on PATH: install Vault, or micromamba")
		}),
	}
	// ClusterAPI is its core controller, for the conformance tests.
	ClusterAPI = tools.Tool{
		Name:     "cluster-api",
		Programs: []string{"cluster-api"},
		Usable:   isStatic,
		Fetch:    goTool("cluster-api"),
	}

	// Kwok simulates a node, for the benchmarks.
	Kwok = tools.Tool{Name: "kwok", Programs: []string{"kwok"}, Usable: isStatic, Fetch: goTool("kwok")}

	// Prometheus runs the tests of the alerts and the dashboard.
	Prometheus = tools.Tool{Name: "prometheus", Programs: []string{"prometheus", "promtool"}, Fetch: Debian("prometheus")}

	// Chromium shows the report.
	Chromium = tools.Tool{
		Name:     "chromium",
		Programs: []string{"chromium"},
		Usable:   tools.Prints("Chromium", "--version"),
		Fetch:    debianChromium,
	}

	// Linter is golangci-lint.
	Linter = tools.Tool{
		Name:     "golangci-lint",
		Programs: []string{"golangci-lint"},
		Usable:   tools.Prints("built with "+goMinor, "version"), // an older build cannot read the code
		Fetch: tools.CondaOr("golangci-lint="+linterVersion,
			goInstall("github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v"+linterVersion)),
	}
)

// ControlPlane is the API server and the controller manager of another version.
func ControlPlane(version string) tools.Tool {
	return kubernetesTool("kubernetes-server", version, []string{"--version"}, "kube-apiserver", "kube-controller-manager")
}

func kubernetesTool(condaPackage, version string, versionArgs []string, names ...string) tools.Tool {
	release := "https://dl.k8s.io/release/v" + version + "/bin/" + runtime.GOOS + "/" + runtime.GOARCH
	return tools.Tool{
		Name:     condaPackage,
		Programs: names,
		Usable:   tools.Prints("v"+version[:strings.LastIndex(version, ".")+1], versionArgs...),
		Fetch: tools.CondaOr(
			condaPackage+"="+version,
			func(ctx context.Context, _ tools.Box, dir string) ([]string, error) {
				return tools.DownloadPrograms(ctx, release, dir, names)
			},
		),
	}
}

func isStatic(_ context.Context, path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return file.Section(".interp") == nil
}
