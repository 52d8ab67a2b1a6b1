package aws

import (
	"maps"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

func (a *account) listVPC(id string) result { return a.run(a.t.Context(), "list", "--vpc", id) }

func TestAllThatHoldsAVPCIsNamedAndNothingOfAnother(t *testing.T) {
	a, g := newAccount(t)
	vpc, holders := a.PlantHeldNetwork()
	a.PlantHeldNetwork()
	a.SetPageSize(2)

	result := a.listVPC(vpc)

	g.Expect(result).To(And(exitWith(exitLeft), HaveField("Error", "")))
	// A NAT gateway has an interface too.
	g.Expect(idsOf(result.Resources)).To(ConsistOf(append(matchersOf(holders), HavePrefix("eni-"))))
	g.Expect(result.states()).To(HaveKeyWithValue(holders["interface"], "Left: it is attached to "+holders["machine"]))
	g.Expect(a.actions()).To(ConsistOf(documentedActions(g, "vpc")))
}

func matchersOf(ids map[string]string) (matchers []OmegaMatcher) {
	for _, id := range slices.Sorted(maps.Values(ids)) {
		matchers = append(matchers, Equal(id))
	}
	return matchers
}

func TestWhatGoesWithItsVPCDoesNotHoldIt(t *testing.T) {
	a, g := newAccount(t)

	g.Expect(a.listVPC(a.PlantNetwork(nil))).To(And(exitWith(exitClean), HaveField("Resources", BeEmpty())))
}

func TestAVPCWhosePartsCannotAllBeListedIsNotChecked(t *testing.T) {
	a, g := newAccount(t)
	vpc, holders := a.PlantHeldNetwork()
	a.Deny("ec2:DescribeVpcEndpoints")

	result := a.listVPC(vpc)

	g.Expect(result).To(And(exitWith(exitUnknown), HaveField("Error", HavePrefix("ec2:DescribeVpcEndpoints failed"))))
	g.Expect(idsOf(result.Resources)).To(ContainElement(holders["subnet"]))
}

func TestAVPCsIDIsNeverAPattern(t *testing.T) {
	a, g := newAccount(t)
	vpc := a.PlantNetwork(nil)

	for _, id := range []string{"vpc-*", "*", vpc[:len(vpc)-1] + "?"} {
		g.Expect(a.runForPeople(t.Context(), "list", "--vpc", id)).To(exitWith(exitUnknown), id)
	}
	g.Expect(a.actions()).To(BeEmpty())
	g.Expect(a.listVPC("vpc-00000000")).To(And(exitWith(exitUnknown), HaveField("Error", ContainSubstring("no place"))))
}
