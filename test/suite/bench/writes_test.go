package bench

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
)

// BenchmarkWrites counts from the deletion of the DemoCluster or the Extension to the receipt, events included. The
// write of the signed receipt comes after that.
func BenchmarkWrites(b *testing.B) {
	r := newBench(b)
	s, controller := r.newStopwatch(), r.launch()
	for _, trigger := range fleet.Triggers {
		count := func(length, script string) float64 {
			name := length + "-" + strings.ToLower(string(trigger))
			r.Expect(r.Client.Create(r.ctx, fleet.Policy(name, fleet.Shell(script), "a"))).To(Succeed())
			members := r.arm(controller, trigger, name, name, 1)
			if trigger == fleet.Gardener {
				r.Expect(members[0].Mark(r.ctx)).To(Succeed())
				r.awaitQuiet(controller)
			}
			before := r.requests(controller, writeMethods...)
			s.wave(members, r.delete)
			r.awaitQuiet(controller)
			r.Expect(members[0].Teardown(r.ctx)).To(hasWholeLogs)
			var signed v1alpha1.TeardownReceiptList
			r.Expect(r.Client.List(r.ctx, &signed, members[0].Selector())).To(Succeed())
			r.Expect(signed.Items).To(HaveLen(1))
			return r.requests(controller, writeMethods...) - before - 1
		}
		long, short := count("long", "sleep 12; echo done"), count("short", "echo done")
		judge(fmt.Sprintf("API writes for a teardown of one step: %s trigger", trigger), "At most 15", max(long, short) <= 15,
			"%.0f for a pod that runs 12 s, %.0f for one that ends at once; one more signs the receipt", long, short)
	}
}
