package tools

import (
	"context"
	"debug/elf"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	kubernetesMinor   = "1.34"
	kubernetesVersion = kubernetesMinor + ".3"
	helmVersion       = "4.2.0"
	goMinor           = "go1.26"
	tofuVersion       = "1.11.5"
	linterVersion     = "2.12.2"
)

var (
	// Kubernetes is the control plane and the kubelet.
	Kubernetes = kubernetesTool("kubernetes-server", []string{"--version"},
		"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet")

	// Kubectl matches the version of Kubernetes.
	Kubectl = kubernetesTool("kubernetes-client", []string{"version", "--client"}, "kubectl")

	// Helm installs the chart.
	Helm = Tool{
		name:     "helm",
		programs: []string{"helm"},
		usable:   prints("v4.", "version", "--short"),
		fetch: condaOr("kubernetes-helm="+helmVersion, func(ctx context.Context, _ Box, dir string) ([]string, error) {
			platform := runtime.GOOS + "-" + runtime.GOARCH
			url := "https://get.helm.sh/helm-v" + helmVersion + "-" + platform + ".tar.gz"
			return []string{filepath.Join(dir, platform)}, downloadArchive(ctx, url, url+".sha256sum", dir)
		}),
	}

	// Etcd is built from source: with Debian's 3.4, watches end in "Too large resource version".
	Etcd = Tool{
		name:     "etcd",
		programs: []string{"etcd"},
		usable:   prints("Version: 3.6", "--version"),
		fetch:    goTool("etcd"),
	}

	// Containerd runs the containers.
	Containerd = Tool{
		name:     "containerd",
		programs: []string{"containerd", "containerd-shim-runc-v2", "ctr", "runc"},
		fetch:    debian("containerd", "runc"),
	}

	// CNI connects the pods.
	CNI = Tool{
		name:     "cni",
		programs: []string{"bridge", "host-local", "loopback"},
		usable:   prints("CNI", "--version"), // iproute2 has a "bridge" too
		alsoIn:   []string{"/opt/cni/bin", "/usr/lib/cni", "/usr/libexec/cni"},
		fetch:    debian("containernetworking-plugins"),
	}

	// Busybox is all there is in the test image, so it has to be static.
	Busybox = Tool{name: "busybox", programs: []string{"busybox"}, usable: isStatic, fetch: debian("busybox-static")}

	// OpenTofu is for the test of the example that uses it.
	OpenTofu = Tool{
		name:     "opentofu",
		programs: []string{"tofu"},
		usable:   prints("OpenTofu v1.", "version"),
		fetch: condaOr("opentofu="+tofuVersion, func(ctx context.Context, _ Box, dir string) ([]string, error) {
			release := "https://github.com/opentofu/opentofu/releases/download/v" + tofuVersion + "/tofu_" + tofuVersion
			return []string{
					dir,
				}, downloadArchive(
					ctx,
					release+"_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz",
					release+"_SHA256SUMS",
					dir,
				)
		}),
	}

	// ClusterAPI is its core controller, for the conformance tests.
	ClusterAPI = Tool{
		name:     "cluster-api",
		programs: []string{"cluster-api"},
		usable:   isStatic,
		fetch:    goTool("cluster-api"),
	}

	// Kwok simulates a node, for the benchmarks.
	Kwok = Tool{name: "kwok", programs: []string{"kwok"}, usable: isStatic, fetch: goTool("kwok")}

	// Prometheus runs the tests of the alerts and the dashboard.
	Prometheus = Tool{name: "prometheus", programs: []string{"prometheus", "promtool"}, fetch: debian("prometheus")}

	// Chromium shows the report.
	Chromium = Tool{
		name:     "chromium",
		programs: []string{"chromium"},
		usable:   prints("Chromium", "--version"),
		fetch:    debianChromium,
	}

	// Linter is golangci-lint.
	Linter = Tool{
		name:     "golangci-lint",
		programs: []string{"golangci-lint"},
		usable:   prints("built with "+goMinor, "version"), // an older build cannot read the code
		fetch: condaOr("golangci-lint="+linterVersion,
			goInstall("github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v"+linterVersion)),
	}
)

func kubernetesTool(condaPackage string, versionArgs []string, programs ...string) Tool {
	release := "https://dl.k8s.io/release/v" + kubernetesVersion + "/bin/" + runtime.GOOS + "/" + runtime.GOARCH
	return Tool{
		name:     condaPackage,
		programs: programs,
		usable:   prints("v"+kubernetesMinor+".", versionArgs...),
		fetch: condaOr(condaPackage+"="+kubernetesVersion, func(ctx context.Context, _ Box, dir string) ([]string, error) {
			return downloadPrograms(ctx, release, dir, programs)
		}),
	}
}

func prints(text string, args ...string) func(context.Context, string) bool {
	return func(ctx context.Context, path string) bool {
		cmd := exec.CommandContext(ctx, path, args...)
		// Some kubectl wrappers ask the current context's server for its version.
		cmd.Env = append(cmd.Environ(), "KUBECONFIG=/dev/null")
		output, err := cmd.CombinedOutput()
		return err == nil && strings.Contains(string(output), text)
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
