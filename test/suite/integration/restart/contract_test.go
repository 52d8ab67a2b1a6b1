package restart

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// undertaking is a built-in step with work that it cannot finish until it is let.
type undertaking struct {
	step    v1alpha1.Step
	waiting string
	let     func()
	// bridge is the step's only way to know.
	bridge *localcluster.Bridge
}

// The fence comes last, because it keeps out what the others need.
var undertakings = []func(*Pair) undertaking{
	func(p *Pair) undertaking {
		p.Inside.Apply(ConfigMap("slow", "finalizers: [example.com/slow]"))
		return undertaking{
			p.BuiltIn(SweepOf("cm")), "example.com/slow", func() { p.Inside.SetFinalizers("cm -n NAME slow") }, p.Bridge,
		}
	},
	func(p *Pair) undertaking {
		p.Inside.LoadBalancer("web")
		return undertaking{p.BuiltIn(LoadBalancersStep), CleanupFinalizer, p.StallCloud(), p.Bridge}
	},
	func(p *Pair) undertaking {
		p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
		return undertaking{p.BuiltIn(VolumesStep), "Released", p.StallCloud(), p.Bridge}
	},
	func(p *Pair) undertaking {
		r := p.Remote(p.Name, "remote")
		r.Answers(http.MethodGet, InState("Busy"))
		return undertaking{r.Step("", ""), "Busy", func() { r.Answers(http.MethodGet, InState("Gone")) }, r.Bridge}
	},
	func(p *Pair) undertaking {
		p.UnfenceLater()
		return undertaking{
			p.BuiltIn("fence: {gracePeriod: 1h}"),
			"draining",
			func() { p.Policy(p.BuiltIn("fence: {gracePeriod: 1s}")) },
			p.Bridge,
		}
	},
}

// All kinds go through it together, because the crash is the slow part.
func TestEveryBuiltInStepResumesStopsAndNeverTakesUnknownForClean(t *testing.T) {
	s, work := serial(t), map[*Cluster]undertaking{}
	for _, undertake := range undertakings {
		p := NewPair(serial(t), dying)
		u := undertake(p)
		work[p.Deleted(u.step)] = u
	}
	// An archive has an index, and a log for each call of the step.
	awaitCalls := func(v *Cluster, calls int) {
		s.Eventually(v.Secrets).Should(ConsistOf(HaveField("Data", HaveLen(1+calls))))
	}
	before := map[*Cluster]v1alpha1.StepStatus{}
	for v, u := range work {
		v.AwaitMessage(u.waiting)
		awaitCalls(v, 1)
		before[v] = v.Step("a")
	}

	// It can be called again after a crash, and goes on from its record.
	whileControllerIsDown(s, func() {})
	for v, u := range work {
		awaitCalls(v, 2)
		v.AwaitMessage(u.waiting)
		s.Expect(v.Step("a").Attempts).
			To(ConsistOf(And(HaveField("StartedAt", before[v].Attempts[0].StartedAt), HaveField("Result", BeNil()))))
		s.Expect(v.Step("a").Record).To(BeComparableTo(before[v].Record, cmpopts.IgnoreFields(v1alpha1.Record{}, "Revision")))
	}

	// It stops when told, and keeps its log.
	for v, u := range work {
		v.Override("retry", "a")
		s.Expect(v.Ended("a", 1)).
			To(And(EndedAs(v1alpha1.OutcomeInterrupted, "Stopped"), HaveField("Result.Message", ContainSubstring(u.waiting))))
		s.Expect(v.Logs("--attempt=1")).To(ContainSubstring(u.waiting))
	}

	// It never reports unknown as clean, not even when all is clean.
	var mends []func()
	for v, u := range work {
		v.AwaitMessage("attempt 2: ", u.waiting)
		mends = append(mends, u.bridge.Cut())
		u.let()
		v.Override("retry", "a")
	}
	for v := range work {
		s.Eventually(v.Message).Should(MatchRegexp("EOF|connection reset|broken pipe"))
	}
	s.Consistently(func(g Gomega) {
		for v := range work {
			g.Expect(v.Step("a").Phase.Ended()).To(BeFalse())
		}
	}).Should(Succeed())
	for _, mend := range mends {
		mend()
	}
	for v := range work {
		v.ExpectReleased(v1alpha1.PhaseSucceeded)
	}
}
