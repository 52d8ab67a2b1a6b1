package faults

import (
	"cmp"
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

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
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

// perKill keeps the pods of a round within what one node takes.
const perKill = 64

// Each cluster stands for one crash. From its chosen write on, nothing more is written for it, as if the
// controller had died there. Once all of a round have got that far, the controller is really killed and started again.
func TestACrashAtEveryWriteKeepsThePromises(t *testing.T) {
	o := newTrial(t).newOffboarding()
	// No worker may be missing because others are stuck in a write.
	flags := append([]string{"--max-concurrent-reconciles=200"}, fleet.Alone...)
	controller := o.launch(flags...)
	var members []*fleet.Member
	points, random := map[string]crashPoint{}, rand.New(rand.NewPCG(*seed, 0))
	for stages := 1; stages <= 2; stages++ {
		policy := fmt.Sprint("stages-", stages)
		o.createPolicy(policy, stages)
		for _, trigger := range fleet.Triggers {
			plain := fmt.Sprintf("plain-%s-%d", strings.ToLower(string(trigger)), stages)
			writes := o.writesOfALife(o.member(trigger, plain, policy, stages))
			t.Logf("Through the %s trigger with %d stages, %d writes:\n%s", trigger, stages, len(writes),
				strings.Join(writes, "\n"))
			o.Expect(len(writes)).To(BeNumerically(">", 20))
			for _, point := range choosePoints(writes, random) {
				name := fmt.Sprintf("crash%03d", len(members))
				members, points[name] = append(members, o.member(trigger, name, policy, stages)), point
			}
		}
	}

	for round := range slices.Chunk(members, perKill) {
		pending := map[string]crashPoint{}
		for _, member := range round {
			pending[member.Name] = points[member.Name]
		}
		unreached, awaitLives := o.crashAt(pending), o.inBackground(round, o.live)
		o.Eventually(unreached).Should(BeEmpty())
		controller.Kill()
		o.proxy.use(nil)
		controller = o.launch(flags...)
		awaitLives()
		o.awaitReceipts(round...)
		o.awaitSigned(round...)
	}

	t.Logf("%d crashes", len(members))
	o.expectOffboarded(members...)
	o.callLog.locked(func() {
		o.Expect(o.callLog.entries).To(HaveLen((len(members)+2*len(fleet.Triggers))*len(steps)), "each step ran once")
	})
}

func choosePoints(writes []string, random *rand.Rand) (points []crashPoint) {
	for _, write := range slices.Sorted(slices.Values(writes)) {
		points = append(points, crashPoint{write: write}, crashPoint{write: write, takesEffect: true})
	}
	random.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	return points[:min(len(points), cmp.Or(*crashes, len(points)))]
}

// live takes a member through its life. It waits for the controller at each stage, so that every run has the same writes.
func (o *offboarding) live(member *fleet.Member) error {
	err := member.Create(o.ctx)
	if err == nil {
		err = o.await(member, "arming", func(t v1alpha1.Teardown) bool { return t.Status.Phase == v1alpha1.PhaseArmed })
	}
	if _, isShoot := member.Holder.(*extensionsv1alpha1.Extension); isShoot && err == nil {
		err = errors.Join(member.Mark(o.ctx),
			o.await(member, "the mark", func(t v1alpha1.Teardown) bool { return t.Spec.Cluster.DeletionTimestamp != nil }))
	}
	if err != nil {
		return err
	}
	o.plantDisk(member)
	o.callLog.noteDeletion(member)
	if err := member.Delete(o.ctx); err != nil {
		return err
	}
	return o.escort(member)
}

// notInEveryLife matches the writes that are for all clusters, and those that depend on timing: the event of a
// readiness check, and the status that Gardener's reconciler repeats if its cache lags. One worker signs for all clusters.
var notInEveryLife = regexp.MustCompile(
	`teardownpolicies|teardownreceipts|teardownkeys|controllerrevisions|configmaps|PATCH events|events: $|extensions/status: $`,
)

// writesOfALife gives each kind of write of an undisturbed cluster, from its creation to its receipt.
func (o *offboarding) writesOfALife(member *fleet.Member) (writes []string) {
	taken := o.record()
	o.Expect(o.live(member)).To(Succeed())
	o.awaitReceipts(member)
	for _, write := range taken() {
		// Only a teardown that waits for approval is sure to last until the Shoot's owner is told.
		isChance := !member.Staged && strings.Contains(write, "extensions/status: Delete")
		if !isChance && !slices.Contains(writes, write) && !notInEveryLife.MatchString(write) {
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
		// The notifier's ConfigMap is all clusters', and so ends with the real kill.
		if !r.isWrite() || name == "" || strings.Contains(r.URL.Path, "/configmaps") {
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
