package openstack

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

func TestOrphansNamesWhatDeadClustersHaveLeft(t *testing.T) {
	p := newProject(t)
	p.loadBalancer("dead", "shop/web")
	p.volume("dead2", "pvc-1")
	p.volume("living", "pvc-2")
	p.volume("", "by-hand")
	p.volume("hibernated", "pvc-3")
	p.securityGroup("hibernated", "Cluster Nodes")
	p.octavia(openstackcloud.LoadBalancerName("living_eu", "shop/web"), "")

	r := p.run("orphans", "--living=living")
	var found []string
	for _, f := range r.Resources {
		found = append(found, f.ClusterID+" "+f.Kind)
	}
	p.Expect(found).To(Equal([]string{"dead LoadBalancer", "dead FloatingIP", "dead SecurityGroup", "dead2 Volume"}))
	p.Expect(r.Exit).To(Equal(exitLeft))
	p.Expect(documentedCalls(p, "Report")).To(ContainElements(formsOf(p.proxy.Calls())))
}

func TestOrphansNeedsNoListOfTheLivingAndShowsWhatLacksAMark(t *testing.T) {
	p := newProject(t)
	source := p.volume("dead", "pvc-1")
	p.volume("", "etcd", metadata{"KubernetesCluster": "dead"})
	p.volume("hibernated", "pvc-2")
	p.securityGroup("hibernated", "Cluster Nodes")
	// The driver writes an empty ID if it was given none.
	noID := metadata{clusterKey: ""}
	volume, snapshot := p.volume("", "pvc-3", noID), p.snapshot("", "snapshot-1", source, noID)
	backup := p.backup("", "snapshot-2", source, noID)
	p.volume("", "by-hand")

	r := p.run("orphans", "--region=all")
	p.expectLike(r, exitLeft, HavePrefix("Volume pvc-1: Left"),
		Equal("Volume etcd: Left, it has the cluster's ID, and no mark of a known controller"))
	p.Expect(r.Clusters).To(ConsistOf(And(HaveField("ID", "dead"), HaveField("Life", "NoSign"), HaveField("Left", 2))))
	p.Expect(r.Unattributed).
		To(ConsistOf(HaveField("ID", volume.ID), HaveField("ID", snapshot.ID), HaveField("ID", backup.ID)))
	p.Expect(r.Unattributed).To(HaveEach(And(HaveField("Size", int64(1)), HaveField("Created", Not(Equal(time.Time{}))))))
	p.Expect(r.Resources).To(HaveEach(HaveField("Type", "__DEFAULT__")))
	p.Expect(deletions(p.proxy.Calls())).To(BeEmpty())
}
