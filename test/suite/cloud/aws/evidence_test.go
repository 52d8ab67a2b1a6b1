package aws

import (
	"io"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

func TestBackupsRestoredDisksAndKeepMarksOutlastTheOperatorsWord(t *testing.T) {
	a, g := newAccount(t)
	plain := a.PlantVolume(prod, "pvc-1")
	velero := awscloud.Tags{"velero.io/backup": "nightly"}
	restored, backup := a.PlantVolume(prod, "pvc-2", velero), a.PlantSnapshot(prod, "snapshot-1", plain, velero)
	janitors := a.PlantVolume(prod, "pvc-3", awscloud.Tags{"janitor.capi.azimuth-cloud.com/keep": "true"})
	marked := a.PlantNetworkInterface(prod, awscloud.Tags{"teardown-keep": ""})
	// Velero's CSI backups look like any other snapshot.
	csiBackup := a.PlantSnapshot(prod, "snapshot-2", plain)
	expected := map[string]string{
		plain:     "Deleted",
		restored:  "Left: Velero has restored it, so its marks may be those of another cluster's volume",
		backup:    "Kept: it is a backup of Velero's",
		janitors:  "Kept: it is marked to be kept by the OpenStack janitor",
		marked:    "Kept: it is marked with teardown-keep",
		csiBackup: "Left: no inventory says that it was meant to go",
	}

	g.Expect(a.delete(allDisks).states()).To(Equal(expected))
	g.Expect(a.changes()).To(HaveLen(1))

	a.delete(allDisks, allSnapshots)
	g.Expect(a.Existing(restored, backup, janitors, marked, csiBackup)).To(ConsistOf(restored, backup, janitors, marked))
}

// yesAfter is a person who answers only after something has happened.
type yesAfter func()

func (happen yesAfter) Read(buffer []byte) (int, error) {
	happen()
	return copy(buffer, "yes\n"), io.EOF
}

func TestWhatAppearsBetweenTheQuestionAndTheAnswerIsNotDeleted(t *testing.T) {
	a, g := newAccount(t)
	var late string
	shown := a.PlantClassicLoadBalancer(prod, "shop/web")
	a.input = yesAfter(func() { late = a.PlantNetworkInterface(prod) })

	result := a.run(t.Context(), "delete", "--cluster-id", prod)

	g.Expect(result).To(exitWith(exitLeft))
	g.Expect(result.states()).To(HaveKeyWithValue(late, "Left: it is not in the plan that was confirmed"))
	g.Expect(a.Existing(append(shown.IDs(), late)...)).To(ConsistOf(late))
}

func TestALoadBalancerOfTerraformOrCloudFormationIsNamedAndNotDeleted(t *testing.T) {
	a, g := newAccount(t)
	terraforms := a.PlantNetworkLoadBalancer(prod, "", awscloud.Tags{
		awscloud.ClusterTag(prod): awscloud.Without, "kubernetes.io/service-name": awscloud.Without,
		"elbv2.k8s.aws/cluster": prod,
	})
	stacks := a.PlantApplicationLoadBalancer(prod, "shop/ingress", awscloud.Tags{"aws:cloudformation:stack-name": "edge"})

	result := a.delete()

	g.Expect(result).To(exitWith(exitLeft))
	g.Expect(result.states()).To(And(HaveKeyWithValue(terraforms.ID, "Left: "+unmarked),
		HaveKeyWithValue(stacks.ID, "Left: CloudFormation has made it, in the stack edge")))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestWhatSendsTrafficToALivingClusterIsLeftWithItsLoadBalancer(t *testing.T) {
	a, g := newAccount(t)
	living, dead := a.PlantMachine(awscloud.Tags{awscloud.ClusterTag(neighbour): "owned"}), a.PlantMachine(tagged("owned"))
	network, classic := a.PlantNetworkLoadBalancer(prod, "shop/db"), a.PlantClassicLoadBalancer(prod, "shop/web")
	unused := a.PlantNetworkLoadBalancer(prod, "shop/cache")
	a.Register(network, living)
	a.Register(classic, living)
	a.Register(unused, dead)
	a.TerminateMachine(dead)

	result := a.delete()

	expected := all("Left: it sends traffic to "+living+", which is of cluster "+neighbour,
		network.ID, network.TargetGroup, classic.ID)
	expected[classic.SecurityGroup] = "Left: it is used by " + classic.ID + ", which is not deleted"
	expected[unused.ID], expected[unused.TargetGroup] = "Deleted", "Deleted"
	g.Expect(result.states()).To(Equal(expected))
	g.Expect(a.changes()).To(HaveLen(2))
}

func TestAKeptEntryIsObeyedOrRefusedHoweverItIsWritten(t *testing.T) {
	t.Parallel()
	const obeyed, withheld, refused = "Kept: the inventory says", "Left: it may be meant to stay", ""
	volume := func(id string) string { return "things: [{kind: Volume, state: Kept, id: " + id + "}]\n" }
	for name, test := range map[string]struct {
		// Each file is for an --inventory of its own.
		files []string
		state string
	}{
		"an ARN":                    {[]string{volume(`"arn:aws:ec2:eu-west-1:1:volume/ID"`)}, obeyed},
		"a PersistentVolume's name": {[]string{volume("pvc-orders")}, obeyed},
		"two IDs":                   {[]string{volume(`"vol-0a, ID"`)}, obeyed},
		"the wrong kind":            {[]string{"things: [{kind: Snapshot, state: Kept, id: ID}]"}, obeyed},
		"the first of two files":    {[]string{volume("ID"), "things: []"}, obeyed},
		"the second of two files":   {[]string{"things: [{kind: Volume, state: Assumed, id: ID}]", volume("ID")}, obeyed},
		"a misspelled ID":           {[]string{volume("ID0")}, withheld},
		"two IDs without quotes":    {[]string{volume("vol-0a, ID")}, refused},
		"curly quotes":              {[]string{volume("“ID”")}, refused},
		"a zero-width space":        {[]string{volume("ID\u200b")}, refused},
		"an unknown kind":           {[]string{"things: [{kind: Disk, state: Kept, id: ID}]"}, refused},
		"an unknown key":            {[]string{"things: []\nkept: [ID]"}, refused},
		"two files in one":          {[]string{volume("ID") + "things: []"}, refused},
		"an empty file":             {[]string{""}, refused},
	} {
		t.Run(name, func(t *testing.T) {
			a, g := newAccount(t)
			disk, args := a.PlantVolume(prod, "pvc-orders"), []string{allDisks, "--kinds=Volume"}
			for _, content := range test.files {
				args = append(args, "--inventory", a.file(strings.ReplaceAll(content, "ID", disk)))
			}

			if result := a.delete(args...); test.state == refused {
				g.Expect(result).To(And(exitWith(exitUnknown), HaveField("Error", HavePrefix("--inventory: "))))
			} else {
				g.Expect(result.states()).To(HaveKeyWithValue(disk, HavePrefix(test.state)))
			}
			g.Expect(a.changes()).To(BeEmpty())
		})
	}
}

func TestAKeptLoadBalancerStaysUnderAnyOfItsNamesAndUnderAMisspelledOne(t *testing.T) {
	a, g := newAccount(t)
	balancer := a.PlantNetworkLoadBalancer(prod, "shop/db")
	const kept = "Kept: the inventory says"

	for id, state := range map[string]string{
		strings.Split(balancer.ID, "/")[2]: kept, "shop/db": kept,
		balancer.DNSName + ":5432": "Left: it may be meant to stay",
	} {
		g.Expect(a.delete("--kinds=LoadBalancer", a.inventory(meantToStay("LoadBalancer", id))).states()).
			To(HaveKeyWithValue(balancer.ID, HavePrefix(state)), id)
	}
	g.Expect(a.changes()).To(BeEmpty())
}

func TestAnEmptyFlagIsRefusedBeforeAnyCall(t *testing.T) {
	a, g := newAccount(t)
	for _, flag := range []string{"--inventory", "--cluster-id", "--kinds", "--expect-account", "--expect-region"} {
		g.Expect(a.delete(allDisks, flag+"=")).To(And(exitWith(exitUnknown), HaveField("Error", flag+": it is empty")))
	}
	g.Expect(a.Calls()).To(BeEmpty())
}
