package plugin

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
)

const fence = "steps: [{name: a, fence: {}}]"

// planIn runs plan in a directory with these files.
func planIn(t *testing.T, args string, files map[string]string) (string, error) {
	tree, dir := fstest.MapFS{}, t.TempDir()
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	NewWithT(t).Expect(os.CopyFS(dir, tree)).To(Succeed())
	t.Chdir(dir)
	return execute(nil, "plan "+args)
}

func object(apiVersion, kind, name string) string {
	return "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata:\n  name: " + name + "\n---\n"
}

func plannedClusters(output string) (clusters []string) {
	for line := range strings.Lines(output) {
		if cluster, _, found := strings.Cut(line, "): "); found && strings.HasPrefix(line, "default/") {
			clusters = append(clusters, strings.TrimPrefix(cluster, "default/")+")")
		}
	}
	return clusters
}

func TestAnOfflinePlanIsOnlyForClusters(t *testing.T) {
	template := func(name string) string {
		return object("infrastructure.cluster.x-k8s.io/v1beta2", "AWSCluster", name) +
			object("cluster.x-k8s.io/v1beta2", "Cluster", name) +
			object("controlplane.cluster.x-k8s.io/v1beta2", "KubeadmControlPlane", name+"-control-plane") +
			object("cluster.x-k8s.io/v1beta2", "MachineDeployment", name+"-md-0") +
			object("ipam.metal3.io/v1alpha1", "IPPool", name)
	}
	const prod = "prod (Cluster.cluster.x-k8s.io)"
	for name, test := range map[string]struct {
		spec, one, other string
		want             []string
	}{
		"a generated template": {one: template("prod"), want: []string{prod}},
		"a raw template":       {one: template("${CLUSTER_NAME}"), want: []string{"cluster-name (Cluster.cluster.x-k8s.io)"}},
		"a part in its own file": {
			one: template("prod"), other: object("cluster.x-k8s.io/v1beta2", "MachinePool", "a"), want: []string{prod},
		},
		"another kind in its own file": {
			one: template("prod"), other: object("example.com/v1", "Demo", "a"), want: []string{prod, "a (Demo.example.com)"},
		},
		"a kind that a policy names": {
			spec: "kinds: [Demo], ", one: object("example.com/v1", "Demo", "a") + object("cert-manager.io/v1", "Certificate", "a"),
			want: []string{"a (Demo.example.com)"},
		},
		"a kind that the values watch": {
			one:   object("example.com/v1", "Demo", "a") + object("cert-manager.io/v1", "Certificate", "a"),
			other: "{policies: {}, triggers: {resources: [{group: example.com, version: v1, kind: Demo}]}}",
			want:  []string{"a (Demo.example.com)"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"p": policy("p", test.spec+fence), "one": test.one, "other": test.other}
			NewWithT(t).Expect(planIn(t, "-f p -f one -f other", files)).To(WithTransform(plannedClusters, Equal(test.want)))
		})
	}
}

func TestAnOfflinePlanReadsADirectory(t *testing.T) {
	NewWithT(t).Expect(planIn(t, "-f .", map[string]string{
		"a.yaml": policy("a", fence), "below/b.YML": policy("b", fence), "README.md": "# Ours", ".github/ci.yaml": "on: push",
		"kustomization.yaml": "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}",
		"cluster.json":       `{"apiVersion": "example.com/v1", "kind": "Demo", "metadata": {"name": "prod"}}`,
	})).To(HavePrefix("Policy a is valid: 1 step\nPolicy b is valid: 1 step\n\ndefault/prod (Demo.example.com): 2 steps\n"))
}

func TestAnOfflinePlanReadsChartValues(t *testing.T) {
	NewWithT(t).Expect(planFile(t, "replicaCount: 2\npolicies:\n  dns: &dns {selector: {}, "+fence+"}\n  removed: null\n"+
		"  last: {<<: *dns, after: [dns], steps: [{name: a, fence: {}}, {name: b, volumes: {}}]}\n")).
		To(Equal("Policy dns is valid: 1 step\nPolicy last is valid: 2 steps\n"))
}

func TestAnOfflinePlanShowsEveryFaultOfEveryFile(t *testing.T) {
	output, err := planIn(t, "-f one -f absent -f two -f values -f list", map[string]string{
		"one":    "a: [\n---\n" + policy("one", "steps: [{name: a, timeot: 1m, timeout: 2d, dependsOn: [x], fence: {}}]"),
		"two":    policy("two", "maxConcurrent: many, after: [nobody], "+fence),
		"values": "policies: {Bad Name: {}, three: {" + fence + "}}",
		"list":   "policies: [{name: dns}]",
	})

	NewWithT(t).Expect(err).To(MatchError("found 10 faults"), output)
	for _, want := range []string{
		"one: document 1: yaml: line 1", "absent: no such file", "Policy one is invalid: 3 faults in one\n",
		"spec.steps[0].timeot: Forbidden: unknown field", "spec.steps[0].timeout: Invalid", "this policy has no such step",
		"spec.maxConcurrent: Invalid", "there is no such policy", `"Bad Name" is no name`, "spec.selector: Required",
		"list: document 1: policies: must be a map",
	} {
		NewWithT(t).Expect(output).To(ContainSubstring(want))
	}
}

