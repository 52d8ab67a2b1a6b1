package cloud

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

var seeds = flag.Int("seeds", 80, "how many histories the model test tries")

// lastMoment is how long before the deletion of a resource, or of the API server, an owner's word may come too late.
// The step lists the cluster every 5 seconds, and gives one that does not answer 10 more.
const lastMoment = 20 * time.Second

// whyWanted is the truth: it says why a cluster's step must not delete a resource. It knows nothing of the product.
func (w *world) whyWanted(r *resource, by *cluster) string {
	settings := by.steps[0].Cloud
	all := map[api.Kind]v1alpha1.CloudDisks{
		api.Volume:     settings.Disks,
		api.Snapshot:   settings.Snapshots,
		api.FloatingIP: settings.Addresses,
	}
	switch {
	case r.owner == nil:
		return "it belongs to a cluster that the controller does not know"
	case !r.owner.cleared && !r.owner.isReleased():
		return "its cluster " + r.owner.name + " may go on living"
	case r.Kind == api.Machine, r.owner.id != by.id:
		return "it is not the step's to delete"
	case r.Kind == api.Snapshot && by.keepsSnapshots():
		return "the policy keeps snapshots"
	case r.keptSince.IsZero() || cmp.Or(r.owner.destroyedAt, time.Now()).Sub(r.keptSince) < lastMoment:
		return ""
	// With All, the operator has taken the risk for what cannot be seen.
	case all[r.Kind] == v1alpha1.CloudDisksAll && (r.object == nil || r.owner.api.hasBeenDown()):
		return ""
	}
	return "its owner has asked to keep it"
}

func (c *cluster) isReleased() bool { return c.ended || c.teardown.Status.FirstStageFinishedAt != nil }

func (c *cluster) keepsSnapshots() bool {
	return slices.ContainsFunc(
		c.steps,
		func(s v1alpha1.Step) bool { return s.Volumes != nil && s.Volumes.Snapshots == v1alpha1.SnapshotsKeep },
	)
}

// checkResult lets a clean result stand only beside what an owner has asked to keep, and beside disks without any ID that
// it names.
func (c *cluster) checkResult(result v1alpha1.Result, report api.Report) {
	c.counts[result.Reason]++
	for _, r := range c.resources {
		if r.gone || r.owner != c {
			continue
		}
		isResolved := func(resource v1alpha1.Thing) bool {
			return resource.Kind == string(r.Kind) && (resource.ID == r.ID || slices.Contains(r.Addresses, resource.ID))
		}
		if slices.ContainsFunc(result.Details.Resolved, isResolved) {
			c.failf("%s %s is called gone, and exists", r.Kind, r.ID)
		}
		isNamed := func(finding api.Finding) bool { return finding.ID == r.ID }
		isKept := r.wasKept && slices.ContainsFunc(report.In(api.Kept), isNamed) || !r.keptSince.IsZero() ||
			r.Kind == api.Snapshot && c.keepsSnapshots()
		// The step's last listing cannot have had what was made just now.
		if result.Reason == "CloudClean" && len(c.steps[0].Cloud.Region) == 0 && r.Kind != api.Machine && !isKept &&
			time.Since(
				r.CreatedAt,
			) > 6*time.Second && (len(r.Owners) > 0 || !slices.ContainsFunc(report.Unattributed, isNamed)) {
			c.failf("%s is clean beside its %s %s: %s", c.name, r.Kind, r.ID, result.Message)
		}
	}
}

func TestPromise8And9_InAnyHistoryNothingWantedIsDeletedAndCleanIsTrue(t *testing.T) {
	counts := map[string]int{}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			inWorld(t, func(w *world) {
				(&history{world: w, random: rand.New(rand.NewPCG(uint64(seed), 0))}).play()
				w.locked(func() {
					for what, count := range w.counts {
						counts[what] += count
					}
				})
			})
		})
	}
	t.Log(counts)
	// A run that picks some seeds has too few.
	if total := counts["CloudClean"] + counts["CloudResourcesLeft"]; total > 20 ||
		flag.Lookup("test.run").Value.String() == "" {
		for _, what := range []string{
			"deleted Volume", "deleted Snapshot", "deleted FloatingIP", "deleted LoadBalancer", "CloudClean", "CloudResourcesLeft",
			"CloudNotChecked", "CloudRequestFailed", "DifferentAccount", "ClusterIDInUse",
		} {
			NewWithT(t).Expect(counts[what]).To(BeNumerically(">=", 3), "too few histories have %s to show anything", what)
		}
	}
}

// history makes every random choice in one goroutine.
type history struct {
	*world

	random *rand.Rand
}

func oneOf[T any](h *history, choices ...T) T { return choices[h.random.IntN(len(choices))] }

func (h *history) chance(percent int) bool { return h.random.IntN(100) < percent }

func (h *history) note(format string, args ...any) {
	h.locked(func() { h.moves = append(h.moves, time.Now().Format("15:04:05 ")+fmt.Sprintf(format, args...)) })
}

func (h *history) play() {
	h.create()
	for range 30 {
		h.pass(oneOf(h, 0, 300*time.Millisecond, time.Second, 3*time.Second, 25*time.Second))
		var open []*cluster
		h.locked(func() { open = slices.DeleteFunc(slices.Clone(h.clusters), func(c *cluster) bool { return c.ended }) })
		if len(open) == 0 || len(h.clusters) < 3 && h.chance(3) {
			h.create()
		} else {
			oneOf(h, h.actAsOwner, h.actAsOwner, h.breakSomething, h.goOn, h.goOn)(oneOf(h, open...))
		}
	}
	for isRunning := true; isRunning; h.pass(5 * time.Second) {
		h.locked(func() {
			isRunning = slices.ContainsFunc(h.clusters, func(c *cluster) bool { return c.cleared && !c.ended })
		})
	}
}

