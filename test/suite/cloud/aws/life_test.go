package aws

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

const clusterAPITag = "sigs.k8s.io/cluster-api-provider-aws/cluster/" + prod

func tagged(value string) awscloud.Tags { return awscloud.Tags{awscloud.ClusterTag(prod): value} }

func TestAClusterWithASignOfLifeIsRefusedAndTheSignIsNamed(t *testing.T) {
	t.Parallel()
	// Each gives a part of the sentence that has to name the sign.
	for name, plant := range map[string]func(a *account) string{
		"a running machine": func(a *account) string { return a.PlantMachine(tagged("owned")) + " is running" },
		"a stopped machine": func(a *account) string {
			machine := a.PlantMachine(tagged("owned"))
			a.StopMachine(machine)
			return machine + " is stopped"
		},
		"a machine with any value": func(a *account) string { return a.PlantMachine(tagged("shared")) },
		"Gardener's machine":       func(a *account) string { return a.PlantMachine(tagged("1")) },
		"Gardener's network":       func(a *account) string { return a.PlantNetwork(tagged("1")) },
		"Gardener's nodes' group":  func(a *account) string { return a.PlantSecurityGroup(prod+"-nodes", nil) },
		"Cluster API's network":    func(a *account) string { return a.PlantNetwork(awscloud.Tags{clusterAPITag: "owned"}) },
		"Cluster API's group": func(a *account) string {
			return a.PlantSecurityGroup("controlplane", awscloud.Tags{clusterAPITag: "owned"})
		},
		"the machine of kops": func(a *account) string { return a.PlantMachine(awscloud.Tags{"KubernetesCluster": prod}) },
		"a control plane": func(a *account) string {
			a.PlantControlPlane(prod)
			return "EKS has a control plane"
		},
		"a control plane, without EKS's permission": func(a *account) string {
			a.Deny("eks:*")
			return a.PlantSecurityGroup("eks-cluster-sg", awscloud.Tags{"aws:eks:cluster-name": prod})
		},
	} {
		t.Run(name, func(t *testing.T) {
			a, g := newAccount(t)
			nic, sign := a.PlantNetworkInterface(prod), plant(a)

			result := a.delete()

			g.Expect(result).To(And(exitWith(exitLeft), HaveField("Reason", "ClusterAlive"),
				HaveField("Error", And(ContainSubstring(sign), ContainSubstring("pass --even-if-alive"))),
				HaveField("Clusters", ConsistOf(HaveField("Life", "Alive")))))
			g.Expect(result.states()).To(HaveKeyWithValue(nic, ContainSubstring(sign)))
			g.Expect(a.changes()).To(BeEmpty())
		})
	}
}

func TestEvenIfAliveDeletesWhatTheMakersHaveMadeAndNothingOfThePlatforms(t *testing.T) {
	a, g := newAccount(t)
	instance, rootDisk, group := a.PlantInfrastructure(prod)
	balancer := a.PlantClassicLoadBalancer(prod, "shop/web")
	a.Register(balancer, instance)

	result := a.delete(allDisks, "--even-if-alive")

	g.Expect(result).To(exitWith(exitClean))
	g.Expect(result.states()).To(Equal(all("Deleted", balancer.IDs()...)))
	g.Expect(idsOf(result.Platform)).To(ContainElements(instance, rootDisk, group))
	g.Expect(a.changes()).To(HaveLen(len(balancer.IDs())))
}

func TestATerminatedMachineANeighbourOrOnlyANetworkStopsNothing(t *testing.T) {
	a, g := newAccount(t)
	a.TerminateMachine(a.PlantMachine(tagged("owned")))
	a.PlantInfrastructure(neighbour)
	a.PlantControlPlane(neighbour)
	network, nic := a.PlantNetwork(tagged("owned")), a.PlantNetworkInterface(prod)

	result := a.delete()

	g.Expect(result.Clusters).To(ConsistOf(cluster{prod, "Unsure", "the network " + network + " has its ID"}))
	g.Expect(result.states()).To(Equal(all("Deleted", nic)))
	g.Expect(idsOf(result.Platform)).To(ConsistOf(network))
}

func TestIfTheSignsOfLifeCannotBeReadNothingIsDeletedAndThePermissionIsNamed(t *testing.T) {
	t.Parallel()
	for _, action := range []string{
		"ec2:DescribeInstances", "ec2:DescribeSecurityGroups", "ec2:DescribeVpcs", "ec2:DescribeSubnets",
	} {
		t.Run(action, func(t *testing.T) {
			a, g := newAccount(t)
			a.PlantNetworkInterface(prod)
			a.Deny(action)

			g.Expect(a.delete("--kinds=NetworkInterface")).To(And(exitWith(exitUnknown), HaveField("Error",
				And(HavePrefix("the signs of life cannot be read: "+action), HaveSuffix("nothing is deleted")))))
			g.Expect(a.changes()).To(BeEmpty())
		})
	}
}

func TestAClusterThatComesToLifeDuringTheQuestionLosesNothing(t *testing.T) {
	a, g := newAccount(t)
	a.PlantNetworkInterface(prod)
	a.input = yesAfter(func() { a.PlantMachine(tagged("1")) })

	g.Expect(a.run(t.Context(), "delete", "--cluster-id", prod)).To(HaveField("Reason", "ClusterAlive"))
	g.Expect(a.changes()).To(BeEmpty())
}
