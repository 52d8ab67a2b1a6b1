package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
)

var regions = strings.Fields(
	`us-east-1 us-east-2 us-west-1 us-west-2 ca-central-1 sa-east-1 eu-west-2 eu-west-3 eu-central-1
	eu-north-1 ap-south-1 ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-southeast-1 ap-southeast-2`,
)

// workstation has the shipped teardown-cloud, and a mock to run it against.
type workstation struct {
	*WithT

	b    *testing.B
	box  tools.Box
	mock *awscloud.Cloud
	tool string
}

func newWorkstation(b *testing.B) workstation {
	w := workstation{WithT: NewWithT(b), b: b}
	root, err := localcluster.Root(b.Context())
	w.Expect(err).NotTo(HaveOccurred())
	tool, err := image.Of(b.Context(), root, image.CloudTool, runtime.GOARCH)
	w.Expect(err).NotTo(HaveOccurred())
	w.mock, err = awscloud.Start(b.Context(), io.Discard)
	w.Expect(err).NotTo(HaveOccurred())
	b.Cleanup(w.mock.Stop)
	b.ReportMetric(0, "ns/op")
	w.box, w.tool = tools.Box{Root: root, Progress: os.Stderr}, tool.Program()
	return w
}

func (w workstation) newAccount() *awscloud.Account {
	return w.mock.NewAccount(func(err error) { w.b.Error(err) })
}

// measure gives standard output. A program that finds something may fail, so its caller checks that.
func (w workstation) measure(
	account *awscloud.Account,
	program, args string,
) (output string, took time.Duration, peak float64) {
	var out, log strings.Builder
	command, keys := exec.CommandContext(w.b.Context(), program, strings.Fields(args)...), account.Credentials()
	command.Stdout, command.Stderr, command.Env = &out, &log, []string{
		"AWS_ACCESS_KEY_ID=" + keys["accessKeyID"], "AWS_SECRET_ACCESS_KEY=" + keys["secretAccessKey"],
		"AWS_ENDPOINT_URL=" + w.mock.Endpoint, "AWS_EC2_METADATA_DISABLED=true", "HOME=" + w.b.TempDir(),
		"HTTPS_PROXY=http://127.0.0.1:1",
	}
	start := time.Now()
	peak, _ = runForPeak(command)
	took = time.Since(start)
	w.Expect(out.String()).NotTo(BeEmpty(), log.String())
	return out.String(), took, peak
}

func withLatency(_ awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
	<-time.After(callLatency)
	return pass()
}

type toolsReport struct {
	Error     string
	Resources []struct{ ID, State string }
}

func (w workstation) read(output string) (report toolsReport) {
	w.Expect(json.Unmarshal([]byte(output), &report)).To(Succeed())
	w.Expect(report.Error).To(BeEmpty())
	return report
}

// BenchmarkCloudOrganisation gives every place the answers of one account and region, so that moto is not the limit.
func BenchmarkCloudOrganisation(b *testing.B) {
	const accounts = 30
	w := newWorkstation(b)
	management := w.newAccount()
	leaks := append(management.PlantVolumes("dead", 3), management.PlantClassicLoadBalancer("dead", "shop/web").IDs()...)
	management.PlantInfrastructure("living")
	management.PlantVolumes("living", 10)
	var mutex sync.Mutex
	var answers sync.Map
	pages := map[string]int{}
	for i := range accounts {
		account := management
		if i > 0 {
			account = w.newAccount()
			management.AddMember(account, "Audit")
		}
		account.EnableRegions(regions...)
		account.Intercept(func(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
			request := call.Name + call.Params.Encode() + string(call.Body)
			mutex.Lock()
			pages[account.ID+call.Region+request]++
			mutex.Unlock()
			if known, found := answers.Load(request); found {
				return known.(awscloud.Answer)
			}
			answer := pass()
			if !strings.HasPrefix(call.Name, "sts:") {
				answers.Store(request, answer)
			}
			return answer
		})
		account.Intercept(withLatency)
	}
	const command = "orphans --provider aws -o json --region "
	w.measure(management, w.tool, command+awscloud.Region)
	w.measure(management, w.tool, "account --provider aws --region all --org-role Audit")
	clear(pages)

	output, took, peak := w.measure(management, w.tool, command+"all --org-role Audit")

	w.Expect(len(w.read(output).Resources)).To(BeNumerically(">=", accounts*(len(regions)+1)*len(leaks)))
	var calls int
	for _, count := range pages {
		calls += count
	}
	inTurn := time.Duration(calls) * callLatency
	judge("`orphans` in 30 accounts of 17 regions", "40× sooner than one call at a time", inTurn >= 40*took,
		"%.1f s; its %d calls would take %.0f s one at a time: %.0f× sooner",
		took.Seconds(), calls, inTurn.Seconds(), inTurn.Seconds()/took.Seconds())
	judge("Its memory", "Less than 200 MiB", peak < 200, "Peak %.0f MiB", peak)
	most := slices.Max(slices.Collect(maps.Values(pages)))
	judge("Its list calls", "One for each page", most == 1, "No page is asked for more than %d times", most)
}

