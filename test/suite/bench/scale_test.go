package bench

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
)

// simulatedPod starts kwok, and gives a pod for its node.
func (r *bench) simulatedPod() corev1.PodSpec {
	r.Expect(r.Tools.Ensure(r.ctx, programs.Kwok)).To(Succeed())
	kwok := r.Command(r.ctx, "kwok", "--kubeconfig", r.Node.Kubeconfig, "--config=test/suite/bench/testdata/kwok.yaml",
		"--manage-single-node=simulated", "--node-lease-duration-seconds=40")
	r.Expect(kwok.Start()).To(Succeed())
	r.b.Cleanup(func() { _ = kwok.Wait() })
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "simulated", Labels: map[string]string{"simulated": "true"}}}
	node.Spec.Taints = []corev1.Taint{{Key: "simulated", Effect: corev1.TaintEffectNoSchedule}}
	logs := r.serveLogs()
	node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: logs.IP.String()}}
	node.Status.DaemonEndpoints.KubeletEndpoint.Port = int32(logs.Port)
	r.Expect(r.Client.Create(r.ctx, node)).To(Succeed())
	pod := fleet.Shell("true")
	pod.NodeSelector, pod.Tolerations = node.Labels, []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	return pod
}

// serveLogs plays the simulated node's kubelet, so that each pod has a line to archive.
func (r *bench) serveLogs() *net.TCPAddr {
	listener, err := r.Node.Listen()
	r.Expect(err).NotTo(HaveOccurred())
	server := &http.Server{
		Handler: http.HandlerFunc(
			func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "2026-01-01T00:00:00.000000000Z done") }),
	}
	server.ErrorLog = log.New(io.Discard, "", 0)
	go func() {
		_ = server.ServeTLS(listener, filepath.Join(r.Node.Dir, "server.crt"), filepath.Join(r.Node.Dir, "server.key"))
	}()
	r.b.Cleanup(func() { server.Close() })
	return listener.Addr().(*net.TCPAddr)
}

// wave deletes the members at once, and gives the time until the last has gone.
func (s *stopwatch) wave(members []*fleet.Member, begin func(*fleet.Member) error) (took time.Duration) {
	start := time.Now()
	s.each(len(members), func(i int) error { return begin(members[i]) })
	for _, member := range members {
		took = max(took, s.holder(member, "gone").Sub(start))
	}
	return took
}

func (r *bench) delete(member *fleet.Member) error { return member.Delete(r.ctx) }

func BenchmarkThroughput(b *testing.B) {
	r := newBench(b)
	s, pod := r.newStopwatch(), r.simulatedPod()
	r.Expect(r.Client.Create(r.ctx, fleet.Policy("one", pod, "a"))).To(Succeed())
	s.wave(s.bareLoop("warm", 10, pod))
	var times, requests []float64
	var bare float64
	var receipt v1alpha1.Teardown
	for _, count := range []int{100, 1000} {
		// The controller is off meanwhile, or it would watch these too.
		bare = s.wave(s.bareLoop(fmt.Sprint("bare", count, "-"), count, pod)).Seconds()
		controller := r.launch()
		members := r.arm(controller, fleet.Resource, "one", fmt.Sprint("ours", count, "-"), count)
		before, busy := r.metric(controller, "rest_client_requests_total"), r.metric(controller, "process_cpu_seconds_total")
		ours := s.wave(members, r.delete).Seconds()
		busy = r.metric(controller, "process_cpu_seconds_total") - busy
		r.awaitQuiet(controller)
		times, requests = append(times, ours), append(requests, r.metric(controller, "rest_client_requests_total")-before)
		r.Expect(r.metric(controller, "teardown_ended_total", `phase="Succeeded"`)).To(BeEquivalentTo(count))
		var err error
		receipt, err = members[0].Teardown(r.ctx)
		r.Expect(receipt, err).To(hasWholeLogs)
		judge(fmt.Sprintf("%d clusters deleted at once", count), "0.45 of the bare loop's throughput", bare/ours >= 0.45,
			"%.1f s, bare loop %.1f s: %.2f of its throughput; %.1f requests and %.0f ms of the controller's CPU each", ours,
			bare, bare/ours, requests[len(requests)-1]/float64(count), 1000*busy/float64(count))
		controller.Kill()
	}
	recording := s.wave(s.recordingLoop("recording", 1000, pod, receipt)).Seconds()
	judge(
		"The same 1000, beside the recording loop",
		"0.8 of its throughput",
		recording/times[1] >= 0.8,
		"%.2f of its throughput; it takes %.1f s, which is %.2f of the bare loop's throughput",
		recording/times[1],
		recording,
		bare/recording,
	)
	judge("From 100 to 1000 clusters", "Linear: at most 12×", max(times[1]/times[0], requests[1]/requests[0]) <= 12,
		"%.1f× the time, %.1f× the requests", times[1]/times[0], requests[1]/requests[0])
}

