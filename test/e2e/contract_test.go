package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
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
var undertakings = []func(*pair) undertaking{
	func(p *pair) undertaking {
		p.inside.apply(configMap("slow", "finalizers: [example.com/slow]"))
		return undertaking{p.builtIn(sweepOf("cm")), "example.com/slow", func() { p.inside.setFinalizers("cm -n NAME slow") }, p.bridge}
	},
	func(p *pair) undertaking {
		p.inside.loadBalancer("web")
		return undertaking{p.builtIn(loadBalancersStep), cleanupFinalizer, p.stallCloud(), p.bridge}
	},
	func(p *pair) undertaking {
		p.inside.disk("data", corev1.PersistentVolumeReclaimDelete)
		return undertaking{p.builtIn(volumesStep), "Released", p.stallCloud(), p.bridge}
	},
	func(p *pair) undertaking {
		r := p.remote(p.name, "remote")
		r.answers(http.MethodGet, inState("Busy"))
		return undertaking{r.step("", ""), "Busy", func() { r.answers(http.MethodGet, inState("Gone")) }, r.bridge}
	},
	func(p *pair) undertaking {
		p.unfenceLater()
		return undertaking{p.builtIn("fence: {gracePeriod: 1h}"), "draining", func() { p.policy(p.builtIn("fence: {gracePeriod: 1s}")) }, p.bridge}
	},
}

// All kinds go through it together, because the crash is the slow part.
func testContractOfBuiltInSteps(t *testing.T) {
	s, work := serial(t), map[*victim]undertaking{}
	for _, undertake := range undertakings {
		p := paired(serial(t))
		u := undertake(p)
		work[p.deleted(u.step)] = u
	}
	// An archive has an index, and a log for each call of the step.
	awaitCalls := func(v *victim, calls int) {
		s.Eventually(v.secrets).Should(ConsistOf(HaveField("Data", HaveLen(1+calls))))
	}
	before := map[*victim]v1alpha1.StepStatus{}
	for v, u := range work {
		v.awaitMessage(u.waiting)
		awaitCalls(v, 1)
		before[v] = v.step("a")
	}

	// It can be called again after a crash, and goes on from its record.
	s.killController()
	for v, u := range work {
		awaitCalls(v, 2)
		v.awaitMessage(u.waiting)
		s.Expect(v.step("a").Attempts).To(ConsistOf(And(HaveField("StartedAt", before[v].Attempts[0].StartedAt), HaveField("Result", BeNil()))))
		s.Expect(v.step("a").Record).To(BeComparableTo(before[v].Record, cmpopts.IgnoreFields(v1alpha1.Record{}, "Revision")))
	}

	// It stops when told, and keeps its log.
	for v, u := range work {
		v.override("retry", "a")
		s.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeInterrupted, "Stopped"), HaveField("Result.Message", ContainSubstring(u.waiting))))
		s.Expect(v.logs("--attempt=1")).To(ContainSubstring(u.waiting))
	}

	// It never reports unknown as clean, not even when all is clean.
	var mends []func()
	for v, u := range work {
		v.awaitMessage("attempt 2: ", u.waiting)
		mends = append(mends, u.bridge.Cut())
		u.let()
		v.override("retry", "a")
	}
	for v := range work {
		s.Eventually(v.message).Should(MatchRegexp("EOF|connection reset|broken pipe"))
	}
	s.Consistently(func(g Gomega) {
		for v := range work {
			g.Expect(v.step("a").Phase.Ended()).To(BeFalse())
		}
	}).Should(Succeed())
	for _, mend := range mends {
		mend()
	}
	for v := range work {
		v.expectReleased(v1alpha1.PhaseSucceeded)
	}
}

func testExampleOfEverything(t *testing.T) {
	p := paired(serial(t))
	p.unfenceLater()
	r := p.remote(workNamespace, "inventory")
	r.answers(http.MethodGet, inState("Retiring"), inState("Retired"))
	example, err := os.ReadFile(filepath.Join(p.env.Tools.Root, "example", "policy-everything.yaml"))
	p.Expect(err).NotTo(HaveOccurred())
	p.Expect(p.try(strings.ReplaceAll(string(example), "https://inventory.example.com", r.bridge.URL()), "kubectl", "apply", "-f", "-")).To(ContainSubstring("/everything"))
	web := p.inside.loadBalancer("web")
	_, volume := p.inside.disk("data", corev1.PersistentVolumeReclaimDelete)
	p.inside.define("Widget", "example.com/cluster: NAME")
	p.inside.apply(labelled("v1", "Namespace", "NAME", "example.com/cluster: NAME", ""), custom("Widget", "NAME/w", ""))
	resume := p.stallCloud()
	v := p.cluster(func(object *unstructured.Unstructured) { object.SetLabels(map[string]string{"teardown": "everything"}) })
	p.delete(v.holder)
	v.awaitMessage("load-balancers", cleanupFinalizer)

	p.killController()
	// The Service goes while nobody is watching, so only the record knows of it.
	resume()

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.teardown().Status.Steps).To(And(HaveLen(6), HaveEach(HaveField("Attempts", HaveLen(1)))))
	p.Expect(append(cloud.LoadBalancers(p.name), cloud.Disks(p.name)...)).To(BeEmpty())
	p.Expect(p.inside.names("ns,crd -l example.com/cluster=NAME")).To(BeEmpty())
	p.Expect(v.record("load-balancers").Assets).To(ConsistOf(asset("/web", v1alpha1.AssetGone, addressOf(web))))
	p.Expect(v.record("volumes").Assets).To(ConsistOf(asset(volume.Name, v1alpha1.AssetGone, volume.Spec.CSI.VolumeHandle)))
	p.Expect(r.got(http.MethodPost)).To(ConsistOf(HaveField("URI", "/clusters/"+string(v.uid)+"/retire")))
	p.Expect(v.logs()).To(containAll("installed ValidatingAdmissionPolicy", "deleted Namespace "+p.name, "deleting api."+p.name, `the state is "Retired"`))
}
