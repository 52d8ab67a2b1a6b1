package aws

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

func TestAfterCtrlCTheReportNamesWhatWentAndTheRestInOneLine(t *testing.T) {
	a, g := newAccount(t)
	const total, answered, inFlight = 40, 5, 16
	disks, turns := a.PlantVolumes(prod, total), make(chan struct{}, answered)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	a.Intercept(func(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
		if call.Reads() {
			return pass()
		}
		select {
		case turns <- struct{}{}:
			return pass()
		default:
		}
		// Each of the last calls has started because an earlier one had its answer.
		if a.count(call.Name) == answered+inFlight {
			interrupt()
		}
		<-ctx.Done()
		return call.Throttle()
	})

	result := a.runForPeople(ctx, "delete", "--cluster-id", prod, "--yes", allDisks)

	g.Expect(result).To(exitWith(exitUnknown))
	g.Expect(a.Existing(disks...)).To(HaveLen(total - answered))
	for _, disk := range disks {
		if !a.Exists(disk) {
			g.Expect(result.Out).To(MatchRegexp(disk + ".*the cloud has accepted its deletion"))
		}
	}
	g.Expect(strings.Count(result.Out, "the run ended before the answer")).To(Equal(inFlight))
	g.Expect(strings.Count(result.Out, "vol-")).To(Equal(answered + inFlight))
	g.Expect(result.Out).To(ContainSubstring("Not yet asked to be deleted: 19 resources; run the command again.\n"))
}

func TestAThrottledRunObeysItsWaitAndShowsItsProgress(t *testing.T) {
	a, g := newAccount(t)
	disks := a.PlantVolumes(prod, 40)
	var first, last atomic.Pointer[time.Time]
	// Without the limit, the others would be tried for 15 seconds.
	a.spoil(func(call awscloud.Call) bool { return !call.Reads() }, func(call awscloud.Call) awscloud.Answer {
		last.Store(new(time.Now()))
		if first.CompareAndSwap(nil, new(time.Now())) {
			return awscloud.Answer{Status: http.StatusOK} // at once, however busy the mock is
		}
		return call.Throttle()
	})

	result := a.delete(allDisks, "--wait=5s")

	g.Expect(last.Load().Sub(*first.Load())).To(BeNumerically("<", 10*time.Second))
	g.Expect(result).To(And(exitWith(exitLeft), HaveField("Log", MatchRegexp(`deleting Volume vol-\w+ \(1 of 40\)`))))
	g.Expect(result.states()).To(And(HaveLen(len(disks)), ContainElement(ContainSubstring("has accepted its deletion"))))
}
