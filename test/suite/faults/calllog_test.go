package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// callLog is what the pods clean up. A pod works for as long as its request is open, and succeeds if it
// is answered with 200. The promises are judged from these entries, not from the controller's word.
type callLog struct {
	*trial
	address string

	mu sync.Mutex
	// work says how long an attempt takes, and whether it succeeds.
	work    func(entry) (time.Duration, bool)
	entries []*entry
	deleted map[string]bool
	// infrastructure has an entry for each cluster with two stages, which is true until the platform deletes it.
	infrastructure map[string]bool
	// approved has an entry for each cluster whose policy asks for that.
	approved map[string]bool
	// disturbed holds the attempts whose pods the test has deleted, which may be repeated though they succeeded.
	disturbed  map[attempt]bool
	violations []string
}

type attempt struct {
	cluster, step string
	number        int
}

type entry struct {
	attempt
	open, succeeded bool
}

func (a attempt) String() string { return fmt.Sprintf("%s/%s/%d", a.cluster, a.step, a.number) }

// steps are those of every policy here that call the log, in their order.
var steps = []string{"a", "b"}

func newCallLog(tr *trial) *callLog {
	l := &callLog{
		trial: tr, deleted: map[string]bool{}, infrastructure: map[string]bool{}, approved: map[string]bool{},
		disturbed: map[attempt]bool{},
	}
	l.work = func(entry) (time.Duration, bool) { return 200 * time.Millisecond, true }
	listener, err := host.Node.Listen()
	tr.Expect(err).NotTo(HaveOccurred())
	routes := http.NewServeMux()
	routes.Handle("/{cluster}/{step}/{number}", l)
	server := &http.Server{Handler: routes}
	go func() { _ = server.Serve(listener) }()
	tr.t.Cleanup(func() { server.Close() })
	l.address = listener.Addr().String()
	l.watchReleases()
	return l
}

// script has wget as process 1, which ignores TERM: a deleted pod works on through its grace period.
func (l *callLog) script() string {
	return "exec wget -qO- http://" + l.address + "/$TEARDOWN_CLUSTER_NAME/$TEARDOWN_STEP/$TEARDOWN_ATTEMPT"
}

func (l *callLog) locked(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
}

func (l *callLog) noteDeletion(member *fleet.Member) {
	l.locked(func() { l.deleted[member.Name] = true })
}

func (l *callLog) noteInfrastructure(member *fleet.Member, exists bool) {
	l.locked(func() { l.infrastructure[member.Name] = exists })
}

func (l *callLog) noteApproval(member *fleet.Member, given bool) {
	l.locked(func() { l.approved[member.Name] = given })
}

func (l *callLog) violate(format string, args ...any) {
	l.violations = append(l.violations, fmt.Sprintf(format, args...))
}

func (l *callLog) has(matches func(*entry) bool) bool { return slices.ContainsFunc(l.entries, matches) }

func (l *callLog) isWorking(cluster string) (working bool) {
	l.locked(func() { working = l.has(func(e *entry) bool { return e.cluster == cluster && e.open }) })
	return working
}

func (l *callLog) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	number, _ := strconv.Atoi(r.PathValue("number"))
	e := &entry{attempt: attempt{cluster: r.PathValue("cluster"), step: r.PathValue("step"), number: number}, open: true}
	var takes time.Duration
	var succeeds bool
	l.locked(func() {
		l.judgeStart(e)
		l.entries = append(l.entries, e)
		takes, succeeds = l.work(*e)
	})
	select {
	case <-time.After(takes):
	case <-r.Context().Done():
		succeeds = false
	}
	l.locked(func() { e.open, e.succeeded = false, succeeds })
	if !succeeds {
		w.WriteHeader(http.StatusInternalServerError)
	}
	fmt.Fprintln(w, "done with", e.attempt)
}

func (l *callLog) judgeStart(e *entry) {
	if !l.deleted[e.cluster] {
		l.violate("living cluster touched: %s", e.attempt)
	}
	if given, needed := l.approved[e.cluster]; needed && !given {
		l.violate("before its approval: %s", e.attempt)
	}
	if i := slices.Index(steps, e.step); i > 0 && !l.hasSucceeded(e.cluster, steps[i-1]) {
		l.violate("out of order: %s", e.attempt)
	}
	if e.step == steps[len(steps)-1] && l.infrastructure[e.cluster] {
		l.violate("before the infrastructure was gone: %s", e.attempt)
	}
	for _, other := range l.entries {
		switch {
		case other.cluster != e.cluster:
		case other.open:
			l.violate("overlap: %s began beside %s", e.attempt, other.attempt)
		case other.attempt == e.attempt:
			l.violate("run twice: %s", e.attempt)
		case other.step == e.step && other.succeeded && !l.disturbed[other.attempt]:
			l.violate("lost outcome: %s repeats %s", e.attempt, other.attempt)
		}
	}
}

