package aws

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

var listings = []string{
	"elb:DescribeLoadBalancers", "elbv2:DescribeLoadBalancers", "elbv2:DescribeTargetGroups",
	"ec2:DescribeSecurityGroups", "ec2:DescribeNetworkInterfaces", "ec2:DescribeVolumes", "ec2:DescribeSnapshots",
	"ec2:DescribeImages", "route53:ListHostedZones", "route53:ListResourceRecordSets",
}

// plantTwoPagesOfEverything gives the IDs of what can be deleted.
func (a *account) plantTwoPagesOfEverything() []string {
	a.SetPageSize(1)
	a.PlantZone("example.org", false)
	zone := a.PlantZone("example.com", false)
	a.PlantRecords(zone, dangling("web.example.com", "A"), awscloud.OwnerRecord("a-web.example.com", prod, ""))
	a.PlantImageSnapshot(neighbour, "base-1")
	a.PlantImageSnapshot(neighbour, "base-2")
	return slices.Concat(a.plantEveryKind(prod), a.plantEveryKind(prod), []string{zone + "/web.example.com/A"})
}

func forbid(call awscloud.Call) awscloud.Answer {
	return call.Refuse(http.StatusForbidden, "AccessDenied", "no")
}

// spoil answers the calls that match, until the result is called.
func (a *account) spoil(matches func(awscloud.Call) bool, answer func(awscloud.Call) awscloud.Answer) (stop func()) {
	stopped := make(chan struct{})
	a.Intercept(func(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
		select {
		case <-stopped:
		default:
			if matches(call) {
				return answer(call)
			}
		}
		return pass()
	})
	return func() { close(stopped) }
}

func TestEveryPageIsReadOnce(t *testing.T) {
	a, g := newAccount(t)
	ids := a.plantTwoPagesOfEverything()

	g.Expect(a.list(withDNS(allDisks)...).states()).To(HaveLen(len(ids)))
	for name, pages := range map[string]int{
		"elb:DescribeLoadBalancers": 2, "elbv2:DescribeLoadBalancers": 4, "elbv2:DescribeTargetGroups": 4,
		"route53:ListHostedZones": 2,
		// The search reads all disks once more, also the neighbour's two snapshots.
		"ec2:DescribeVolumes": 2 + 2, "ec2:DescribeSnapshots": 2 + 4,
	} {
		g.Expect(a.count(name)).To(Equal(pages), name)
	}
	g.Expect(a.Calls()).To(ContainElement(And(
		HaveField("Name", "ec2:DescribeSnapshots"), HaveField("Params", HaveKeyWithValue("Owner.1", []string{"self"})))))
}

func TestAnyListingThatFailsOrIsNoListingIsNotCheckedAndIsNamed(t *testing.T) {
	a, g := newAccount(t)
	a.plantTwoPagesOfEverything()
	sayNothing := func(awscloud.Call) awscloud.Answer { return awscloud.Answer{Status: http.StatusOK} }
	expectFailure := func(name, cause string, answer func(awscloud.Call) awscloud.Answer) {
		defer a.spoil(func(call awscloud.Call) bool {
			return call.Name == name && (call.IsLaterPage() || !slices.Contains(listings, name))
		}, answer)()
		args := []string{allDisks}
		if strings.HasPrefix(name, "route53:") { // its calls are slow
			args = withDNS(args...)
		}
		g.Expect(a.list(args...)).To(And(exitWith(exitUnknown), HaveField("Reason", "CloudRequestFailed"),
			HaveField("Error", And(HavePrefix(awscloud.Call{Name: name}.Action()+" failed: "+cause),
				ContainSubstring("(not checked: ")))), name)
	}

	for _, name := range append(listings, "elb:DescribeTags", "elbv2:DescribeTags", "elbv2:DescribeTargetHealth",
		"elbv2:DescribeLoadBalancerAttributes") {
		expectFailure(name, "AccessDenied: no", forbid)
		expectFailure(name, "", sayNothing)
	}
}

func TestASecondListingThatFailsIsNotClean(t *testing.T) {
	a, g := newAccount(t)
	const name = "ec2:DescribeNetworkInterfaces"
	a.after(name, 1, func() { a.Deny(name) })

	g.Expect(a.list()).To(And(exitWith(exitUnknown), HaveField("Error", HavePrefix(name+" failed"))))
}