// BenchmarkIsolation has half of the troubled clusters fail in a pod, and half in a sweep that gets no answer.
func BenchmarkIsolation(b *testing.B) {
	r := newBench(b)
	s, controller := r.newStopwatch(), r.launch()
	r.Expect(r.Client.Create(r.ctx, fleet.Policy("healthy", fleet.Shell("true"), "a"))).To(Succeed())
	healthy := r.arm(controller, fleet.Resource, "healthy", "healthy", 20)
	measure := func(members []*fleet.Member) (taken samples) {
		for _, member := range members {
			taken = append(taken, s.wave([]*fleet.Member{member}, r.delete))
		}
		return taken
	}
	alone := measure(healthy[:10])

	r.trouble(controller, 100)
	beside := measure(healthy[10:])

	judge("A healthy teardown beside 100 blocked and 100 unreachable clusters", "Less than 2×",
		beside.median() < 2*alone.median(), "%.0f ms, alone %.0f ms: %.2f×", beside.median(), alone.median(),
		beside.median()/alone.median())
}

func (r *bench) trouble(controller *fleet.Controller, count int) {
	// It takes connections, and never answers.
	silent, err := new(net.ListenConfig).Listen(r.ctx, "tcp", "127.0.0.1:0")
	r.Expect(err).NotTo(HaveOccurred())
	r.b.Cleanup(func() { silent.Close() })
	kubeconfig := fmt.Sprintf(
		`{"apiVersion": "v1", "kind": "Config", "current-context": "c", "clusters": [{"name": "c", "cluster": {"server": "https://%s"}}],
		"users": [{"name": "c", "user": {"token": "none"}}], "contexts": [{"name": "c", "context": {"cluster": "c", "user": "c"}}]}`,
		silent.Addr(),
	)
	r.each(count, func(i int) error {
		return r.Client.Create(r.ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: fmt.Sprint("silent", i, "-kubeconfig")},
			StringData: map[string]string{"value": kubeconfig},
		})
	})
	sweep := fleet.Policy("silent", corev1.PodSpec{})
	sweep.Spec.Steps = []v1alpha1.Step{
		{
			Name: "a",
			Sweep: &v1alpha1.SweepStep{
				Resources: []string{"configmaps"}, Selector: metav1.LabelSelector{MatchLabels: map[string]string{"a": "b"}},
			},
		},
	}
	failing := fleet.Policy("failing", fleet.Shell(`echo '{"permanent": true}' >/dev/termination-log; exit 1`), "a")
	r.Expect(errors.Join(r.Client.Create(r.ctx, sweep), r.Client.Create(r.ctx, failing))).To(Succeed())
	r.each(2*count, func(i int) error {
		policy := []string{"silent", "failing"}[i%2]
		return r.Member(fleet.Resource, fmt.Sprint(policy, i/2), policy).Create(r.ctx)
	})
	r.Eventually(r.metric).
		WithArguments(controller, "teardown_teardowns", `phase="Armed"`).
		Should(BeNumerically(">=", 2*count+10))
	for _, policy := range []string{"silent", "failing"} {
		r.each(count, func(i int) error { return r.delete(r.Member(fleet.Resource, fmt.Sprint(policy, i), policy)) })
	}
	r.Eventually(r.metric).WithArguments(controller, "teardown_blocked", `policy="failing"`).Should(BeEquivalentTo(count))
	r.Eventually(r.metric).
		WithArguments(controller, "teardown_attempt_failures_total", `reason="ClusterUnreachable"`).
		Should(BeNumerically(">=", count))
}