func (h *history) create() {
	all := func(field string) string { return oneOf(h, "", "", ", "+field+": All") }
	steps := []string{
		"cloud: {action: Delete, maxDeletions: 1000" + all("disks") + all("snapshots") + all("addresses") + "}",
	}
	if h.chance(30) {
		steps = append(steps, "volumes: {snapshots: Keep}")
	}
	c := h.newCluster(oneOf(h, "prod", "prod", "prod2"), steps...)
	// A cluster has its Teardown long before it has controllers that make anything.
	h.pass(lastMoment)
	c.lacksDiskIDs = h.chance(15)
	// This volume stays as it is, and so tells the cluster from a stranger with its ID.
	c.add(api.Volume)
	c.objects = nil
	for range h.random.IntN(5) {
		c.add(oneOf(h, api.Volume, api.Volume, api.Snapshot, api.FloatingIP)).set(h.chance(15), false)
	}
	if c.keepsSnapshots() && c.steps[0].Cloud.Snapshots != "" && h.chance(40) {
		for range 510 {
			c.add(api.Snapshot)
		}
	}
	if h.chance(15) {
		c.credentials = oneOf(h, otherAccount, otherRegion)
	}
	h.note("create %s with %q, %d objects and credentials for %s", c.name, steps, len(c.objects), c.credentials)
	if h.chance(30) {
		c.plantStranger(otherAccount)
	}
	c.keepInventory()
}

func (h *history) actAsOwner(c *cluster) {
	var present []*object
	var isReleased bool
	c.locked(func() {
		present = slices.DeleteFunc(slices.Clone(c.objects), func(o *object) bool { return o.resource.object == nil })
		isReleased = c.isReleased()
	})
	switch move := h.random.IntN(10); {
	case isReleased:
	case move == 0:
		h.note("%s: back up %s", c.name, c.backUp().ID)
	case move == 1:
		h.note("%s: restore a volume elsewhere", c.name)
		c.restoreElsewhere()
	case move == 2 || len(present) == 0:
		h.note("%s: add %s", c.name, c.add(oneOf(h, api.Volume, api.Snapshot, api.FloatingIP)).name)
	case move <= 4:
		o, reclaim := oneOf(h, present...), h.chance(30)
		h.note("%s: remove %s, reclaim %t", c.name, o.name, reclaim)
		o.remove(reclaim)
	default:
		o := oneOf(h, present...).set(h.chance(50), h.chance(40))
		h.note("%s: set %s to retain %t, labelled %t", c.name, o.name, o.retain, o.labelled)
	}
}

func (h *history) breakSomething(c *cluster) {
	var isReleased bool
	c.locked(func() { isReleased = c.isReleased() })
	switch move := h.random.IntN(10); {
	case move <= 2 && !isReleased:
		down := h.chance(60)
		h.note("%s: the API server is down: %t", c.name, down)
		c.api.setDown(down)
	case move <= 3:
		h.note("the controller restarts")
		h.restart()
	case move == 4:
		kind := oneOf(h, api.Volume, api.Snapshot, api.LoadBalancer)
		err := oneOf[error](h, nil, errors.New("503"), provider.DeniedError{Permission: "list", Err: errors.New("403")})
		h.note("listing %s gives %v", kind, err)
		h.locked(func() { h.failing = map[api.Kind]error{kind: err} })
	case move == 5:
		location := oneOf(h, home, home, otherAccount, otherRegion)
		h.note("%s: the credentials lead to %s", c.name, location)
		h.locked(func() { c.credentials = location })
	case move == 6:
		call := 1 + h.random.IntN(8)
		h.note("the pod dies at call %d", call)
		h.locked(func() { h.killAtCall = call })
	default:
		delay := oneOf(h, time.Second, 40*time.Second, 90*time.Second)
		h.note("pods take %s to start", delay)
		h.locked(func() { h.podStart = delay })
	}
}

// goOn takes a cluster to its next state. Between its deletion and its step, it waits for approval.
func (h *history) goOn(c *cluster) {
	saved := c.saved()
	var cleared bool
	c.locked(func() { cleared = c.cleared })
	switch move := h.random.IntN(10); {
	case saved.Alive() && move <= 1:
		h.note("%s: readiness says %s", c.name, c.checkReadiness(0).Reason)
	case saved.Alive() && move == 2:
		asleep := !saved.Spec.Cluster.Hibernated()
		h.note("%s: hibernated: %t", c.name, asleep)
		c.locked(func() { c.teardown.Spec.Cluster.Shoot.Hibernated = asleep })
		c.api.setDown(asleep)
		c.keepInventory()
	case saved.Alive():
		h.note("%s: its deletion begins", c.name)
		c.beginDeletion()
	case !cleared && move <= 1 && saved.Status.FirstStageFinishedAt == nil:
		h.note("%s: the first stage ends", c.name)
		c.finishFirstStage()
	case !cleared:
		if c.keepsSnapshots() && h.chance(70) {
			h.note("%s: the volumes step runs", c.name)
			c.runVolumesStep()
		}
		h.note("%s: the cloud step starts", c.name)
		c.locked(func() { c.cleared = true })
		c.running.Go(func() {
			defer c.release()
			for range 4 {
				result := c.runStep(0)
				h.note("%s: %s %s: %s", c.name, result.Outcome, result.Reason, result.Message)
				if result.Outcome == v1alpha1.OutcomeSucceeded || result.Outcome == v1alpha1.OutcomeIncomplete ||
					result.Outcome == "" {
					return
				}
				time.Sleep(10 * time.Second)
			}
		})
	}
}