func TestAServerErrorThatLastsEndsTheRun(t *testing.T) {
	a, g := newAccount(t)
	a.PlantVolumes(prod, 2)
	a.SetPageSize(1)
	a.Inject(awscloud.Fault{
		Call: "ec2:DescribeVolumes", LaterPages: true, Times: awscloud.Always, Status: 500, Code: "InternalError",
	})

	g.Expect(a.delete(allDisks)).To(And(exitWith(exitUnknown),
		HaveField("Error", HavePrefix("ec2:DescribeVolumes failed: InternalError"))))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestBriefServerErrorsAreWaitedOut(t *testing.T) {
	a, g := newAccount(t)
	disk := a.PlantVolume(prod, "pvc-1")
	for _, name := range []string{"sts:GetCallerIdentity", "elb:DescribeLoadBalancers", "ec2:DeleteVolume"} {
		a.Inject(awscloud.Fault{Call: name, Times: 2, Status: 503, Code: "ServiceUnavailable"})
	}

	g.Expect(a.delete(allDisks).states()).To(Equal(all("Deleted", disk)))
}

func TestADeletionWhoseAnswerIsLostIsNoFailure(t *testing.T) {
	a, g := newAccount(t)
	ids := a.plantEveryKind(prod)
	a.Intercept(func(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
		first := !call.Reads() && a.count(call.Name) == 1
		if answer := pass(); !first {
			return answer
		}
		return call.Refuse(http.StatusBadGateway, "BadGateway", "")
	})

	g.Expect(a.delete(allDisks, allSnapshots).states()).To(Equal(all("Deleted", ids...)))
}

func TestWhatMayNotBeDeletedIsLeftAndTheOthersGo(t *testing.T) {
	a, g := newAccount(t)
	disks, balancer := a.PlantVolumes(prod, 3), a.PlantClassicLoadBalancer(prod, "shop/web")
	a.spoil(func(call awscloud.Call) bool { return call.Params.Get("VolumeId") == disks[0] }, forbid)

	result := a.delete(allDisks)

	expected := all("Deleted", append(balancer.IDs(), disks[1:]...)...)
	expected[disks[0]] = "Left: ec2:DeleteVolume failed: AccessDenied: no"
	g.Expect(result).To(exitWith(exitLeft))
	g.Expect(result.states()).To(Equal(expected))
	g.Expect(a.Existing(append(balancer.IDs(), disks...)...)).To(ConsistOf(disks[0]))
	g.Expect(a.changes()).To(HaveLen(len(expected)))
}

func TestAThrottledRunSlowsDownAndFinishes(t *testing.T) {
	a, g := newAccount(t)
	disks := a.PlantVolumes(prod, 40)
	refused := a.Throttle("ec2", 10, 3)
	a.Inject(awscloud.Fault{Call: "ec2:DeleteVolume", Times: 5, Status: 503, Code: "RequestLimitExceeded"})
	a.Inject(awscloud.Fault{Call: "elb:DescribeLoadBalancers", Times: 3, Status: 400, Code: "Throttling"})

	g.Expect(a.delete(allDisks).states()).To(Equal(all("Deleted", disks...)))
	g.Expect(refused.Load()).To(BeNumerically("<", len(disks)))
}

func TestASecurityGroupThatIsRefusedForAWhileIsAwaited(t *testing.T) {
	a, g := newAccount(t)
	balancer := a.PlantClassicLoadBalancer(prod, "shop/web")
	a.Inject(awscloud.Fault{Call: "ec2:DeleteSecurityGroup", Times: 2, Status: 400, Code: "DependencyViolation"})

	result := a.delete()

	g.Expect(result.states()).To(Equal(all("Deleted", balancer.IDs()...)))
	g.Expect(result.Log).To(ContainSubstring("cannot be deleted now: ec2:DeleteSecurityGroup failed: DependencyViolation"))
}

func TestWhatIsStillListedAfterItsDeletionIsAwaitedAndNotAskedForAgain(t *testing.T) {
	a, g := newAccount(t)
	disks, balancer := a.PlantVolumes(prod, 2), a.PlantApplicationLoadBalancer(prod, "shop/ingress")
	classic := a.PlantClassicLoadBalancer(prod, "shop/web")
	a.ListAfterDeletion(disks[0], 3)
	a.ListAfterDeletion(classic.ID, 2)
	a.DeleteSlowly(disks[1], 2)
	a.DeleteSlowly(balancer.ID, 2)
	ids := slices.Concat(disks, balancer.IDs(), classic.IDs())

	g.Expect(a.delete(allDisks).states()).To(Equal(all("Deleted", ids...)))
	g.Expect(a.Existing(ids...)).To(BeEmpty())
	g.Expect(a.changes()).To(HaveLen(len(ids)))
}

func TestWhatAppearsBetweenTwoListingsIsDeletedToo(t *testing.T) {
	a, g := newAccount(t)
	late := make(chan string, 1)
	a.after("ec2:DescribeNetworkInterfaces", 1, func() { late <- a.PlantNetworkInterface(prod) })

	g.Expect(a.delete().states()).To(Equal(all("Deleted", <-late)))
	g.Expect(a.count("ec2:DescribeNetworkInterfaces")).To(Equal(4))
}

func TestALoadBalancerThatVanishesBetweenTwoCallsHidesNoOther(t *testing.T) {
	a, g := newAccount(t)
	var classic, network []string
	for range 22 {
		classic = append(classic, a.PlantClassicLoadBalancer(prod, "shop/web").ID)
	}
	for range 3 {
		network = append(network, a.PlantNetworkLoadBalancer(prod, "shop/db").ID)
	}
	a.after("elb:DescribeLoadBalancers", 1, func() { a.Remove(classic[0]) })
	a.after("elbv2:DescribeLoadBalancers", 1, func() { a.Remove(network[0]) })
	a.Intercept(func(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
		if call.Params.Get("LoadBalancerArn") == network[1] {
			a.Remove(network[1])
		}
		return pass()
	})

	g.Expect(a.list("--kinds=LoadBalancer").states()).To(Equal(
		all("Left: it can be deleted", slices.Concat(classic[1:], network[2:])...)))
}
