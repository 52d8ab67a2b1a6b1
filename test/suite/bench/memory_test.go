package bench

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
)

const mebibyte = 1 << 20

var writeMethods = []string{"POST", "PUT", "PATCH", "DELETE"}

// peak is the most that the kernel has ever counted as resident, in MiB.
func (r *bench) peak(controller *fleet.Controller) float64 {
	bytes, err := controller.PeakMemory()
	r.Expect(err).NotTo(HaveOccurred())
	return float64(bytes) / mebibyte
}

// restart gives a controller that has looked at every cluster.
func (r *bench) restart(controller *fleet.Controller, clusters int) *fleet.Controller {
	controller.Kill()
	controller = r.launch()
	r.Eventually(r.metric).
		WithArguments(controller, "controller_runtime_reconcile_total", `controller="readiness"`).
		WithPolling(2 * time.Second).
		Should(BeNumerically(">=", clusters))
	r.awaitQuiet(controller)
	return controller
}

var storedWrite = regexp.MustCompile(
	`(?m)^etcd_requests_total\{[^}]*operation="(?:create|update|delete)"[^}]*(?:extensions|democluster|pods|secrets|controllerrevisions)[^}]*\} (\S+)$`,
)

// storedWrites leaves out the dry runs of readiness checks, which the controller's own count has.
func (r *bench) storedWrites() (count float64) {
	metrics, err := r.Command(r.ctx, "kubectl", "get", "--raw", "/metrics").Output()
	r.Expect(err).NotTo(HaveOccurred())
	for _, match := range storedWrite.FindAllSubmatch(metrics, -1) {
		value, err := strconv.ParseFloat(string(match[1]), 64)
		r.Expect(err).NotTo(HaveOccurred())
		count += value
	}
	r.Expect(count).To(BeNumerically(">", 0))
	return count
}

// judgeArmed gives the controller after a restart.
func (r *bench) judgeArmed(controller *fleet.Controller, what string, count int, limit float64) *fleet.Controller {
	r.Expect(r.metric(controller, "teardown_teardowns", `phase="Armed"`)).To(BeEquivalentTo(count))
	arming, before := r.peak(controller), r.requests(controller, writeMethods...)
	<-time.After(15 * time.Second)
	idle, stored := r.requests(controller, writeMethods...)-before, r.storedWrites()
	controller = r.restart(controller, count)
	restarted, stored := r.peak(controller), r.storedWrites()-stored
	judge(fmt.Sprintf("%d armed %s", count, what), fmt.Sprintf("%.0f MiB, no writes", limit),
		max(arming, restarted) <= limit && idle+stored == 0,
		"Peak %.0f MiB while arming and %.0f MiB after a restart; %.0f writes in 15 s of idling, %.0f for the restart",
		arming, restarted, idle, stored)
	return controller
}

func BenchmarkArmed(b *testing.B) {
	r := newBench(b)
	for _, name := range []string{"one", "other", "third"} {
		r.Expect(r.Client.Create(r.ctx, fleet.Policy(name, fleet.Shell("true"), "a"))).To(Succeed())
	}
	controller, total := r.launch(), 0
	for _, count := range []int{1_000, 10_000} {
		r.arm(controller, fleet.Resource, "one", fmt.Sprint("armed", count, "-"), count-total)
		total, controller = count, r.judgeArmed(controller, "clusters", count, 200)
	}
	most := 0.0
	for _, name := range []string{"teardown", "readiness", "trigger-DemoCluster.example.com"} {
		reconciles := r.metric(controller, "controller_runtime_reconcile_total", `controller="`+name+`"`)
		r.Expect(reconciles).To(BeNumerically(">=", total), name)
		most = max(most, reconciles/float64(total))
	}
	judge("That restart, with three policies", "Each cluster once", most == 1,
		"Each controller reconciles a cluster %.2f times at most", most)
}

func BenchmarkForeignObjects(b *testing.B) {
	r := newBench(b)
	r.Expect(r.Client.Create(r.ctx, fleet.Policy("one", fleet.Shell("true"), "a"))).To(Succeed())
	controller := r.launch()
	r.arm(controller, fleet.Resource, "one", "armed", 10)
	controller = r.restart(controller, 10)
	without := r.peak(controller)

	r.each(20_000, func(i int) error {
		meta, pod := metav1.ObjectMeta{Namespace: "teardown-work", Name: fmt.Sprint("foreign", i)}, fleet.Shell("true")
		pod.SchedulerName, pod.AutomountServiceAccountToken = "none", new(false)
		return errors.Join(r.Client.Create(r.ctx, &corev1.Pod{ObjectMeta: meta, Spec: pod}),
			r.Client.Create(r.ctx, &corev1.Secret{ObjectMeta: meta}))
	})

	with := r.peak(r.restart(controller, 10))
	judge("20000 foreign pods and as many Secrets", "No more memory, within 5%", with <= 1.05*without,
		"Peak %.0f MiB, without them %.0f MiB", with, without)
}

func BenchmarkLoudPods(b *testing.B) {
	r := newBench(b)
	s, controller := r.newStopwatch(), r.launch()
	r.Expect(r.Client.Create(r.ctx, fleet.Policy("loud", fleet.Shell(`yes $(printf %0999d 0) | head -c 100000000`), "a"))).
		To(Succeed())
	members := r.arm(controller, fleet.Resource, "loud", "loud", 10)
	before := r.peak(controller)

	s.wave(members, r.delete)

	added := r.peak(controller) - before
	r.Expect(members[0].Teardown(r.ctx)).
		To(HaveField("Status.Steps", ConsistOf(HaveField("Attempts", ConsistOf(HaveField("Result.Logs.Bytes", BeNumerically(">", 0)))))))
	judge("Ten pods print 100 MB each", "Less than 50 MiB more", added < 50, "The peak grows by %.0f MiB", added)
}
