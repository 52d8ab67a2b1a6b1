package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const (
	policyHead = "apiVersion: teardown.extensions.gardener.cloud/v1alpha1\nkind: TeardownPolicy\n"
	cluster    = "apiVersion: example.com/v1\nkind: DemoCluster\nmetadata: {name: prod, namespace: team}\n"
)

func planFile(t *testing.T, content string) (string, error) {
	file := filepath.Join(t.TempDir(), "file.yaml")
	NewWithT(t).Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
	return execute(nil, "plan -f "+file)
}

func policy(name, spec string) string {
	return policyHead + "metadata: {name: " + name + "}\nspec: {selector: {}, " + spec + "}\n---\n"
}

func TestAnOfflinePlanShowsTheGraphOfAFileAsPeopleTypeIt(t *testing.T) {
	content := "\ufeff# ours\n---\n" + policy("last", "after: [first], steps: [{name: c, volumes: {}}]") + "---\n" +
		policy(
			"first",
			"steps: [{name: b, dependsOn: [a], sweep: {resources: [cm], selector: {matchLabels: {x: '${cluster.name}'}}}}, {name: a, fence: {}}]",
		) +
		"{apiVersion: v1, kind: Secret, metadata: {name: beside}}\n---\n" + cluster

	NewWithT(t).Expect(planFile(t, strings.NewReplacer("}\n", "}\r", "\n", "\r\n").Replace(content))).
		To(Equal(`Policy first is valid: 2 steps
Policy last is valid: 1 step

team/prod (DemoCluster.example.com): 3 steps

1. first/a (fence)
   would refuse new LoadBalancer Services, Ingresses, Gateways, PersistentVolumeClaims and VolumeSnapshots

2. first/b (sweep), after a
   would delete cm with x=prod

3. last/c (volumes), after policy first
   would delete every PersistentVolumeClaim, and the pods that use them
`))
}

func TestAnOfflinePlanFailsOnWhatTheClusterWouldRefuse(t *testing.T) {
	for content, want := range map[string]string{
		policy("p", "steps: [{name: a, volume: {}}]"):                                                                                 "spec.steps[0].volume: Forbidden: unknown field",
		policy("p", "steps: [{name: a, volumes: {}, fence: {}}]"):                                                                     "exactly one of pod, job",
		policy("p", "steps: [{name: a, timeout: 2d, fence: {}}]"):                                                                     "spec.steps[0].timeout: Invalid value",
		policy("p", "steps: [{name: a, fence: {}}, {name: a, fence: {}}]"):                                                            "Duplicate value",
		policy("p", "steps: [{name: a, dependsOn: [b], fence: {}}]"):                                                                  "this policy has no such step",
		strings.Repeat(policy("p", "steps: [{name: a, fence: {}}]"), 2):                                                               "document 2: policy p: it is given twice",
		policy("p", "parameters: [{name: z, enum: [a]}], steps: [{name: a, fence: {}}]") + cluster:                                    "FAILS: parameter z of policy p is required",
		policy("p", "steps: [{name: a, sweep: {resources: [cm], selector: {matchLabels: {x: '${cluster.technicalID}'}}}}]") + cluster: "is empty for this cluster",
		cluster:                    "the files hold no TeardownPolicy",
		"just: text":               "document 1: it has to be an object with apiVersion and kind",
		strings.Repeat("#", 9<<20): "larger than 8 MiB",
	} {
		output, err := planFile(t, content)
		NewWithT(t).Expect(err).To(HaveOccurred(), want)
		NewWithT(t).Expect(output).To(ContainSubstring(want))
	}
}

func TestAnOfflinePlanReadsAShootsChoices(t *testing.T) {
	NewWithT(t).Expect(execute(nil, "plan -f ../../../example/policy-dns.yaml -f ../../../example/gardener/shoot.yaml")).
		To(HaveSuffix(`
garden-dev/playground (Shoot.core.gardener.cloud): 1 step

1. dns/records (pod)
   would run localhost/busybox:dev
`))
}
