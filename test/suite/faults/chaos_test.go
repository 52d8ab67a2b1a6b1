package faults

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
)

var (
	teardowns = flag.Int("teardowns", 24, "How many clusters the chaos test deletes")
	seed      = flag.Uint64("seed", 1, "Chooses its faults, and the crashes. The timing of real pods is not chosen.")
)

// perRound is how many clusters are deleted just before each big fault.
const perRound = 8

type chaos struct {
	*offboarding
	replicas []*fleet.Controller

	mu     sync.Mutex
	random *rand.Rand
	counts map[string]int
	// doomed is decided once for each pod. On a slow node, a chance in each second would let no long pod end.
	doomed map[types.UID]bool
}

// happens rolls the dice, and counts.
func (c *chaos) happens(fault string, percent int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.random.IntN(100) >= percent {
		return false
	}
	c.counts[fault]++
	return true
}

func TestChaos(t *testing.T) {
	c := &chaos{offboarding: newTrial(t).newOffboarding(), counts: map[string]int{}, doomed: map[types.UID]bool{}}
	c.random = rand.New(rand.NewPCG(*seed, 0))
	c.callLog.work = func(entry) (time.Duration, bool) { return 2 * time.Second, !c.happens("a pod fails", 10) }
	c.replicas = []*fleet.Controller{c.launch(), c.launch()}
	c.createPolicy("chaos-1", 1)
	c.createPolicy("chaos-2", 2)
	var members []*fleet.Member
	for i := range *teardowns + perRound {
		// Each round has one cluster of each trigger with two stages.
		stages := 1
		if i%perRound < len(fleet.Triggers) {
			stages = 2
		}
		members = append(members,
			c.member(fleet.Triggers[i%2], fmt.Sprintf("chaos%03d", i), fmt.Sprint("chaos-", stages), stages))
	}
	c.arm(members...)
	for _, member := range members {
		c.plantDisk(member)
	}
	dying, last := members[:*teardowns], members[*teardowns:]
	stopHarassing := c.harass()

	faults, round := []func(){c.killLeader, c.freezeLeader, c.restartAPIServer}, int(*seed)
	for batch := range slices.Chunk(dying, perRound) {
		for _, member := range batch {
			c.delete(member)
		}
		c.inBackground(batch, c.escort)
		c.Eventually(func() bool {
			return slices.ContainsFunc(batch, func(m *fleet.Member) bool { return c.callLog.isWorking(m.Name) })
		}).Should(BeTrue())
		faults[round%len(faults)]()
		round++
	}
	c.awaitReceipts(dying...)
	for _, living := range last {
		c.Expect(living.Teardown(c.ctx)).To(HaveField("Status.Phase", v1alpha1.PhaseArmed))
		c.Expect(c.hasDisk(living)).To(BeTrue())
	}

	// A leak shows only in a leader that lives through some teardowns.
	leader := c.leader()
	for _, member := range last {
		c.delete(member)
	}
	c.inBackground(last, c.escort)
	c.awaitReceipts(last...)
	stopHarassing()
	t.Logf("Seed %d, %d teardowns. Faults: %v", *seed, len(members), c.counts)
	c.expectOffboarded(members...)
	c.Expect(c.taskGoroutines(leader)).To(BeEmpty())
}

var ofATask = regexp.MustCompile(
	`/pkg/podrunner\.|/pkg/internal/(step|logarchive|cloudresource|inventory)[./]|\(\*Supervisor\)\.launch|/pkg/utils/retry\.`,
)

// taskGoroutines ends the controller, and gives the stacks of those that were at work for a teardown.
func (tr *trial) taskGoroutines(controller *fleet.Controller) []string {
	stacks, err := controller.Quit()
	tr.Expect(err).NotTo(HaveOccurred())
	tr.Expect(stacks).To(ContainElement(ContainSubstring("(*Supervisor).Start")))
	return slices.DeleteFunc(stacks, func(stack string) bool { return !ofATask.MatchString(stack) })
}

// harass spoils requests, breaks watches and deletes pods, until the returned function is called.
func (c *chaos) harass() (stop func()) {
	c.proxy.use(func(w http.ResponseWriter, r request, pass func(http.ResponseWriter)) {
		switch {
		case c.happens("429", 3):
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case c.happens("500", 3):
			w.WriteHeader(http.StatusInternalServerError)
		case r.isWrite() && c.happens("a reply is lost", 3):
			pass(httptest.NewRecorder())
			panic(http.ErrAbortHandler)
		default:
			pass(w)
		}
	})
	ctx, cancel := context.WithCancel(c.ctx)
	var running sync.WaitGroup
	running.Go(func() {
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			if c.happens("watches break", 10) {
				c.proxy.breakWatches()
			}
			c.deletePods(ctx)
		}, time.Second)
	})
	stop = func() {
		cancel()
		running.Wait()
		c.proxy.use(nil)
	}
	c.t.Cleanup(stop)
	return stop
}