func BenchmarkCloudClusters(b *testing.B) {
	w := newWorkstation(b)
	clean := func(count int) time.Duration {
		account := w.newAccount()
		var ids, leaks []string
		for i := range count {
			ids = append(ids, fmt.Sprint("dead-", i))
			leaks = slices.Concat(
				leaks,
				account.PlantVolumes(ids[i], 3),
				account.PlantClassicLoadBalancer(ids[i], "shop/web").IDs(),
			)
		}
		account.Intercept(withLatency)
		flags := " --provider aws --disks all --region " + awscloud.Region + " --cluster-id " + strings.Join(ids, ",")
		w.measure(account, w.tool, "list"+flags)
		_, took, _ := w.measure(account, w.tool, "delete --yes"+flags)
		w.Expect(account.Existing(leaks...)).To(BeEmpty())
		return took
	}

	one, twenty := clean(1), clean(20)

	judge("`delete` of 20 clusters with 5 resources each", "At most 1.5× the time for one", 2*twenty <= 3*one,
		"%.1f s, one cluster %.1f s: %.2f×", twenty.Seconds(), one.Seconds(), twenty.Seconds()/one.Seconds())
}

const nukeConfig = `
regions: [%[1]s]
account-blocklist: ["999999999999"]
resource-types:
  targets: [ELB, ELBv2, ELBv2TargetGroup, EC2SecurityGroup, EC2NetworkInterface, EC2Volume, EC2Snapshot]
accounts: {"%[2]s": {}}
endpoints:
- region: %[1]s
  services:
  - {service: ec2, url: "%[3]s"}
  - {service: elb, url: "%[3]s"}
  - {service: elbv2, url: "%[3]s"}
  - {service: sts, url: "%[3]s"}
  - {service: iam, url: "%[3]s"}
  - {service: "", url: "%[3]s"}
`

// BenchmarkCloudPeer compares a listing with the dry run of aws-nuke, less the pause that that makes first.
func BenchmarkCloudPeer(b *testing.B) {
	const pause = 3 * time.Second
	w := newWorkstation(b)
	w.Expect(w.box.Ensure(b.Context(), programs.AWSNuke)).To(Succeed())
	account := w.newAccount()
	volume, classic := account.PlantVolume("dead", "pvc-1"), account.PlantClassicLoadBalancer("dead", "shop/web")
	leaks := slices.Concat(classic.IDs(), account.PlantNetworkLoadBalancer("dead", "shop/db").IDs(),
		account.PlantApplicationLoadBalancer("dead", "shop/ingress").IDs(), []string{
			volume, account.PlantSnapshot("dead", "snapshot-1", volume), account.PlantNetworkInterface("dead"),
			account.PlantManagedGroup("dead", "k8s-shop-db-0123456789"),
		})
	account.Intercept(func(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
		if call.Params.Get("Action") != "ListAccountAliases" {
			return pass()
		}
		return awscloud.Answer{Status: 200, Body: []byte(
			"<R><ListAccountAliasesResult><AccountAliases><member>bench</member></AccountAliases></ListAccountAliasesResult></R>",
		)}
	})
	account.Intercept(withLatency)
	config, keys := filepath.Join(b.TempDir(), "config"), account.Credentials()
	w.Expect(os.WriteFile(config, fmt.Appendf(nil, nukeConfig, awscloud.Region, account.ID, w.mock.Endpoint), 0o600)).
		To(Succeed())
	var ours, theirs string
	var ourTime, theirTime time.Duration
	for range 2 { // the mock remembers its answers
		ours, ourTime, _ = w.measure(
			account,
			w.tool,
			"list --provider aws -o json --cluster-id dead --disks all --snapshots all "+
				"--kinds LoadBalancer,TargetGroup,SecurityGroup,NetworkInterface,Volume,Snapshot --region "+awscloud.Region,
		)
		theirs, theirTime, _ = w.measure(account, w.box.Path("aws-nuke"), fmt.Sprintf(
			"--config %s --force --force-sleep 3 --default-region %s --access-key-id %s --secret-access-key %s",
			config, awscloud.Region, keys["accessKeyID"], keys["secretAccessKey"]))
	}
	var found, foundByPeer int
	for _, id := range leaks {
		// aws-nuke names a load balancer or a target group by the middle of its ARN.
		if parts := strings.Split(id, "/"); strings.Contains(theirs, parts[max(0, len(parts)-2)]) {
			foundByPeer++
		}
		if strings.Contains(ours, id) {
			found++
		}
	}
	w.read(ours)
	w.Expect(foundByPeer).NotTo(BeZero(), theirs)
	judge("`list` beside the dry run of aws-nuke", "Faster, and finds each leak that it finds",
		ourTime < theirTime-pause && found == len(leaks), "%.2f s and %d of %d leaks; aws-nuke %.2f s and %d",
		ourTime.Seconds(), found, len(leaks), (theirTime - pause).Seconds(), foundByPeer)
}
