package aws

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

// optionalKinds has the permission without which each cannot be listed.
var optionalKinds = map[string]string{
	"InstanceProfile": "iam:ListInstanceProfiles", "AccessPoint": "elasticfilesystem:DescribeAccessPoints",
}

func TestAnOptionalKindThatIsDeniedIsNotSearchedUnlessKindsNamesIt(t *testing.T) {
	t.Parallel()
	for kind, permission := range optionalKinds {
		t.Run(kind, func(t *testing.T) {
			a, g := newAccount(t)
			a.Deny(permission)

			result := a.list()

			g.Expect(result).To(exitWith(exitClean))
			g.Expect(result.Looked[0].Kinds).To(And(ContainElement("Volume"), Not(ContainElement(kind))))
			g.Expect(result.Looked[0].NotSearched).To(ConsistOf(HavePrefix(kind + ": " + permission + " failed")))
			g.Expect(a.count(permission)).To(Equal(1), "the second listing does not ask again")

			result = a.list("--kinds=Volume," + kind)

			g.Expect(result).To(exitWith(exitUnknown))
			g.Expect(result.Looked[0].NotChecked).
				To(ConsistOf(And(HaveField("Kind", kind), HaveField("Permission", permission))))
		})
	}
}

func TestAnOptionalKindWhoseServiceFailsIsNotChecked(t *testing.T) {
	t.Parallel()
	for kind, permission := range optionalKinds {
		t.Run(kind, func(t *testing.T) {
			a, g := newAccount(t)
			a.Inject(awscloud.Fault{Call: permission, Times: awscloud.Always, Status: 400, Code: "Unexpected"})

			result := a.list()

			g.Expect(result).To(exitWith(exitUnknown))
			g.Expect(result.Looked[0].NotChecked).To(ConsistOf(HaveField("Kind", kind)))
		})
	}
}

func TestAddressesAndLaunchTemplatesThatAreDeniedAreNotChecked(t *testing.T) {
	a, g := newAccount(t)
	a.Deny("ec2:DescribeAddresses")
	a.Deny("ec2:DescribeLaunchTemplates")

	result := a.list()

	g.Expect(result).To(exitWith(exitUnknown))
	g.Expect(result.Looked[0].NotChecked).To(ConsistOf(
		HaveField("Permission", "ec2:DescribeAddresses"), HaveField("Permission", "ec2:DescribeLaunchTemplates")))
}

func TestWhatCanNoLongerBeListedIsNotReportedAsDeleted(t *testing.T) {
	a, g := newAccount(t)
	profile := a.PlantKarpenterProfile(awscloud.Region, prod, true)
	a.after("iam:DeleteInstanceProfile", 1, func() { a.Deny("iam:*") })

	g.Expect(a.delete()).To(And(exitWith(exitLeft),
		HaveField("Resources", ConsistOf(And(HaveField("ID", profile), HaveField("State", "Left"))))))
}

func TestAnAnswerOfEC2ThatIsNoListingIsNotChecked(t *testing.T) {
	a, g := newAccount(t)
	a.spoil(func(call awscloud.Call) bool {
		return call.Name == "ec2:DescribeAddresses" || call.Name == "ec2:DescribeLaunchTemplates"
	}, func(awscloud.Call) awscloud.Answer { return awscloud.Answer{Status: 200} })

	g.Expect(a.list().Looked[0].NotChecked).
		To(ConsistOf(HaveField("Kind", "FloatingIP"), HaveField("Kind", "LaunchTemplate")))
}
