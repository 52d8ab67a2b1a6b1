package aws

import (
	"net/http"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/awscloud"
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
	a.PlantRecords(zone, address("web.example.com", "A"), awscloud.OwnerRecord("a-web.example.com", prod, ""))
	a.PlantImageSnapshot(neighbour, "base-1")
	a.PlantImageSnapshot(neighbour, "base-2")
	return slices.Concat(a.plantEveryKind(prod), a.plantEveryKind(prod), []string{zone + "/web.example.com/A"})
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

	g.Expect(a.list(withDNS("--disks=all")...).states()).To(HaveLen(len(ids)))
	for name, pages := range map[string]int{
		"elb:DescribeLoadBalancers": 2, "elbv2:DescribeLoadBalancers": 4, "elbv2:DescribeTargetGroups": 4,
		"ec2:DescribeVolumes": 2, "ec2:DescribeSnapshots": 2, "route53:ListHostedZones": 2,
	} {
		g.Expect(a.count(name)).To(Equal(pages), name)
	}
	g.Expect(a.Calls()).To(ContainElement(And(
		HaveField("Name", "ec2:DescribeSnapshots"), HaveField("Params", HaveKeyWithValue("Owner.1", []string{"self"})))))
}

// K6
func TestAnyListingThatFailsOrIsNoListingFailsTheAttemptAndIsNamed(t *testing.T) {
	a, g := newAccount(t)
	a.plantTwoPagesOfEverything()
	forbid := func(call awscloud.Call) awscloud.Answer {
		return call.Refuse(http.StatusForbidden, "AccessDenied", "no")
	}
	sayNothing := func(awscloud.Call) awscloud.Answer { return awscloud.Answer{Status: http.StatusOK} }
	expectFailure := func(name, cause string, answer func(awscloud.Call) awscloud.Answer) {
		defer a.spoil(func(call awscloud.Call) bool {
			return call.Name == name && (call.IsLaterPage() || !slices.Contains(listings, name))
		}, answer)()
		g.Expect(a.delete(withDNS("--disks=all")...)).To(And(exitWith(exitUnknown),
			HaveField("Reason", "CloudRequestFailed"),
			HaveField("Error", HavePrefix(awscloud.Call{Name: name}.Action()+" failed: "+cause))), name)
	}

	for _, name := range append(listings, "elb:DescribeTags", "elbv2:DescribeTags", "elbv2:DescribeLoadBalancerAttributes") {
		expectFailure(name, "AccessDenied: no", forbid)
		expectFailure(name, "", sayNothing)
	}
	g.Expect(a.changes()).To(BeEmpty())
}

// K6
func TestASecondListingThatFailsIsNotClean(t *testing.T) {
	a, g := newAccount(t)
	a.after("ec2:DescribeVolumes", 1, func() {
		a.Inject(
			awscloud.Fault{Call: "ec2:DescribeVolumes", Times: awscloud.Always, Status: 403, Code: "UnauthorizedOperation"},
		)
	})

	g.Expect(a.list()).To(And(exitWith(exitUnknown), HaveField("Error", HavePrefix("ec2:DescribeVolumes failed"))))
}

