package aws

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

// leaks is one of everything that has to go, beside what has to stay.
type leaks struct {
	*account

	going, staying []string
	zone           string
	args           []string
}

var (
	ownRecords = records{
		dangling("web.example.com", "A"),
		mark("web.example.com", prod),
		mark("a-web.example.com", prod),
	}
	otherRecords = records{dangling("shop.example.com", "A"), mark("a-shop.example.com", neighbour)}
)

func plantLeaks(a *account) leaks {
	disks := a.PlantVolumes(prod, 2)
	snapshot := a.PlantSnapshot(prod, "snapshot-1", disks[0])
	l := leaks{
		account: a, zone: a.PlantZone("example.com", false),
		going: slices.Concat(a.PlantClassicLoadBalancer(prod, "shop/web").IDs(),
			a.PlantNetworkLoadBalancer(prod, "shop/db").IDs(), []string{disks[0], snapshot, a.PlantNetworkInterface(prod)}),
		staying: []string{disks[1], a.PlantVolume(neighbour, "pvc-1")},
		args: withDNS(
			a.inventory(meantToGo("Volume", disks[0]), meantToStay("Volume", disks[1]), meantToGo("Snapshot", snapshot))),
	}
	a.PlantRecords(l.zone, slices.Concat(ownRecords, otherRecords)...)
	return l
}

func (l leaks) expectToFinish(g *WithT) {
	g.Expect(l.delete(l.args...)).To(And(exitWith(exitClean), HaveField("Gone", HaveLen(2))))
	g.Expect(l.Existing(slices.Concat(l.going, l.staying)...)).To(Equal(l.staying))
	g.Expect(l.Records(l.zone)).To(ConsistOf(otherRecords))
}

// killAt ends a run at the nth call of a name. Calls run side by side, so only that is the same in each run.
func (l leaks) killAt(name string, nth int, takesEffect bool) result {
	ctx, kill := context.WithCancel(l.t.Context())
	defer kill()
	ended := make(chan struct{})
	defer close(ended)
	var count atomic.Int64
	l.Intercept(func(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
		if call.Name != name || count.Add(1) != int64(nth) {
			return pass()
		}
		if takesEffect {
			pass()
		}
		kill()
		<-ended
		return call.Refuse(http.StatusBadGateway, "Killed", "nobody reads this")
	})
	return l.run(ctx, "delete", append(l.args, "--cluster-id", prod, "--yes")...)
}

func TestKilledAtAnyCallAndRunAgainItEndsInTheSameState(t *testing.T) {
	a, g := newAccount(t)
	plantLeaks(a).expectToFinish(g)

	counts := map[string]int{}
	for _, call := range a.Calls() {
		counts[call.Name]++
		nth := counts[call.Name]
		for moment, takesEffect := range map[string]bool{"before": false, "after": true} {
			if takesEffect && call.Reads() {
				continue // it has no effect, so this is the same kill as the one before it
			}
			t.Run(fmt.Sprint(moment, " ", call.Name, " ", nth), func(t *testing.T) {
				a, g := newAccount(t)
				leaks := plantLeaks(a)

				g.Expect(leaks.killAt(call.Name, nth, takesEffect)).To(exitWith(exitUnknown))

				g.Expect(a.Records(leaks.zone)).To(Or(ConsistOf(otherRecords), HaveLen(len(ownRecords)+len(otherRecords))))
				leaks.expectToFinish(g)
			})
		}
	}
}
