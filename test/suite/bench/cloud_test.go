package bench

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
)

const (
	callLatency = 50 * time.Millisecond
	deadCluster = "dead"
)

// slowAccount adds latency to each call, and measures one run of teardown-cloud at a time.
type slowAccount struct {
	*WithT
	*awscloud.Account
	b       *testing.B
	program string

	// turn lets one call in at a time, if run.serial asks for that.
	turn sync.Mutex
	mu   sync.Mutex
	run  cloudRun
	// inFlight calls have kept the account busy since busySince.
	inFlight  int
	busySince time.Time
}

type cloudRun struct {
	serial bool
	// busy is the part of took in which a call was under way. The rest is the pauses between listings.
	took, busy time.Duration
	peak       float64
	calls      int
	passes     int
	// listings counts how often each request was made.
	listings map[string]int
}

func BenchmarkCloud(b *testing.B) {
	w := newWorkstation(b)
	open := func(others int) *slowAccount {
		a := &slowAccount{WithT: w.WithT, b: b, program: w.tool, Account: w.newAccount()}
		a.plantOthers(others)
		a.Intercept(a.delay)
		return a
	}

	small, account := open(500).delete(50, false), open(5000)
	ours, serial := account.delete(500, false), account.delete(500, true)
	refused := account.Throttle("ec2", 20, 100)
	throttled := account.delete(500, false)

	const what, goal = "`teardown-cloud delete` of 500 resources among 5000", "8× faster than one call at a time"
	judge(what, goal, serial.took >= 8*ours.took, "%.1f s, one call at a time %.1f s: %.2f× faster",
		ours.took.Seconds(), serial.took.Seconds(), serial.took.Seconds()/ours.took.Seconds())
	judge("The same, without the pauses between listings", goal, serial.busy >= 8*ours.busy,
		"%.1f s, one call at a time %.1f s: %.2f× faster",
		ours.busy.Seconds(), serial.busy.Seconds(), serial.busy.Seconds()/ours.busy.Seconds())
	passes, most := ours.passes, slices.Max(slices.Collect(maps.Values(ours.listings)))
	judge("Its list calls", "One for each page and pass", most <= passes,
		"%d passes; none of %d pages is asked for more than %d times", passes, len(ours.listings), most)
	judge("Its memory", "Less than 50 MiB", ours.peak < 50, "Peak %.0f MiB", ours.peak)
	judge("From 50 among 500 to 500 among 5000", "At most 12×", ours.busy <= 12*small.busy && ours.took <= 12*small.took,
		"%.1f× the time, and %.1f× without the pauses",
		ours.took.Seconds()/small.took.Seconds(), ours.busy.Seconds()/small.busy.Seconds())
	judge("The same 500, when EC2 allows 20 calls a second", "Finishes, with under a tenth of its calls refused",
		10*int(refused.Load()) < throttled.calls, "%.1f s; %d of %d calls are refused",
		throttled.took.Seconds(), refused.Load(), throttled.calls)
}

// plantOthers gives living clusters 20 resources each.
func (a *slowAccount) plantOthers(count int) {
	for i := range count / 20 {
		cluster := fmt.Sprint("living-", i)
		a.PlantClassicLoadBalancer(cluster, "shop/web") // and its security group
		a.PlantNetworkInterface(cluster)
		a.PlantNetworkInterface(cluster)
		for j, volume := range a.PlantVolumes(cluster, 14)[:2] {
			a.PlantSnapshot(cluster, fmt.Sprint("snapshot-", j), volume)
		}
	}
}

func (a *slowAccount) delay(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
	if a.begin(call) {
		a.turn.Lock()
		defer a.turn.Unlock()
	}
	defer a.end()
	<-time.After(callLatency)
	return pass()
}

func (a *slowAccount) begin(call awscloud.Call) (serial bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.inFlight++; a.inFlight == 1 {
		a.busySince = time.Now()
	}
	if call.Reads() && !strings.HasPrefix(call.Name, "sts:") {
		a.run.listings[call.Name+call.Params.Encode()+string(call.Body)]++
	}
	if call.Name == "eks:ListClusters" { // once in each listing
		a.run.passes++
	}
	return a.run.serial
}

func (a *slowAccount) end() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.inFlight--; a.inFlight == 0 {
		a.run.busy += time.Since(a.busySince)
	}
}

// delete plants the dead cluster's volumes and snapshots, and runs the shipped binary.
func (a *slowAccount) delete(count int, serial bool) cloudRun {
	leaks := a.PlantVolumes(deadCluster, count-count/10)
	for i := range count / 10 {
		leaks = append(leaks, a.PlantSnapshot(deadCluster, fmt.Sprint("snapshot-", i), leaks[i]))
	}
	credentials := a.b.TempDir()
	for key, value := range a.Credentials() {
		a.Expect(os.WriteFile(filepath.Join(credentials, key), []byte(value), 0o600)).To(Succeed())
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(a.b.Context(), a.program, append(args, "--provider=aws", "--region="+awscloud.Region,
			"--endpoint="+a.Endpoint, "--credentials="+credentials, "--cluster-id="+deadCluster, "--disks=all",
			"--snapshots=all")...)
		cmd.Env = []string{"AWS_EC2_METADATA_DISABLED=true"}
		return cmd
	}
	// The mock remembers its answers. Its own time for the first of them is not to be counted.
	a.run = cloudRun{listings: map[string]int{}}
	listed, _ := command("list").CombinedOutput() // that it finds something is a failure too
	a.Expect(string(listed)).To(ContainSubstring(leaks[0]))
	var output strings.Builder
	cmd := command("delete", "--max-deletions=500", "--yes")
	cmd.Stdout, cmd.Stderr = &output, &output
	a.run = cloudRun{serial: serial, listings: map[string]int{}}
	calls, start := len(a.Calls()), time.Now()

	peak, err := runForPeak(cmd)

	a.Expect(err).NotTo(HaveOccurred(), output.String())
	a.run.took, a.run.peak, a.run.calls = time.Since(start), peak, len(a.Calls())-calls
	a.Expect(a.Existing(leaks...)).To(BeEmpty())
	return a.run
}

// runForPeak asks while the process lives. Its resource usage afterwards would include the memory of its parent.
func runForPeak(cmd *exec.Cmd) (mebibytes float64, _ error) {
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for ticks := time.Tick(20 * time.Millisecond); ; {
		select {
		case err := <-ended:
			return mebibytes, err
		case <-ticks:
			bytes, _ := fleet.PeakMemoryOf(cmd.Process) // it may have just ended
			mebibytes = max(mebibytes, float64(bytes)/mebibyte)
		}
	}
}