func TestAnOfflinePlanAsJSON(t *testing.T) {
	NewWithT(t).Expect(planIn(t, "-f f -o json", map[string]string{"f": policy("p", fence) + cluster})).To(MatchJSON(`{
  "version": 1,
  "policies": [{"name": "p", "file": "f", "valid": true, "steps": 1}],
  "clusters": [{"kind": "DemoCluster.example.com", "namespace": "team", "name": "prod", "steps": [
    {"policy": "p", "name": "a", "kind": "fence", "fails": false,
     "message": "would refuse new LoadBalancer Services, Ingresses, Gateways, PersistentVolumeClaims and VolumeSnapshots"}]}]}`))
}

func TestAnOfflinePlanWarnsWithoutFailing(t *testing.T) {
	pod := func(settings, container string) string {
		return "parameters: [{name: dns-zone, enum: [a], default: a}], steps: [{name: a, pod: {" + settings +
			" template: {spec: {containers: [{name: main, image: x, " + container + "}]}}}}]"
	}
	for spec, want := range map[string]string{
		pod("", "command: [rm, '${cluster.name}']"):               `containers\[0\].command\[1\]: .*\$\(TEARDOWN_CLUSTER_NAME\)`,
		pod("", "env: [{name: A, value: '${params.dns-zone}'}]"):  `env\[0\].value: .*TEARDOWN_PARAM_DNS_ZONE`,
		pod("verify: {command: ['${cluster.technicalID}']},", ""): `verify.command\[0\]: .*TEARDOWN_CLUSTER_TECHNICAL_ID`,
		pod("", "args: ['${cluster.nmae}']"):                      `TEARDOWN_CLUSTER_NAME, TEARDOWN_CLUSTER_NAMESPACE`,
		pod("", "args: ['${HOME} ${TEARDOWN_CLUSTER_NAME}']"):     "",
		"steps: [{name: a, job: {template: {metadata: {annotations: {helm.sh/hook: pre-delete}}, " +
			"spec: {template: {spec: {containers: [{name: a, image: x}]}}}}}}]": `helm.sh/hook.*no effect`,
		"kinds: [Shoots], " + fence:                                     `kinds\[0\]: no trigger watches .*Shoots.*did you mean Shoot\?`,
		"kinds: [Shoot.gardener.cloud], " + fence:                       `did you mean Shoot.core.gardener.cloud\?`,
		"kinds: [Clutser.cluster.x-k8s.io], " + fence:                   `did you mean Cluster.cluster.x-k8s.io\?`,
		"kinds: [Fleets.example.com], " + fence:                         `Fleets.example.com.*singular`,
		"kinds: [Shoot, Cluster, Fleet, Cluster.example.com], " + fence: "",
	} {
		matcher := Equal("Policy p is valid: 1 step\n")
		if want != "" {
			matcher = MatchRegexp(`\APolicy p is valid: 1 step\n  Warning: .*` + want + `.*\n\z`)
		}
		t.Run(want, func(t *testing.T) { NewWithT(t).Expect(planFile(t, policy("p", spec))).To(matcher) })
	}
}

func TestAnOfflinePlanRefusesAliasesBeforeTheyAreExpanded(t *testing.T) {
	source := "a: &a " + strings.Repeat("x", 9000) + "\nb: &b [" + strings.Repeat("*a,", 40) +
		"]\nc: [" + strings.Repeat("*b,", 2300) + "]"
	var before, after runtime.MemStats

	runtime.ReadMemStats(&before)
	output, _ := planFile(t, source)
	runtime.ReadMemStats(&after)

	NewWithT(t).Expect(after.TotalAlloc - before.TotalAlloc).To(BeNumerically("<", 8<<20))
	NewWithT(t).Expect(output).To(ContainSubstring("YAML aliases"))
}

func TestAnOfflinePlanKnowsAShootsCloudAndPurpose(t *testing.T) {
	output, err := planIn(t, "-f all.yaml", map[string]string{"all.yaml": `
{apiVersion: teardown.extensions.gardener.cloud/v1alpha1, kind: TeardownPolicy, metadata: {name: p},
 spec: {selector: {}, steps: [{name: a, when: "cluster.purpose == 'production'", cloud: {action: Delete}}]}}
---
{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, metadata: {namespace: garden-dev, name: prod},
 spec: {provider: {type: aws, workers: [{name: a}]}, region: eu-west-1, purpose: production}}
---
{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, metadata: {namespace: garden-dev, name: workerless},
 spec: {provider: {type: aws}, region: eu-west-1, purpose: production}}
---
{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, metadata: {namespace: garden-dev, name: try},
 spec: {provider: {type: aws, workers: [{name: a}]}, region: eu-west-1}}
`})

	NewWithT(t).Expect(output, err).
		To(MatchRegexp(`(?s)would delete what cluster shoot--dev--prod has left in aws eu-west-1.*garden-dev/try.*not applicable`))
	NewWithT(t).Expect(output).
		To(MatchRegexp(`garden-dev/workerless .*\n\n.*\n +when: .*\n +not applicable: a workerless Shoot`))
}
