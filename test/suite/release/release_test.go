// Package release tests what others get: an upgrade, a release's files, a pushed chart, a clone and the Go package.
package release

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	containername "github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/gomega"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
)

const (
	version  = "0.9.1"
	project  = localcluster.Release
	platform = "PLATFORMS=linux/" + runtime.GOARCH
)

// user has a shell with the cluster's kubeconfig, and a directory for programs before PATH.
type user struct {
	*WithT
	ctx     context.Context
	cluster *localcluster.Cluster
	bin     string
}

func (u user) run(dir, script string) string {
	cmd := exec.CommandContext(u.ctx, "sh", "-euc", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "KUBECONFIG="+u.cluster.Node.Kubeconfig, "CHECKOUT="+u.cluster.Tools.Root,
		"CGO_ENABLED=0", "PATH="+strings.Join([]string{u.bin, u.cluster.Tools.Bin(), os.Getenv("PATH")}, ":"),
		"HELM_CACHE_HOME="+u.bin, "HELM_CONFIG_HOME="+u.bin, "DOCKER_CONFIG="+u.bin, "KUBECACHEDIR="+u.bin,
		"HELM_KUBEAPISERVER=", "HELM_KUBECONTEXT=", "GIT_CONFIG_GLOBAL=/dev/null")
	output, err := cmd.CombinedOutput()
	u.Expect(err).NotTo(HaveOccurred(), "%s\n%s", script, output)
	return string(output)
}

// documented gives the commands of the manual that have a text. The placeholders are pairs of old and new text.
func documented(t *testing.T, page, containing string, placeholders ...string) string {
	t.Helper()
	for _, block := range manual.Commands(t, page) {
		if strings.Contains(block.Content, containing) {
			return strings.NewReplacer(placeholders...).Replace(block.Content)
		}
	}
	t.Fatalf("%s has no commands with %q", page, containing)
	return ""
}

// saveValues saves the block of a page that begins with the file's name.
func (u user) saveValues(t *testing.T, page, file string) {
	u.Expect(os.WriteFile(file, []byte(manual.Containing(t, page, "# "+filepath.Base(file))), 0o600)).To(Succeed())
}

func (u user) runMainJob(t *testing.T, dir, chart string) {
	u.saveValues(t, "docs/install.md", filepath.Join(dir, "my-values.yaml"))
	install := documented(t, "docs/install.md", "helm install",
		"oci://registry.example/team/charts/"+project+" --version VERSION", chart)
	u.Expect(u.run(dir, install+`
		kubectl apply -f "$CHECKOUT/example/policy-dns.yaml" -f "$CHECKOUT/example/democluster.yaml"
		kubectl wait --timeout=3m --for=jsonpath='{.metadata.finalizers}' democluster playground
		kubectl delete --timeout=3m democluster playground
		kubectl teardown wait playground
		kubectl teardown logs playground
		`+documented(t, "docs/install.md", "helm uninstall"),
	)).To(And(ContainSubstring("Succeeded: 1 step succeeded"), ContainSubstring("deleting api.playground.example.org")))
}

