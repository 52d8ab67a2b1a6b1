package aws

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

func (a *account) newMember(role string) *awscloud.Account {
	member := mock.NewAccount(func(err error) { a.t.Error(err) })
	a.AddMember(member, role)
	return member
}

func TestOneCommandFindsAndOnePlanCleansAWholeOrganisation(t *testing.T) {
	l, g := newLaptop(t)
	l.signOn(time.Hour)
	l.SetPageSize(2)
	shop, closed := l.newMember("Audit"), l.newMember("AnotherRole")
	shop.EnableRegions("us-east-2", "ap-south-1")
	shop.DenyRegion("ap-south-1")
	balancer, disk := l.PlantClassicLoadBalancer("ci-1", "shop/web"), shop.PlantVolumeIn("us-east-2", "ci-2", "pvc-1")
	shop.PlantInfrastructure("ci-3")
	living := shop.PlantVolume("ci-3", "pvc-1")
	other := shop.PlantVolume(prod, "pvc-1")

	found := l.enter(
		"orphans --provider aws --region all --org-role Audit --match ci-* --older-than 0s --disks all --out plan -o json",
	)

	g.Expect(found.Exit).To(Equal(exitUnknown))
	g.Expect(idsOf(found.Resources)).To(ConsistOf(append(balancer.IDs(), disk)))
	failed := slices.DeleteFunc(slices.Clone(found.Looked), func(p place) bool { return p.Error == "" })
	g.Expect(found.Looked).To(HaveLen(5))
	g.Expect(failed).To(ConsistOf(
		And(HaveField("Account", shop.ID), HaveField("Region", "ap-south-1"), HaveField("Kinds", BeEmpty())),
		And(HaveField("Account", closed.ID), HaveField("Error", ContainSubstring("sts:AssumeRole")))))
	plan, err := os.ReadFile(filepath.Join(l.home, "plan"))
	g.Expect(string(plan), err).
		NotTo(Or(ContainSubstring("secret-of"), ContainSubstring("session-of"), ContainSubstring("signed-on")))

	applied := l.enter("apply plan --yes -o json")

	g.Expect(applied).To(exitWith(exitClean))
	g.Expect(applied.states()).To(Equal(all("Deleted", append(balancer.IDs(), disk)...)))
	g.Expect(shop.Existing(living, other)).To(HaveLen(2))
}

func TestSeveralProfilesAreAskedSideBySideAndEachAccountOnce(t *testing.T) {
	l, g := newLaptop(t)
	second := l.newMember("")
	l.save(
		".aws/credentials",
		sharedFile("a", l.Credentials())+sharedFile("again", l.Credentials())+sharedFile("b", second.Credentials()),
	)
	disks := []string{l.PlantVolume("old", "pvc-1"), second.PlantVolume("older", "pvc-1")}

	found := l.enter("orphans --provider aws --region eu-west-1 --profile a,again,b,mistyped")

	g.Expect(found).To(And(exitWith(exitUnknown), HaveField("Out", And(
		MatchRegexp(`(?m)^old +`+l.ID), MatchRegexp(`(?m)^older +`+second.ID), MatchRegexp(`TOTAL +%d`, len(disks)),
		ContainSubstring("Not checked in any region: profile mistyped")))))
}

func TestTheFirstScreenHasEachDeadClusterWithItsCostDearestFirst(t *testing.T) {
	a, g := newAccount(t)
	a.PlantVolume("cheap", "pvc-1")
	a.PlantClassicLoadBalancer("dear", "shop/web")
	a.PlantVolume("dear", "pvc-1")
	a.PlantVolume(
		"none",
		"pvc-1",
		awscloud.Tags{awscloud.ClusterTag("none"): awscloud.Without, "KubernetesCluster": awscloud.Without},
	)
	a.PlantInfrastructure("living")
	a.PlantVolume("living", "pvc-1")
	prices := "--prices=" + a.file("\ufeffprices:\r\n- {provider: aws, kind: LoadBalancer, perMonth: 20} # ours\r\n"+
		"---\r\nprices: [{provider: aws, kind: Volume, perMonth: 1.5}]")

	g.Expect(a.runForPeople(t.Context(), "orphans", prices)).To(And(exitWith(exitLeft), HaveField("Out", MatchRegexp(
		`^CLUSTER +WHERE +LIFE +AGE +LEFT +USD/MONTH\n`+
			`dear +\d+/eu-west-1 +NoSign +\w+ +3 +21.50 \+ 1 without a price\n`+
			`cheap .* 1 +1.50\n\(cluster unknown\) .* 1 +1.50\nTOTAL +5 +24.50 \+ 1 without a price\n`))))
	// At list prices, a classic load balancer is 0.025 an hour, and a GiB of gp2 is 0.10 a month.
	g.Expect(a.run(t.Context(), "orphans").Out).
		To(MatchRegexp(`(?s)"id": "dear",[^}]*"monthlyCost": 18.35\b.*"id": "cheap"`))
}

