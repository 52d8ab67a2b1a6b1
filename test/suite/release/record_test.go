package release

import (
	"flag"
	"os"
	"path/filepath"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

var record = flag.Bool("record", false, "Write the golden files of the compatibility tests from the previous release")

// recordGoldenFiles runs before the upgrade, so all that it writes comes from the release's programs and files.
func (up upgrade) recordGoldenFiles() {
	dir := up.emptyGoldenDir("pkg/internal/compat", "objects", "snapshots", "reports", "plan", "help", "chart")
	up.recordObjects(dir)
	up.recordOutput(dir)
	up.recordPlans(dir)
	up.run(dir, `
		chart="`+up.previous.path(localcluster.Chart)+`"
		cp -r "$chart"/values.yaml "$chart"/values.schema.json "$chart"/files/crds chart
		cp "$chart"/files/monitoring/alerts.yaml chart
		cp "`+up.previous.path("docs/reference/reasons.md")+`" reasons.txt`)
	up.recordCloudTool(up.emptyGoldenDir("test/suite/cloud/compat", "help", "runs"))
}

func (up upgrade) emptyGoldenDir(pkg string, subdirectories ...string) string {
	dir := filepath.Join(up.cluster.Tools.Root, pkg, "testdata", previousCommit)
	up.Expect(os.RemoveAll(dir)).To(Succeed())
	for _, subdirectory := range subdirectories {
		up.Expect(os.MkdirAll(filepath.Join(dir, subdirectory), 0o755)).To(Succeed())
	}
	return dir
}

func (up upgrade) recordObjects(dir string) {
	up.run(filepath.Join(dir, "objects"), `
		kubectl get teardownpolicies -o yaml >teardownpolicies.yaml
		kubectl get teardowns -o yaml >teardowns.yaml
		kubectl get democlusters,extensions -A -o yaml >holders.yaml
		kubectl get secrets,configmaps,pods,jobs -A -l teardown.extensions.gardener.cloud/cluster-uid -o yaml >derived.yaml
		kubectl get configmap -n `+localcluster.Namespace+` `+project+` \
			-o jsonpath='{.data.policies\.json}' >../policies.json
		kubectl get -o name validatingadmissionpolicies | grep /teardown-fence- | xargs kubectl get -o yaml >fences.yaml`)
	// kubectl would sort the keys of a snapshot.
	var snapshots appsv1.ControllerRevisionList
	up.Expect(up.client.List(up.ctx, &snapshots, client.InNamespace(workNamespace))).To(Succeed())
	for _, snapshot := range snapshots.Items {
		file := filepath.Join(dir, "snapshots", snapshot.Name+".json")
		up.Expect(os.WriteFile(file, snapshot.Data.Raw, 0o644)).To(Succeed())
	}
}

func (up upgrade) recordOutput(dir string) {
	up.run(dir, `
		plugin="`+up.previous.plugin()+`" controller="`+up.previous.program(image.Controller)+`"
		for cluster in armed running blocked-to-skip succeeded incomplete abandoned cloud-succeeded awaiting-approval; do
			"$plugin" report $cluster >reports/$cluster.json
		done
		"$plugin" status blocked-to-skip -o json >status.json
		"$plugin" list --phase Blocked -o json >list.json
		"$plugin" leftovers -o json >leftovers.json

		pod=$(kubectl -n `+localcluster.Namespace+` get pods -o jsonpath='{.items[0].metadata.name}')
		kubectl get --raw /api/v1/namespaces/`+localcluster.Namespace+`/pods/$pod:8080/proxy/metrics |
			grep -E '^(# TYPE )?teardown_' >metrics.txt

		# The default of --cache-dir would name this run's directory.
		export KUBECACHEDIR=/cache
		`+recordHelp+`
		help "$plugin" plugin
		help "$controller" controller`)
}

// recordHelp defines the shell function "help PROGRAM NAME".
const recordHelp = `help() {
	"$1" --help >help/$2.txt
	for command in $("$1" __complete '' 2>/dev/null | cut -sf1 | grep -vx -e help -e completion); do
		"$1" $command --help >help/$2.$command.txt
	done
}`

func (up upgrade) recordPlans(dir string) {
	up.Expect(os.WriteFile(filepath.Join(dir, "plan/live.json"), []byte(up.livePlan), 0o644)).To(Succeed())
	up.run(filepath.Join(dir, "plan"), `
		plugin="`+up.previous.plugin()+`"
		for file in policies clusters faults; do cp "$CHECKOUT/test/suite/release/testdata/upgrade/$file.yaml" .; done
		kubectl get teardownpolicy records -o yaml >records.yaml
		"$plugin" plan -f policies.yaml -f records.yaml -f clusters.yaml -o json >files.json
		"$plugin" plan -f faults.yaml -o json >faults.json || [ $? = 1 ]`)
}

func (up upgrade) recordCloudTool(dir string) {
	const fence = "```"
	tool, inventory := up.previous.program(image.CloudTool), up.inventoryFile("inventory-printed")
	up.Expect(os.WriteFile(filepath.Join(dir, "inventory.json"), []byte(inventory), 0o644)).To(Succeed())
	up.run(dir, recordHelp+`
		help "`+tool+`" teardown-cloud
		sed -n '/^  things:/,/`+fence+`/s/^  //p' "`+up.previous.path("docs/how-to/find-orphans.md")+`" |
			grep -v '`+fence+`' >inventory.yaml
		go test -count=1 ../.. -record="`+tool+`"`)
}