func (l *callLog) hasSucceeded(cluster, step string) bool {
	return l.has(func(e *entry) bool { return e.cluster == cluster && e.step == step && e.succeeded })
}

// watchReleases judges each cluster when its holder is seen to go.
func (l *callLog) watchReleases() {
	informers, err := cache.New(host.Admin, cache.Options{Scheme: host.Client.Scheme()})
	l.Expect(err).NotTo(HaveOccurred())
	for _, kind := range []client.Object{localcluster.DemoCluster("", ""), &extensionsv1alpha1.Extension{}} {
		informer, err := informers.GetInformer(l.ctx, kind)
		l.Expect(err).NotTo(HaveOccurred())
		l.Expect(informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{DeleteFunc: func(gone any) {
			key, _ := toolscache.DeletionHandlingObjectToName(gone)
			shoot, isShoot := strings.CutPrefix(key.Namespace, "shoot--dev--")
			var staged bool
			l.locked(func() { _, staged = l.infrastructure[shoot] })
			// The first Extension of two is judged by whoever plays the platform.
			if !isShoot {
				l.judgeRelease(key.Name, steps[len(steps)-1])
			} else if !staged || key.Name == v1alpha1.ExtensionTypeFinal {
				l.judgeRelease(shoot, steps[len(steps)-1])
			}
		}})).Error().NotTo(HaveOccurred())
	}
	go func() { _ = informers.Start(l.ctx) }()
	l.Expect(informers.WaitForCacheSync(l.ctx)).To(BeTrue())
}

func (l *callLog) judgeRelease(cluster, lastStep string) {
	l.locked(func() {
		if !l.hasSucceeded(cluster, lastStep) ||
			l.has(func(e *entry) bool { return e.cluster == cluster && e.open }) {
			l.violate("early release: %s", cluster)
		}
	})
	var pods corev1.PodList
	_ = host.Client.List(l.ctx, &pods) // the API server may be away, and verdict looks again
	for _, pod := range pods.Items {
		// A deposed leader may make a pod at any time, but that one never leaves its gate.
		if attemptOf(pod).cluster == cluster && len(pod.Spec.SchedulingGates) == 0 {
			l.locked(func() { l.violate("early release: %s, with pod %s", cluster, pod.Name) })
		}
	}
}

func attemptOf(pod corev1.Pod) attempt {
	of := attempt{step: pod.Labels[v1alpha1.LabelStep]}
	of.number, _ = strconv.Atoi(pod.Labels[v1alpha1.LabelAttempt])
	for _, variable := range pod.Spec.Containers[0].Env {
		if variable.Name == "TEARDOWN_CLUSTER_NAME" {
			of.cluster = variable.Value
		}
	}
	return of
}

// verdict is for members that have been released. It also compares their receipts with the entries.
func (l *callLog) verdict(members ...*fleet.Member) (violations []string) {
	for _, member := range members {
		var pods corev1.PodList
		l.Expect(host.Client.List(l.ctx, &pods, member.Selector())).To(Succeed())
		teardown, err := member.Teardown(l.ctx)
		l.Expect(err).NotTo(HaveOccurred())
		logs, _ := host.Command(l.ctx, "kubectl-teardown", "logs", teardown.Name).CombinedOutput()
		l.locked(func() {
			for _, pod := range pods.Items {
				l.violate("pod left: %s", pod.Name)
			}
			l.judgeReceipt(member.Name, teardown.Status, string(logs))
		})
	}
	l.locked(func() { violations = slices.Clone(l.violations) })
	return violations
}

func (l *callLog) judgeReceipt(cluster string, status v1alpha1.TeardownStatus, logs string) {
	calling := slices.DeleteFunc(status.Steps, func(s v1alpha1.StepStatus) bool { return !slices.Contains(steps, s.Name) })
	if status.Phase != v1alpha1.PhaseSucceeded || len(calling) != len(steps) {
		l.violate("lost outcome: %s is %s: %s", cluster, status.Phase, status.Message)
	}
	for _, step := range calling {
		for _, saved := range step.Attempts {
			of := attempt{cluster: cluster, step: step.Name, number: int(saved.Number)}
			worked := l.has(func(e *entry) bool { return e.attempt == of && e.succeeded })
			claimed := saved.Result != nil && saved.Result.Outcome == v1alpha1.OutcomeSucceeded
			switch {
			case claimed && !worked:
				l.violate("false success: %s", of)
			case worked && !l.disturbed[of] && (!claimed || !strings.Contains(logs, fmt.Sprintln("done with", of))):
				l.violate("lost outcome: the receipt lacks the success or the log of %s:\n%s", of, logs)
			}
		}
	}
}
