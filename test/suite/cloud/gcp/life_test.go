package gcp

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
)

func TestSignsOfLifeInAnyRegionStopADeletion(t *testing.T) {
	t.Parallel()
	for path, test := range map[string]struct{ body, life string }{
		"zones/us-central1-a/instances/stopped":               {`{"status": "TERMINATED", "tags": {"items": ["shoot--a--prod"]}}`, "Alive"},
		inZone + "instances/of-gke":                           {`{"labels": {"goog-k8s-cluster-name": "shoot--a--prod"}}`, "Alive"},
		"locations/us-central1/clusters/" + prod:              {"{}", "Alive"},
		inRegion + "subnetworks/" + prod + "-nodes":           {"{}", "Alive"},
		"global/firewalls/" + prod + "-allow-internal-access": {"{}", "Alive"},
		"global/firewalls/allow-" + prod + "-cluster":         {"{}", "Alive"},
		"global/networks/" + prod:                             {"{}", "Unsure"},
		inRegion + "subnetworks/" + neighbour + "-nodes":      {"{}", "NoSign"},
	} {
		t.Run(path, func(t *testing.T) {
			p := newProject(t)
			p.Put(path, test.body)
			disk := p.PlantDisk(prod, "pvc-1")

			p.Expect(p.delete(allDisks, "--region", gcpcloud.Region).Clusters).To(ConsistOf(HaveField("Life", test.life)))
			p.Expect(p.Exists(disk)).To(Equal(test.life == "Alive"))
		})
	}
}

func TestClustersOfGKEWithOneNameAreToldApartByTheirLocation(t *testing.T) {
	p := newProject(t)
	plant := func(name, location string) string {
		return p.Put(inZone+"disks/"+name,
			`{"labels": {"goog-k8s-cluster-name": "shoot--a--prod", "goog-k8s-cluster-location": "`+location+`"}, `+byDriver+"}")
	}
	disks := []string{plant("pvc-1", gcpcloud.Zone), plant("pvc-2", gcpcloud.Region)}

	p.Expect(p.delete(allDisks)).To(And(exitWith(exitLeft), say(disks[0], "in each of")))
	p.Expect(p.IDs()).To(ConsistOf(disks))
}

func TestOrphansOfManyProjectsArePricedPlannedAndDeleted(t *testing.T) {
	p := newProject(t)
	second, withoutCompute := openProject(t), openProject(t)
	p.Grant(second.Project)
	p.Grant(withoutCompute.Project)
	withoutCompute.DisableAPI("compute")
	p.PlantLoadBalancer("dead", "web")
	living, _ := p.PlantLoadBalancer(prod, "web")
	living = append(living, p.PlantMachine("node", prod), p.Put("global/firewalls/web", `{"targetTags": ["http-server"]}`))
	second.PlantDisk("gone", "pvc-1")
	revived := second.PlantDisk("revived", "pvc-2")
	plan := filepath.Join(t.TempDir(), "plan.json")

	report := p.run(
		"orphans",
		"--org-role=any",
		"--region=europe-west1,us-central1",
		"--living",
		prod,
		allDisks,
		"--older-than=0s",
		"--out",
		plan,
	)

	p.Expect(report).To(And(exitWith(exitLeft), HaveField("Looked", HaveLen(2)), HaveField("Clusters", ConsistOf(
		And(
			HaveField("ID", "dead"),
			HaveField("MonthlyCost", 18.25),
		),
		And(HaveField("ID", "gone"), HaveField("MonthlyCost", 1.0)),
		HaveField("ID", "revived"),
	))))
	machine := second.PlantMachine("node", "revived")
	p.Expect(p.run("apply", plan, "--yes", "--org-role=any")).
		To(And(exitWith(exitLeft), HaveField("Reason", "ClusterAlive")))
	p.Expect(p.IDs()).To(ConsistOf(living))
	p.Expect(second.IDs()).To(ConsistOf(revived, machine))
}

func TestRecordsGoWithTheirLoadBalancerAlsoFromAnotherProjectsZone(t *testing.T) {
	p := newProject(t)
	host := openProject(t)
	p.Grant(host.Project)
	zone := host.plantRecords(p)

	p.Expect(p.list("--dns-owner", prod, "--dns-zone=example.com")).To(HaveField("Error", ContainSubstring("has no zone")))
	p.Expect(p.delete("--dns-owner", prod, "--dns-zone", zone)).To(exitWith(exitClean))
	p.Expect(host.Records("example")).
		To(And(ContainElements("a-web.example.com./TXT", "manual.example.com./A"), Not(ContainElement("web.example.com./A"))))
}

// plantRecords gives a load balancer in another project a record, whose TXT record has a foreign value too.
func (p *project) plantRecords(of *project) (zone string) {
	_, ip := of.PlantLoadBalancer(prod, "web")
	zone = p.Put("managedZones/example", `{"dnsName": "example.com."}`)
	p.PutRecords(
		"example",
		`{"name": "web.example.com.", "type": "A", "ttl": 300, "rrdatas": ["`+ip+`"]}`,
		`{"name": "manual.example.com.", "type": "A", "ttl": 300, "rrdatas": ["192.0.2.99"]}`,
		`{"name": "a-web.example.com.", "type": "TXT", "ttl": 300, "rrdatas": ["\"heritage=external-dns,external-dns/owner=shoot--a--prod\"", "\"v=spf1\""]}`,
	)
	return zone
}

func TestAClusterOfGKELosesNothingWhileItsControlPlaneCannotBeAsked(t *testing.T) {
	p := newProject(t)
	disk := p.Put(inZone+"disks/pvc-1", `{"labels": {"goog-k8s-cluster-name": "shoot--a--prod"}, `+byDriver+"}")
	others := p.PlantDisk(neighbour, "pvc-2")
	p.Intercept(func(call gcpcloud.Call, pass func() gcpcloud.Answer) gcpcloud.Answer {
		if call.Collection == "clusters" {
			return call.Deny()
		}
		return pass()
	})

	p.Expect(p.delete(allDisks)).
		To(And(exitWith(exitUnknown), HaveField("Error", ContainSubstring("container.clusters.list"))))
	p.Expect(p.run("delete", "--yes", "--cluster-id", neighbour, allDisks)).To(exitWith(exitClean))
	p.Expect(p.Existing(disk, others)).To(ConsistOf(disk))
}

func TestTheRoutesOfGKEMakeNoOrphan(t *testing.T) {
	p := newProject(t)
	p.Put("global/routes/gke-web-0123abcd-00000000-0000-0000-0000-000000000001", `{"description": "k8s-node-route"}`)

	p.Expect(p.run("orphans", "--living=web")).To(And(exitWith(exitClean), HaveField("Clusters", BeEmpty())))
}
