package bench

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// ballast is in each object's metadata, so that a sweep which held on to it would show.
var ballast = map[string]string{"example.com/ballast": strings.Repeat("x", 4<<10)}

// quietPeriod is the shortest that a policy can have.
const quietPeriod = time.Second

type rig struct {
	*WithT
	ctx           context.Context
	host, dying   *localcluster.Cluster
	seed          client.Client
	seedSet, away kubernetes.Interface
	kubeconfig    []byte
}

// BenchmarkSweep removes the same ConfigMaps with a sweep and with kubectl. The sweep's time is the whole deletion
// of a cluster with its final check, less the quiet period.
func BenchmarkSweep(b *testing.B) {
	r := newRig(b)
	policy := &v1alpha1.TeardownPolicy{ObjectMeta: metav1.ObjectMeta{Name: "sweep"}}
	policy.Spec.Steps = []v1alpha1.Step{{Name: "sweep", Sweep: &v1alpha1.SweepStep{
		Resources: []string{"configmaps"},
		Selector:  metav1.LabelSelector{MatchLabels: map[string]string{"owner": "${cluster.name}"}},
		Removal:   v1alpha1.Removal{QuietPeriod: &v1alpha1.Duration{Duration: metav1.Duration{Duration: quietPeriod}}},
	}}}
	r.Expect(r.seed.Create(r.ctx, policy)).To(Succeed())
	b.ReportMetric(0, "ns/op")
	for _, count := range []int{1_000, 10_000} {
		swept, growth := r.sweep(r.fill(fmt.Sprint("sweep-", count), count))
		swept -= quietPeriod
		deleted := r.kubectl(r.fill(fmt.Sprint("kubectl-", count), count))
		judge(
			fmt.Sprintf("A sweep of %d ConfigMaps", count),
			"No slower than `kubectl delete --wait=false`",
			swept <= deleted,
			"%.1f s, kubectl %.1f s: %.2f× its time; the heap grows by %.0f MiB",
			swept.Seconds(),
			deleted.Seconds(),
			swept.Seconds()/deleted.Seconds(),
			growth/mebibyte,
		)
	}
}

func newRig(b *testing.B) *rig {
	logf.SetLogger(logr.Discard())
	r := &rig{WithT: NewWithT(b), ctx: b.Context()}
	root, err := localcluster.Root(r.ctx)
	r.Expect(err).NotTo(HaveOccurred())
	r.host = localcluster.Bench(root, os.Stderr)
	r.dying = r.host.Dying()
	for _, cluster := range []*localcluster.Cluster{r.host, r.dying} {
		b.Cleanup(func() { NewWithT(b).Expect(cluster.Down(context.Background())).To(Succeed()) })
		r.Expect(cluster.Up(r.ctx)).To(Succeed())
	}
	hostConfig, err := r.host.Config()
	r.Expect(err).NotTo(HaveOccurred())
	dyingConfig, err := r.dying.Config()
	r.Expect(err).NotTo(HaveOccurred())
	r.seed, err = localcluster.NewClient(hostConfig)
	r.Expect(err).NotTo(HaveOccurred())
	r.seedSet, r.away = kubernetes.NewForConfigOrDie(hostConfig), kubernetes.NewForConfigOrDie(dyingConfig)
	bridge, err := r.host.Bridge(dyingConfig.Host)
	r.Expect(err).NotTo(HaveOccurred())
	b.Cleanup(func() { bridge.Close() })
	r.kubeconfig, err = bridge.Kubeconfig(r.dying.Endpoint)
	r.Expect(err).NotTo(HaveOccurred())
	return r
}

func (r *rig) fill(owner string, count int) string {
	var group errgroup.Group
	group.SetLimit(32)
	for i := range count {
		group.Go(func() error {
			meta := metav1.ObjectMeta{
				Name: fmt.Sprint(owner, "-", i), Labels: map[string]string{"owner": owner}, Annotations: ballast,
			}
			_, err := r.away.CoreV1().
				ConfigMaps(metav1.NamespaceDefault).
				Create(r.ctx, &corev1.ConfigMap{ObjectMeta: meta}, metav1.CreateOptions{})
			return err
		})
	}
	r.Expect(group.Wait()).To(Succeed())
	return owner
}

func (r *rig) expectNoneOf(owner string) {
	r.Expect(r.away.CoreV1().ConfigMaps(metav1.NamespaceAll).List(r.ctx, metav1.ListOptions{LabelSelector: "owner=" + owner})).
		To(HaveField("Items", BeEmpty()))
}

func (r *rig) kubectl(owner string) time.Duration {
	start := time.Now()
	r.Expect(tools.Run(r.dying.Command(r.ctx, "kubectl", "delete", "configmaps", "-l", "owner="+owner, "--wait=false"))).
		To(Succeed())
	took := time.Since(start)
	r.expectNoneOf(owner)
	return took
}

// sweep also gives the most by which the controller's live heap grew.
func (r *rig) sweep(owner string) (took time.Duration, growth float64) {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: owner + "-kubeconfig"},
		Data:       map[string][]byte{"value": r.kubeconfig},
	}
	cluster := localcluster.DemoCluster(metav1.NamespaceDefault, owner)
	get := func() error { return r.seed.Get(r.ctx, client.ObjectKeyFromObject(cluster), cluster) }
	r.Expect(r.seed.Create(r.ctx, secret)).To(Succeed())
	r.Expect(r.seed.Create(r.ctx, cluster)).To(Succeed())
	r.Eventually(func() ([]string, error) {
		err := get()
		return cluster.GetFinalizers(), err
	}).WithTimeout(time.Minute).ShouldNot(BeEmpty())
	idle, start := r.liveHeap(), time.Now()
	r.Expect(r.seed.Delete(r.ctx, cluster)).To(Succeed())
	r.Eventually(func() error {
		growth = max(growth, r.liveHeap()-idle)
		return get()
	}).WithTimeout(20 * time.Minute).WithPolling(100 * time.Millisecond).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	took = time.Since(start)
	r.expectNoneOf(owner)
	return took, growth
}

var liveHeapMetric = regexp.MustCompile(`(?m)^go_gc_heap_live_bytes (\S+)$`)

// liveHeap is what the controller's latest garbage collection found in use.
func (r *rig) liveHeap() float64 {
	pods := r.seedSet.CoreV1().Pods(localcluster.Namespace)
	list, err := pods.List(r.ctx, metav1.ListOptions{})
	r.Expect(err).NotTo(HaveOccurred())
	metrics, err := pods.ProxyGet("http", list.Items[0].Name, "8080", "metrics", nil).DoRaw(r.ctx)
	r.Expect(err).NotTo(HaveOccurred())
	match := liveHeapMetric.FindSubmatch(metrics)
	r.Expect(match).NotTo(BeNil())
	bytes, err := strconv.ParseFloat(string(match[1]), 64)
	r.Expect(err).NotTo(HaveOccurred())
	return bytes
}