// K6
func TestAServerErrorThatLastsEndsTheRun(t *testing.T) {
	a, g := newAccount(t)
	a.PlantVolumes(prod, 2)
	a.SetPageSize(1)
	a.Inject(awscloud.Fault{
		Call: "ec2:DescribeVolumes", LaterPages: true, Times: awscloud.Always, Status: 500, Code: "InternalError",
	})

	g.Expect(a.delete("--disks=all")).To(And(exitWith(exitUnknown),
		HaveField("Error", HavePrefix("ec2:DescribeVolumes failed: InternalError"))))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestBriefServerErrorsAreWaitedOut(t *testing.T) {
	a, g := newAccount(t)
	disk := a.PlantVolume(prod, "pvc-1")
	for _, name := range []string{"sts:GetCallerIdentity", "elb:DescribeLoadBalancers", "ec2:DeleteVolume"} {
		a.Inject(awscloud.Fault{Call: name, Times: 2, Status: 503, Code: "ServiceUnavailable"})
	}

	g.Expect(a.delete("--disks=all").states()).To(Equal(all("Deleted", disk)))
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

	g.Expect(a.delete("--disks=all").states()).To(Equal(all("Deleted", ids...)))
}

func TestADeletionThatIsForbiddenFailsTheRunButNotTheOthers(t *testing.T) {
	a, g := newAccount(t)
	disk, nic := a.PlantVolume(prod, "pvc-1"), a.PlantNetworkInterface(prod)
	a.Inject(awscloud.Fault{Call: "ec2:DeleteVolume", Times: awscloud.Always, Status: 403, Code: "UnauthorizedOperation"})

	g.Expect(a.delete("--disks=all")).To(And(exitWith(exitUnknown),
		HaveField("Error", ContainSubstring("ec2:DeleteVolume failed: UnauthorizedOperation"))))
	g.Expect(a.Existing(disk, nic)).To(ConsistOf(disk))
}

func TestAThrottledRunSlowsDownAndFinishes(t *testing.T) {
	a, g := newAccount(t)
	disks := a.PlantVolumes(prod, 40)
	refused := a.Throttle("ec2", 10, 3)
	a.Inject(awscloud.Fault{Call: "ec2:DeleteVolume", Times: 5, Status: 503, Code: "RequestLimitExceeded"})
	a.Inject(awscloud.Fault{Call: "elb:DescribeLoadBalancers", Times: 3, Status: 400, Code: "Throttling"})

	g.Expect(a.delete("--disks=all").states()).To(Equal(all("Deleted", disks...)))
	g.Expect(refused.Load()).To(BeNumerically("<", len(disks)))
}

// K8
func TestASecurityGroupThatIsRefusedForAWhileIsAwaited(t *testing.T) {
	a, g := newAccount(t)
	balancer := a.PlantClassicLoadBalancer(prod, "shop/web")
	a.Inject(awscloud.Fault{Call: "ec2:DeleteSecurityGroup", Times: 2, Status: 400, Code: "DependencyViolation"})

	result := a.delete()

	g.Expect(result.states()).To(Equal(all("Deleted", balancer.IDs()...)))
	g.Expect(result.Log).To(ContainSubstring("cannot be deleted now: ec2:DeleteSecurityGroup failed: DependencyViolation"))
}

// K8
func TestWhatIsStillListedAfterItsDeletionIsAwaitedAndNotAskedForAgain(t *testing.T) {
	a, g := newAccount(t)
	disks, balancer := a.PlantVolumes(prod, 2), a.PlantApplicationLoadBalancer(prod, "shop/ingress")
	classic := a.PlantClassicLoadBalancer(prod, "shop/web")
	a.ListAfterDeletion(disks[0], 3)
	a.ListAfterDeletion(classic.ID, 2)
	a.DeleteSlowly(disks[1], 2)
	a.DeleteSlowly(balancer.ID, 2)
	ids := slices.Concat(disks, balancer.IDs(), classic.IDs())

	g.Expect(a.delete("--disks=all").states()).To(Equal(all("Deleted", ids...)))
	g.Expect(a.Existing(ids...)).To(BeEmpty())
	g.Expect(a.changes()).To(HaveLen(len(ids)))
}

// K8
func TestWhatAppearsBetweenTwoListingsIsDeletedToo(t *testing.T) {
	a, g := newAccount(t)
	late := make(chan string, 1)
	a.after("ec2:DescribeVolumes", 1, func() { late <- a.PlantVolume(prod, "pvc-late") })

	g.Expect(a.delete("--disks=all").states()).To(Equal(all("Deleted", <-late)))
	g.Expect(a.count("ec2:DescribeVolumes")).To(Equal(4))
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
