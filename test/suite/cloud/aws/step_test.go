package aws

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

// step runs what a cloud step's pod does, and reads the report as the controller does. fields are more of the request.
func (a *account) step(action string, fields ...string) (r result, message string) {
	g := NewWithT(a.t)
	request := fmt.Sprintf(`{"version": 1, "action": %q, "provider": "aws", "endpoint": %q, "regions": [%q],
		"clusterIDs": [%q], "going": true, "maxDeletions": 200, "wait": %d`, action, a.Endpoint, a.region, prod, time.Minute)
	var out, log strings.Builder
	terminationLog := a.file("")
	r.Exit = cloud.Run(a.t.Context(), []string{
		"step", a.file(strings.Join(append([]string{request}, fields...), ", ") + "}"), a.credentials, terminationLog,
	}, a.input, &out, &log)

	var report []byte
	for line := range strings.Lines(out.String()) {
		if chunk, found := strings.CutPrefix(line, "report: "); found {
			decoded, err := base64.StdEncoding.DecodeString(chunk)
			g.Expect(err).NotTo(HaveOccurred())
			report = append(report, decoded...)
		} else {
			r.Out += line
		}
	}
	var ending struct{ Message, ReportDigest string }
	written, err := os.ReadFile(terminationLog)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Unmarshal(written, &ending)).To(Succeed())
	g.Expect(ending.ReportDigest).To(Equal(fmt.Sprintf("sha256:%x", sha256.Sum256(report))))
	g.Expect(json.Unmarshal(report, &r)).To(Succeed())
	return r, ending.Message
}

func TestTheStepChecksAndCleansALivingShootWithGardenersPolicy(t *testing.T) {
	a, g := newAccount(t)
	machine, balancer := a.PlantMachine(tagged("1")), a.PlantClassicLoadBalancer(prod, "shop/web")
	a.Register(balancer, machine)
	disk := a.PlantVolume(prod, "pvc-1", awscloud.Tags{
		awscloud.ClusterTag(prod): awscloud.Without, "KubernetesCluster": awscloud.Without,
	})
	evidence := fmt.Sprintf(`"ownCredentials": true,
		"inventory": {"things": [{"kind": "Volume", "id": %q, "state": "Awaited", "object": "pvc-1"}]}`, disk)
	a.AllowOnly(gardenersPolicy...)

	checked, _ := a.step("Check", evidence)

	g.Expect(checked).To(And(HaveField("Account", a.ID), HaveField("Error", "")))
	g.Expect(a.changes()).To(BeEmpty())

	result, message := a.step("Delete", evidence)

	g.Expect(result).To(And(exitWith(exitClean), HaveField("Out", ContainSubstring("deleting Volume "+disk))))
	g.Expect(result.states()).To(Equal(all("Deleted", append(balancer.IDs(), disk)...)))
	g.Expect(idsOf(result.Platform)).To(ConsistOf(machine))
	g.Expect(message).To(Equal("asked account " + a.ID + " in region eu-west-1: 3 deleted, 0 kept, nothing is left"))
}

// A listing of an empty account makes only some of the calls that a later one needs.
func TestTheStepsCheckNamesEachMissingPermissionInAnEmptyAccount(t *testing.T) {
	t.Parallel()
	// A result can be clean without these.
	extras := []string{"ec2:DescribeNatGateways", "ec2:DescribeTags", "eks:ListClusters", "tag:GetResources"}
	extras = append(slices.AppendSeq(extras, maps.Values(optionalKinds)), "iam:GetInstanceProfile")
	needed := slices.DeleteFunc(documentedActions(NewWithT(t), "report"),
		func(action string) bool { return slices.Contains(extras, action) })
	tests := map[string][]string{"all at once": needed}
	for _, action := range needed {
		tests[action] = []string{action}
	}
	for name, denied := range tests {
		t.Run(name, func(t *testing.T) {
			a, g := newAccount(t)
			a.PlantRecords(a.PlantZone("example.com", false), mark("a-web.example.com", neighbour))
			a.Deny(denied...)

			result, _ := a.step("Check", `"dns": {"owner": "prod", "zones": ["example.com"]}`)

			var named []string
			for _, kind := range result.Looked[0].NotChecked {
				named = append(named, kind.Permission)
				g.Expect(result.Error).To(ContainSubstring(kind.Permission))
			}
			g.Expect(slices.Compact(slices.Sorted(slices.Values(named)))).To(ConsistOf(denied))
			g.Expect(result).To(exitWith(exitUnknown))
		})
	}
}

func TestTheStepsCheckTriesThePermissionForAProfilesTagsIfKindsNamesProfiles(t *testing.T) {
	a, g := newAccount(t)
	a.Deny("iam:GetInstanceProfile")

	result, _ := a.step("Check", `"kinds": ["InstanceProfile"]`)

	g.Expect(result.Looked[0].NotChecked).To(ConsistOf(HaveField("Permission", "iam:GetInstanceProfile")))
}

func TestTheStepsCheckNamesCredentialsThatHaveExpired(t *testing.T) {
	a, g := newAccount(t)
	expectExpiry := func() {
		result, message := a.step("Check")
		g.Expect(result).To(And(exitWith(exitUnknown), HaveField("Reason", "InputInvalid")))
		g.Expect(message).To(And(HavePrefix("AWS does not accept the credentials"), ContainSubstring("ExpiredToken")))
	}

	a.Inject(awscloud.Fault{Call: "sts:GetCallerIdentity", Times: 1, Status: 403, Code: "ExpiredToken"})
	expectExpiry()

	a.useSecret(a.TrustToken("yesterday's", time.Hour))
	a.TrustToken("today's", time.Hour)
	expectExpiry()
}

func TestTheStepRefusesARequestWithAFieldThatItDoesNotKnow(t *testing.T) {
	a, g := newAccount(t)

	result, message := a.step("Delete", `"keepAlso": ["Volume"]`)

	g.Expect(result).To(And(exitWith(exitUnknown), HaveField("Reason", "InvalidStep")))
	g.Expect(message).To(And(ContainSubstring("another release"), ContainSubstring("keepAlso")))
	g.Expect(a.Calls()).To(BeEmpty())
}
