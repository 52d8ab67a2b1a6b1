package faults

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/fleet"
)

var crashes = flag.Int(
	"crashes",
	4,
	"How many crashes are tried for each trigger, with one stage and with two. With 0, all are.",
)

// crashPoint is where one cluster's controller dies.
type crashPoint struct {
	write       string
	takesEffect bool
}

// Each cluster stands for one crash. From its chosen write on, nothing more is written for it, as if the
// controller had died there. Once all have got that far, the controller is really killed and started again.
func TestACrashAtEveryWriteKeepsThePromises(t *testing.T) {
	tr := newTrial(t)
	// No worker may be missing because others are stuck in a write.
	flags := append([]string{"--max-concurrent-reconciles=200"}, fleet.Alone...)
	controller := tr.launch(flags...)
	var members []*fleet.Member
	pending, random := map[string]crashPoint{}, rand.New(rand.NewPCG(*seed, 0))
	for _, trigger := range fleet.Triggers {
		for stages := 1; stages <= 2; stages++ {
			writes := tr.writesOfALife(
				tr.member(trigger, fmt.Sprintf("plain-%s-%d", strings.ToLower(string(trigger)), stages), stages),
			)
			t.Logf(
				"Through the %s trigger with %d stages, %d writes:\n%s",
				trigger,
				stages,
				len(writes),
				strings.Join(writes, "\n"),
			)
			tr.Expect(len(writes)).To(BeNumerically(">", 20))
			for _, point := range choosePoints(writes, random) {
				name := fmt.Sprintf("crash%03d", len(members))
				members, pending[name] = append(members, tr.member(trigger, name, stages)), point
			}
		}
	}
	unreached := tr.crashAt(pending)

	var living sync.WaitGroup
	for _, member := range members {
		living.Go(func() {
			if err := tr.live(member); err != nil && tr.ctx.Err() == nil {
				t.Errorf("%s: %v", member.Name, err)
			}
		})
	}
	t.Cleanup(living.Wait)
	tr.Eventually(unreached).Should(BeEmpty())
	controller.Kill()
	tr.proxy.use(nil)
	tr.launch(flags...)

	living.Wait()
	tr.awaitReceipts(members...)
	tr.Expect(tr.callLog.verdict(members...)).To(BeEmpty())
	tr.callLog.locked(func() {
		tr.Expect(tr.callLog.entries).To(HaveLen((len(members)+2*len(fleet.Triggers))*len(steps)), "each step ran once")
	})
}

// member has a policy of its own. With two stages, the last step runs after the infrastructure.
func (tr *trial) member(trigger fleet.Trigger, name string, stages int) *fleet.Member {
	member, policy := host.Member(trigger, name, name), fleet.Policy(name, fleet.Shell(tr.callLog.script()), steps...)
	if stages == 2 {
		policy.Spec.Steps[len(steps)-1].Stage = v1alpha1.StageAfterInfrastructure
		tr.callLog.noteInfrastructure(member.WithInfrastructure(), true)
	}
	tr.Expect(host.Client.Create(tr.ctx, policy)).To(Succeed())
	return member
}

func choosePoints(writes []string, random *rand.Rand) (points []crashPoint) {
	for _, write := range slices.Sorted(slices.Values(writes)) {
		points = append(points, crashPoint{write: write}, crashPoint{write: write, takesEffect: true})
	}
	random.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	return points[:min(len(points), cmp.Or(*crashes, len(points)))]
}

// live takes a member through its life. It waits for the controller at each stage, so that every run has the same writes.
func (tr *trial) live(member *fleet.Member) error {
	await := func(reached func(v1alpha1.Teardown) bool) error {
		return wait.PollUntilContextTimeout(tr.ctx, time.Second, patience, true, func(ctx context.Context) (bool, error) {
			teardown, err := member.Teardown(ctx)
			return reached(teardown), err
		})
	}
	err := member.Create(tr.ctx)
	if err == nil {
		err = await(func(teardown v1alpha1.Teardown) bool { return teardown.Status.Phase == v1alpha1.PhaseArmed })
	}
	if _, isShoot := member.Holder.(*extensionsv1alpha1.Extension); isShoot && err == nil {
		err = errors.Join(member.Mark(tr.ctx),
			await(func(teardown v1alpha1.Teardown) bool { return teardown.Spec.Cluster.DeletionTimestamp != nil }))
	}
	if err != nil {
		return err
	}
	tr.callLog.noteDeletion(member)
	if err := member.Delete(tr.ctx); err != nil || !member.Staged {
		return err
	}
	if err := wait.PollUntilContextTimeout(
		tr.ctx,
		500*time.Millisecond,
		patience,
		true,
		member.FirstHoldIsGone,
	); err != nil {
		return err
	}
	tr.callLog.judgeRelease(member.Name, steps[0])
	if err := await(
		func(teardown v1alpha1.Teardown) bool { return teardown.Spec.SecondHold.WaitingFor != "" },
	); err != nil {
		return err
	}
	tr.callLog.noteInfrastructure(member, false)
	return member.DeleteInfrastructure(tr.ctx)
}

// writesOfALife gives each kind of write of an undisturbed cluster, from its creation to its receipt.
func (tr *trial) writesOfALife(member *fleet.Member) (writes []string) {
	taken := tr.record()
	tr.Expect(tr.live(member)).To(Succeed())
	tr.awaitReceipts(member)
	for _, write := range taken() {
		// Gardener's reconciler runs twice if its cache lags. That changes only a time, and not every life has it.
		isRepeat := strings.HasSuffix(write, "extensions/status: ")
		if !isRepeat && !slices.Contains(writes, write) && !strings.Contains(write, "teardownpolicies") {
			writes = append(writes, write)
		}
	}
	return writes
}

// crashAt returns a function that gives the points which have yet to be reached.
func (tr *trial) crashAt(pending map[string]crashPoint) func() map[string]crashPoint {
	var mu sync.Mutex
	dead, owner := map[string]bool{}, regexp.MustCompile(`crash\d{3}`)
	tr.proxy.use(func(w http.ResponseWriter, r request, pass func(http.ResponseWriter)) {
		name := owner.FindString(r.URL.Path + string(r.body))
		if !r.isWrite() || name == "" {
			pass(w)
			return
		}
		mu.Lock()
		point := pending[name]
		reached := !dead[name] && point.write == r.describe()
		dead[name] = dead[name] || reached
		alive := !dead[name]
		mu.Unlock()
		if alive {
			pass(w)
			return
		}
		if reached && point.takesEffect {
			pass(httptest.NewRecorder())
		}
		if reached {
			mu.Lock()
			delete(pending, name)
			mu.Unlock()
		}
		<-r.Context().Done()
	})
	return func() map[string]crashPoint {
		mu.Lock()
		defer mu.Unlock()
		return maps.Clone(pending)
	}
}