func TestWhatOthersGet(t *testing.T) {
	g := NewWithT(t)
	logf.SetLogger(logr.Discard())
	root, err := localcluster.Root(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	cluster := localcluster.Customer(root, os.Stderr)
	t.Cleanup(func() { g.Expect(cluster.Down(context.Background())).To(Succeed()) })
	g.Expect(cluster.Start(t.Context())).To(Succeed())
	as := func(name string, test func(*testing.T, user)) {
		t.Run(name, func(t *testing.T) {
			test(t, user{WithT: NewWithT(t), ctx: t.Context(), cluster: cluster, bin: t.TempDir()})
		})
	}
	// The upgrade comes first, so that the release is installed into an empty cluster.
	as("an upgrade from the previous release", testUpgrade)

	// Go's build cache goes by the path, so it stays the same.
	work := filepath.Join(root, ".dev", "release", "current")
	g.Expect(errors.Join(os.RemoveAll(work), os.MkdirAll(work, 0o755))).To(Succeed())
	t.Cleanup(func() { g.Expect(os.RemoveAll(work)).To(Succeed()) })
	// The repository is made from the files as they are, so that uncommitted changes are tested too.
	clone := filepath.Join(work, "clone")
	user{WithT: g, ctx: t.Context(), cluster: cluster, bin: work}.run(work, `
		mkdir origin && tar -C "$CHECKOUT" --exclude=./.dev --exclude=./.git --exclude=./dist -c . | tar -x -C origin && cd origin
		git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm release && git tag v`+version+`
		git clone -q "file://$PWD" ../clone`)

	as("the files of make dist, away from any checkout", func(t *testing.T, u user) {
		downloads := t.TempDir()
		u.run(clone, "make dist REGISTRY=localhost/dist "+platform+" && mv dist/* "+downloads)
		u.Expect(u.run(downloads, "sha256sum -c checksums.txt | wc -l")).To(Equal("7\n"))
		u.run(
			downloads,
			"sha256sum -c checksums.txt && grep -q $(sha256sum kubectl-teardown_*.tar.gz | cut -c-64) teardown.yaml && tar -xzf kubectl-teardown_*.tar.gz -C "+u.bin+" kubectl-teardown LICENSE",
		)
		u.Expect(u.run(downloads, "kubectl teardown --version; ./"+project+"_*_linux_* --version")).
			To(Equal("kubectl teardown version v" + version + "\n" + project + " version v" + version + "\n"))
		u.Expect(u.run(downloads, "./teardown-cloud_*_linux_* --version")).
			To(Equal("teardown-cloud version v" + version + "\n"))
		for _, program := range []string{project, "teardown-cloud"} {
			u.Expect(cluster.Node.Ctr(u.ctx, "images", "import", filepath.Join(downloads, program+"_"+version+"_image.tar"))).
				To(Succeed())
		}

		u.runMainJob(t, downloads, project+"-"+version+".tgz")
	})

	as("a registry gets the images, and a chart that names them", func(t *testing.T, u user) {
		server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
		defer server.Close()
		host := server.Listener.Addr().String()

		u.run(clone, documented(t, "docs/install.md", "image-push", "registry.example/team", host+"/team "+platform))
		u.saveValues(t, "docs/gardener.md", filepath.Join(work, "observe.yaml"))
		u.run(clone, documented(t, "docs/gardener.md", "make registration", "registry.example", host))

		reference, cloudTool := host+"/team/"+project+":"+version, host+"/team/teardown-cloud:"+version
		u.Expect(u.run(t.TempDir(), "helm template --plain-http oci://"+host+"/team/charts/"+project+" --version "+version)).
			To(And(ContainSubstring(`image: "`+reference+`"`), ContainSubstring("--cloud-image="+cloudTool)))
		u.Expect(u.run(clone, "cat dist/extension.yaml")).
			To(And(ContainSubstring("ref: "+host+"/team/charts/"+project+":"+version), ContainSubstring(host+"/team/teardown-cloud")))
		for _, pushed := range []string{reference, cloudTool} {
			tag, err := containername.NewTag(pushed)
			u.Expect(err).NotTo(HaveOccurred())
			index, err := remote.Index(tag)
			u.Expect(err).NotTo(HaveOccurred())
			u.Expect(index.IndexManifest()).
				To(HaveField("Manifests", ConsistOf(HaveField("Platform.Architecture", runtime.GOARCH))))
		}
	})

	as("a clone", func(t *testing.T, u user) {
		u.run(
			clone,
			"make image IMAGE=localhost/clone:dev && GOBIN="+u.bin+" "+documented(t, "docs/install.md", "go install"),
		)
		u.Expect(u.run(u.bin, "teardown-cloud --version")).To(HavePrefix("teardown-cloud version "))
		u.Expect(cluster.Node.Ctr(u.ctx, "images", "import", filepath.Join(clone, "dist/image.tar"))).To(Succeed())

		u.runMainJob(t, clone, localcluster.Chart+" --set image.repository=localhost/clone")
	})

	as("another module runs a pod with podrunner", func(_ *testing.T, u user) {
		const module = "github.com/cluster-teardown/gardener-extension-teardown"
		u.Expect(u.run(work, `
			mkdir importer && cd importer
			cp "$CHECKOUT/test/suite/release/testdata/importer/main.go" "$CHECKOUT/go.sum" .
			go mod init example.com/importer
			go mod edit -require `+module+`@v`+version+` -replace `+module+`=`+clone+`
			go run -mod=mod .`,
		)).To(HaveSuffix("hello\nFailed, exit 3: the state is locked\nclean: true\n"))
	})
}
