package bench

import (
	"context"
	"errors"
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
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

// ballast is in each object's metadata, so that a sweep which held on to it would show.
var ballast = map[string]string{"example.com/ballast": strings.Repeat("x", 4<<10)}

// kubectlPatience spares the run the half hour in which kubectl waits for 10,000 objects, one by one.
const kubectlPatience = 4 * time.Minute

type rig struct {
	*WithT
	ctx           context.Context
	host, dying   *localcluster.Cluster
	seed          client.Client
	seedSet, away kubernetes.Interface
	kubeconfig    []byte
}

// BenchmarkSweep removes the same ConfigMaps with a sweep and with kubectl. The sweep's time is the
// whole deletion of a cluster with default settings: the quiet period and the final check are in it.
func BenchmarkSweep(b *testing.B) {
	r := newRig(b)
	r.Expect(r.seed.Create(r.ctx, &v1alpha1.TeardownPolicy{ObjectMeta: metav1.ObjectMeta{Name: "sweep"}, Spec: v1alpha1.TeardownPolicySpec{Steps: []v1alpha1.Step{
		{
			Name: "sweep",
			Sweep: &v1alpha1.SweepStep{
				Resources: []string{"configmaps"},
				Selector:  metav1.LabelSelector{MatchLabels: map[string]string{"owner": "${cluster.name}"}},
			},
		},
	}}})).
		To(Succeed())
	for _, count := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint("objects=", count), func(b *testing.B) {
			r.WithT = NewWithT(b)
			swept, growth := r.sweep(r.fill(fmt.Sprint("sweep-", count), count))
			unconfirmed, finished := r.kubectl(r.fill(fmt.Sprint("no-wait-", count), count), "--wait=false")
			r.Expect(finished).To(BeTrue())
			deleted, finished := r.kubectl(r.fill(fmt.Sprint("wait-", count), count), "--wait")
			outcome := fmt.Sprintf("%.0f s: %.0f× faster", deleted.Seconds(), deleted.Seconds()/swept.Seconds())
			if !finished {
				outcome = fmt.Sprintf("stopped after %.0f s: at least %d× faster", deleted.Seconds(), int(deleted/swept))
			}
			b.ReportMetric(0, "ns/op")
			judge(fmt.Sprintf("A sweep of %d ConfigMaps", count), "3× faster than `kubectl delete --wait`", deleted >= 3*swept,
				"%.1f s, kubectl %s; the heap grows by %.0f MiB", swept.Seconds(), outcome, growth/(1<<20))
			addRow(
				fmt.Sprintf("The same %d, beside `--wait=false`", count),
				fmt.Sprintf("kubectl %.1f s: the sweep takes %.1f× its time", unconfirmed.Seconds(),
					swept.Seconds()/unconfirmed.Seconds()),
				"",
				"",
			)
		})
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

func (r *rig) kubectl(owner, waitFlag string) (took time.Duration, finished bool) {
	ctx, cancel := context.WithTimeout(r.ctx, kubectlPatience)
	defer cancel()
	start := time.Now()
	err := tools.Run(r.dying.Command(ctx, "kubectl", "delete", "configmaps", "-l", "owner="+owner, waitFlag))
	took = time.Since(start)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return took, false
	}
	r.Expect(err).NotTo(HaveOccurred())
	r.expectNoneOf(owner)
	return took, true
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
