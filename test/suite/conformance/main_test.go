// Package conformance proves the extension against Gardener's and Cluster API's own code. It is a
// module of its own, so that their servers stay out of the product's dependencies.
package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	gardenerclient "github.com/gardener/gardener/pkg/client/kubernetes"
	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// patience is generous, because it is used up only by a test that fails.
const patience = 3 * time.Minute

// untilSignalled is a script that waits for site.signal.
const untilSignalled = "trap 'exit 143' TERM; until [ -e /tmp/go ]; do sleep 0.3; done"

var (
	root   string
	scheme = runtime.NewScheme()
)

func TestMain(m *testing.M) {
	logf.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	var err error
	root, err = localcluster.Root(context.Background())
	if err := errors.Join(err, gardenerclient.AddGardenSchemeToScheme(scheme),
		gardenerclient.AddSeedSchemeToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// site is a running cluster, as one test sees it.
type site struct {
	*WithT
	*localcluster.Cluster
	t      *testing.T
	ctx    context.Context
	config *rest.Config
	client client.Client
}

func start(t *testing.T, cluster *localcluster.Cluster) *site {
	s := (&site{Cluster: cluster}).in(t)
	t.Cleanup(func() { s.Expect(cluster.Down(context.Background())).To(Succeed()) })
	s.Expect(cluster.Start(s.ctx)).To(Succeed())
	var err error
	s.config, err = cluster.Config()
	s.Expect(err).NotTo(HaveOccurred())
	s.client, err = client.New(s.config, client.Options{Scheme: scheme})
	s.Expect(err).NotTo(HaveOccurred())
	return s
}

func (s site) in(t *testing.T) *site {
	s.WithT, s.t, s.ctx = NewWithT(t), t, t.Context()
	s.SetDefaultEventuallyTimeout(patience)
	s.SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	s.SetDefaultConsistentlyDuration(3 * time.Second)
	s.SetDefaultConsistentlyPollingInterval(500 * time.Millisecond)
	return &s
}

// keepLogs writes the logs of a namespace's pods to .dev if the test fails.
func (s *site) keepLogs(namespace string) {
	s.t.Cleanup(func() {
		if s.t.Failed() {
			logs, _ := s.try("", "logs -n "+namespace+" --tail=-1 -l !none")
			s.t.Logf("The logs of namespace %s are in .dev/%[1]s.log", namespace)
			s.Expect(os.WriteFile(filepath.Join(root, ".dev", namespace+".log"), []byte(logs), 0o600)).To(Succeed())
		}
	})
}

// try takes kubectl's arguments in one line, and then those that have spaces in them.
func (s *site) try(stdin, line string, more ...string) (string, error) {
	cmd := s.Command(context.WithoutCancel(s.ctx), "kubectl", append(strings.Fields(line), more...)...)
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w: %s", line, err, output)
	}
	return string(output), err
}

func (s *site) kubectl(line string, more ...string) string {
	s.t.Helper()
	output, err := s.try("", line, more...)
	s.Expect(err).NotTo(HaveOccurred())
	return output
}

func (s *site) apply(objects ...string) {
	s.t.Helper()
	s.Expect(s.try("---\n"+strings.Join(objects, "\n---\n"), "apply --server-side -f -")).NotTo(BeEmpty())
}

// bridgeTo gives a kubeconfig with which this cluster's pods reach another.
func (s *site) bridgeTo(other *site) []byte {
	bridge, err := s.Bridge(other.config.Host)
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(func() { bridge.Close() })
	kubeconfig, err := bridge.Kubeconfig(other.Endpoint)
	s.Expect(err).NotTo(HaveOccurred())
	return kubeconfig
}

// subject is the cluster that a test deletes, by what the controller makes for it.
type subject struct {
	*site
	uid types.UID
}

func (s *site) follow(uid types.UID) subject {
	found := subject{site: s, uid: uid}
	s.t.Cleanup(func() {
		if s.t.Failed() {
			s.ctx = context.WithoutCancel(s.ctx)
			dump, _ := yaml.Marshal(found.teardown().Status)
			s.t.Logf("The Teardown's status:\n%s", dump)
		}
	})
	return found
}

// teardown is empty if there is none.
func (s subject) teardown() *v1alpha1.Teardown {
	var list v1alpha1.TeardownList
	s.Expect(s.client.List(s.ctx, &list, client.MatchingLabels{v1alpha1.LabelClusterUID: string(s.uid)})).To(Succeed())
	return &append(list.Items, v1alpha1.Teardown{})[0]
}

func (s subject) await(phase v1alpha1.Phase, message string) {
	s.t.Helper()
	s.Eventually(s.teardown).
		Should(HaveField("Status", And(HaveField("Phase", phase), HaveField("Message", ContainSubstring(message)))))
}

func (s subject) expectNothingStarted() {
	s.t.Helper()
	s.Consistently(s.teardown).Should(HaveField("Started()", false))
	s.Expect(s.pods()).To(BeEmpty())
}

func (s subject) pods() []corev1.Pod {
	var list corev1.PodList
	s.Expect(s.client.List(s.ctx, &list, client.MatchingLabels{v1alpha1.LabelClusterUID: string(s.uid)})).To(Succeed())
	return list.Items
}

func (s subject) runningPod() corev1.Pod {
	s.t.Helper()
	s.Eventually(s.pods).Should(ConsistOf(HaveField("Status.Phase", corev1.PodRunning)))
	return s.pods()[0]
}

// signal ends the script untilSignalled. It does so a moment later, or the command would end with it.
func (s subject) signal(pod corev1.Pod) {
	s.t.Helper()
	s.kubectl("exec -n "+pod.Namespace+" "+pod.Name+" -- sh -c", "(sleep 0.5; touch /tmp/go) >/dev/null 2>&1 &")
}

func (s subject) logs() string { return s.kubectl("teardown logs " + s.teardown().Name) }