func TestACellOfTheCSVStaysTextInASpreadsheet(t *testing.T) {
	a, g := newAccount(t)
	disk := a.PlantVolume("-1+1", `=HYPERLINK("x"),1`)

	rows, err := csv.NewReader(strings.NewReader(a.runForPeople(t.Context(), "orphans", "-o", "csv").Out)).ReadAll()

	g.Expect(rows, err).To(HaveLen(2))
	g.Expect(rows[1][:6]).To(Equal([]string{"'-1+1", a.ID, "eu-west-1", "Volume", disk, `'=HYPERLINK("x"),1`}))
}

func TestAStalePlanSparesWhatHasComeBackToLifeOrIntoUse(t *testing.T) {
	l, g := newLaptop(t)
	l.exportKeys()
	reborn, kept, free := l.PlantVolume("reborn", "pvc-1"), l.PlantVolume("old", "pvc-1"), l.PlantVolume("old", "pvc-2")
	serving := l.PlantClassicLoadBalancer("old", "shop/web")
	g.Expect(l.enter("list --provider aws --region eu-west-1 --cluster-id old,reborn --disks all --out plan")).
		To(exitWith(exitLeft))
	l.PlantInfrastructure("reborn")
	l.Register(serving, l.PlantMachine(awscloud.Tags{awscloud.ClusterTag("another"): "owned"}))
	plan, err := os.ReadFile(filepath.Join(l.home, "plan"))
	g.Expect(err).NotTo(HaveOccurred())

	l.save("forged", strings.ReplaceAll(string(plan), free, "vol-0123456789abcdef0"))
	g.Expect(l.enter("apply forged --yes")).
		To(And(exitWith(exitUnknown), HaveField("Log", ContainSubstring("have been edited"))))
	g.Expect(l.enter("apply plan")).To(And(exitWith(exitLeft), HaveField("Log", ContainSubstring("[y/N]"))))
	g.Expect(l.changes()).To(BeEmpty())

	l.save("plan", strings.Join(slices.DeleteFunc(strings.Split(string(plan), "\n"),
		func(line string) bool { return strings.Contains(line, kept) }), "\r\n"))
	g.Expect(l.enter("apply plan --yes")).To(exitWith(exitLeft))
	g.Expect(l.Existing(append(serving.IDs(), reborn, kept, free)...)).To(ConsistOf(append(serving.IDs(), reborn, kept)))
}

func TestAPlanIsNotAppliedToAnotherAccountOrAtAStrangersEndpoint(t *testing.T) {
	l, g := newLaptop(t)
	l.exportKeys()
	disk := l.PlantVolume("old", "pvc-1")
	g.Expect(l.enter("list --provider aws --region eu-west-1 --cluster-id old --disks all --out plan")).
		To(exitWith(exitLeft))
	l.save(".aws/credentials", sharedFile("other", l.newMember("").Credentials()))
	l.save(
		"elsewhere",
		`{"version": 1, "settings": {"provider": "aws", "endpoint": "https://cloud.invalid"}, "deletions": []}`,
	)

	g.Expect(l.enter("apply plan --yes --profile other -o json")).
		To(And(exitWith(exitUnknown), HaveField("Reason", "DifferentAccount")))
	g.Expect(l.enter("apply elsewhere --yes")).
		To(And(exitWith(exitUnknown), HaveField("Log", ContainSubstring("--endpoint"))))
	g.Expect(l.Exists(disk)).To(BeTrue())
}
