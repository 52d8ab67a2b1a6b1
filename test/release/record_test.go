package release

import (
	"flag"
	"os"
	"path/filepath"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

var record = flag.Bool("record", false, "Write the golden files of pkg/internal/compat from the previous release")

// recordGoldenFiles runs before the upgrade, so all that it writes comes from the release's programs and files.
func (up upgrade) recordGoldenFiles() {
	dir := filepath.Join(up.cluster.Tools.Root, "pkg/internal/compat/testdata", previousCommit)
	up.Expect(os.RemoveAll(dir)).To(Succeed())
	for _, subdirectory := range []string{"objects", "snapshots", "reports", "help", "chart"} {
		up.Expect(os.MkdirAll(filepath.Join(dir, subdirectory), 0o755)).To(Succeed())
	}
	up.recordObjects(dir)
	up.recordOutput(dir)
	up.run(dir, `
		chart="`+up.previous.path(localcluster.Chart)+`"
		cp -r "$chart"/values.yaml "$chart"/values.schema.json "$chart"/files/crds chart
		cp "$chart"/files/monitoring/alerts.yaml chart
		cp "`+up.previous.path("docs/reference/reasons.md")+`" reasons.txt`)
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
		plugin="`+up.previous.plugin()+`" controller="`+up.previous.controller()+`"
		for cluster in armed running blocked-to-skip succeeded incomplete abandoned; do
			"$plugin" report $cluster >reports/$cluster.json
		done
		"$plugin" status blocked-to-skip -o json >status.json
		"$plugin" list --phase Blocked -o json >list.json

		pod=$(kubectl -n `+localcluster.Namespace+` get pods -o jsonpath='{.items[0].metadata.name}')
		kubectl get --raw /api/v1/namespaces/`+localcluster.Namespace+`/pods/$pod:8080/proxy/metrics |
			grep -E '^(# TYPE )?teardown_' >metrics.txt

		# The default of --cache-dir would name this run's directory.
		export KUBECACHEDIR=/cache
		help() {
			"$1" --help >help/$2.txt
			for command in $("$1" __complete '' 2>/dev/null | cut -sf1 | grep -vx -e help -e completion); do
				"$1" $command --help >help/$2.$command.txt
			done
		}
		help "$plugin" plugin
		help "$controller" controller`)
}