func (c *chaos) deletePods(ctx context.Context) {
	var pods corev1.PodList
	_ = host.Client.List(ctx, &pods, client.HasLabels{v1alpha1.LabelPolicy}) // the API server may be away
	for _, pod := range pods.Items {
		if _, decided := c.doomed[pod.UID]; !decided {
			c.doomed[pod.UID] = c.happens("a pod is to be deleted", 15)
		}
		if pod.DeletionTimestamp == nil && c.doomed[pod.UID] && c.happens("a pod is deleted", 25) {
			c.callLog.locked(func() { c.callLog.disturbed[attemptOf(pod)] = true })
			_ = host.Client.Delete(ctx, &pod)
		}
	}
}

// successor restarts a replica until it is up, as a kubelet would: one that meets a fault while starting exits.
func (c *chaos) successor() (replica *fleet.Controller) {
	c.Eventually(func() (err error) {
		replica, err = host.Launch(c.ctx, c.proxy.config, c.flags...)
		return err
	}).Should(Succeed())
	c.t.Cleanup(replica.Kill)
	return replica
}

// leader also replaces the replicas that have ended, as a Deployment would.
func (c *chaos) leader() (leader *fleet.Controller) {
	c.Eventually(func() *fleet.Controller {
		for i, replica := range c.replicas {
			select {
			case <-replica.Ended:
				c.replicas[i] = c.successor()
			default:
				if leads, _ := replica.Metric(c.ctx, "leader_election_master_status"); leads == 1 {
					leader = replica
				}
			}
		}
		return leader
	}).ShouldNot(BeNil())
	return leader
}

func (c *chaos) killLeader() {
	c.happens("the leader is killed", 100)
	c.leader().Kill()
	c.leader()
}

// freezeLeader thaws it once another leads. It then goes on for a while, as if it still did.
func (c *chaos) freezeLeader() {
	c.happens("the leader is frozen", 100)
	frozen := c.leader()
	frozen.Signal(syscall.SIGSTOP)
	c.replicas[slices.Index(c.replicas, frozen)] = c.successor()
	c.leader()
	frozen.Signal(syscall.SIGCONT)
	c.Eventually(frozen.Ended).Should(BeClosed())
}

func (c *chaos) restartAPIServer() {
	c.happens("the API server restarts", 100)
	c.Expect(host.Node.RestartAPIServer(c.ctx)).To(Succeed())
	c.leader()
}

func TestTheCallLogCatchesBrokenPromises(t *testing.T) {
	tr := newTrial(t)
	tr.callLog.work = func(e entry) (time.Duration, bool) {
		return map[string]time.Duration{"a": 20 * time.Second}[e.step], true
	}
	controller := tr.launch(fleet.Alone...)
	tr.policy("sabotage", steps...)
	member := host.Member(fleet.Resource, "sabotaged", "sabotage")
	tr.arm(member)
	tr.delete(member)
	tr.Eventually(tr.callLog.isWorking).WithArguments(member.Name).Should(BeTrue())
	tr.Expect(tr.taskGoroutines(controller)).NotTo(BeEmpty(), "while a pod runs")
	tr.launch(fleet.Alone...)
	stray := func(cluster string, labels map[string]string) {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: cluster, Labels: labels},
			Spec:       fleet.Shell(tr.callLog.script()),
		}
		pod.Spec.Containers[0].Env = []corev1.EnvVar{
			{Name: "TEARDOWN_CLUSTER_NAME", Value: cluster},
			{Name: "TEARDOWN_STEP", Value: "a"},
			{Name: "TEARDOWN_ATTEMPT", Value: "9"},
		}
		tr.Expect(host.Client.Create(tr.ctx, pod)).To(Succeed())
	}

	stray(member.Name, member.Selector())
	stray("living", nil)
	tr.Expect(host.Client.Patch(tr.ctx, member.Holder, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))).
		To(Succeed())
	tr.awaitReceipts(member)
	tr.Expect(host.Client.DeleteAllOf(tr.ctx, &corev1.Secret{}, client.InNamespace("teardown-work"), member.Selector())).
		To(Succeed())

	tr.Expect(tr.callLog.verdict(member)).To(ContainElements(HavePrefix("early release"), HavePrefix("overlap"),
		HavePrefix("living cluster touched"), HavePrefix("pod left"), HavePrefix("lost outcome")))
}
