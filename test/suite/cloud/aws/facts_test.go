package aws

import (
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

func TestAReportHasTheTypeSizeAndAgeThatAWSGives(t *testing.T) {
	a, g := newAccount(t)
	type facts struct {
		Type string
		Size int
	}
	volume := a.PlantAutoModeVolume(prod, "pvc-1")
	expected := map[string]facts{
		volume: {"gp3", 20}, a.PlantSnapshot(prod, "snapshot-1", volume): {Size: 20},
		a.PlantClassicLoadBalancer(prod, "shop/web").ID:         {Type: "classic"},
		a.PlantNetworkLoadBalancer(prod, "shop/db").ID:          {Type: "network"},
		a.PlantApplicationLoadBalancer(prod, "shop/ingress").ID: {Type: "application"},
		a.PlantMachine(awscloud.KarpenterTags(prod)):            {Type: "m1.small"},
		a.PlantLaunchTemplate(prod):                             {}, a.PlantKarpenterProfile(awscloud.Region, prod, true): {},
	}
	var report struct {
		Resources []struct {
			facts

			ID      string
			Created time.Time
		}
	}

	g.Expect(json.Unmarshal([]byte(a.list().Out), &report)).To(Succeed())

	dated := map[string]facts{}
	for _, resource := range report.Resources {
		if !resource.Created.IsZero() {
			dated[resource.ID] = resource.facts
		}
	}
	g.Expect(dated).To(Equal(expected))
}

func TestOrphansShowsWhatAMakerHasMadeForNoKnownClusterAndAsksForEachPageOnce(t *testing.T) {
	a, g := newAccount(t)
	noID := awscloud.Tags{
		awscloud.ClusterTag(prod): without, "KubernetesCluster": without, "cluster.k8s.amazonaws.com/name": without,
	}
	volume := a.PlantVolume(prod, "pvc-1", noID)
	unknown := []string{volume, a.PlantSnapshot(prod, "snapshot-1", volume, noID), a.PlantNetworkInterface(prod, noID)}
	machine := a.PlantMachine(nil)
	a.Attach(a.PlantVolume(prod, "pvc-2", noID), machine)
	a.Attach(a.PlantNetworkInterface(prod, noID), machine)
	a.plantInterfaceWith(nil)
	orphan := a.PlantVolume(neighbour, "pvc-3")

	result := a.run(t.Context(), "orphans")

	g.Expect(idsOf(result.Unattributed)).To(ConsistOf(unknown))
	g.Expect(idsOf(result.Resources)).To(ConsistOf(orphan))
	for _, call := range a.Calls() {
		g.Expect(a.count(call.Name)).To(Equal(1), call.Name)
	}
}
