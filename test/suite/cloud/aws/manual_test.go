package aws

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
)

const leaksPage = "docs/leaks.md"

// follow runs a block of the manual, and answers its question with yes. The output ends with the last exit code.
// The placeholders are pairs of old and new text.
func (l *laptop) follow(block manual.Block, placeholders ...string) string {
	return l.shell("set +e; exec <<<y\n" + strings.NewReplacer(placeholders...).Replace(block.Content) + `echo "exit $?"`)
}

// kubectl is simulated.
func TestTheManualFindsWhatDeadClustersCostAndCleansWithAReviewedPlan(t *testing.T) {
	l, g := newLaptop(t)
	blocks := manual.Commands(t, leaksPage)
	g.Expect(blocks).To(HaveLen(4))
	find, plan, review, apply := blocks[0], blocks[1], blocks[2], blocks[3]
	l.exportKeys()
	l.install("kubectl", `echo '{"kind": "List", "items": [{"kind": "Shoot",
		"metadata": {"name": "prod", "namespace": "garden-a"}, "status": {"technicalID": "`+prod+`"}}]}'`)
	analytics := l.newMember("Audit")
	events := analytics.PlantVolumeOf(2000, "spark-old", "pvc-events")
	balancer, orders := l.PlantClassicLoadBalancer("shop", "shop/web"), l.PlantVolumeOf(500, "shop", "pvc-orders")
	analytics.Backdate(events, time.Now().AddDate(0, 0, -203))
	l.Backdate(balancer.ID, time.Now().AddDate(0, 0, -41))
	l.Backdate(orders, time.Now().AddDate(0, 0, -41))

	// Each account gets the next free ID.
	accounts := regexp.MustCompile(`\d{12}`)
	g.Expect(accounts.ReplaceAllString(l.follow(find), "")).
		To(And(ContainSubstring(accounts.ReplaceAllString(find.Output, "")), HaveSuffix("exit 2\n")))

	living := l.PlantVolume(prod, "pvc-1")
	l.Backdate(living, time.Now().AddDate(0, -1, 0))
	g.Expect(l.follow(plan)).To(HaveSuffix("exit 2\n"))
	g.Expect(l.follow(review, "vol-0e4f5a6b", orders)).
		To(And(ContainSubstring(orders), ContainSubstring(events), Not(ContainSubstring(living))))
	g.Expect(l.changes()).To(BeEmpty())

	g.Expect(l.follow(apply)).
		To(And(ContainSubstring("[y/N]"), ContainSubstring("not in the plan"), HaveSuffix("exit 2\n")))

	g.Expect(l.Existing(append(balancer.IDs(), orders, living)...)).To(ConsistOf(orders, living))
	g.Expect(analytics.Exists(events)).To(BeFalse())
}

func TestTheManualFreesAVPCAndCleansOneCluster(t *testing.T) {
	l, g := newLaptop(t)
	blocks := manual.Commands(t, leaksPage)
	g.Expect(blocks).To(HaveLen(2))
	clean, listVPC := blocks[0], blocks[1]
	l.exportKeys()
	balancer, disk := l.PlantClassicLoadBalancer("shop", "shop/web"), l.PlantVolume("shop", "pvc-1")

	g.Expect(l.follow(listVPC, "vpc-0a1b2c3d", l.DefaultVPC())).To(ContainSubstring("k8s-elb-"))
	g.Expect(l.follow(clean)).To(And(ContainSubstring("[y/N]"), HaveSuffix("exit 2\n")))

	g.Expect(l.Existing(append(balancer.IDs(), disk)...)).To(ConsistOf(disk))
}

func TestTheManualDeletesTheVolumesOfAnInventory(t *testing.T) {
	l, g := newLaptop(t)
	blocks := manual.Commands(t, leaksPage)
	g.Expect(blocks).To(HaveLen(1))
	l.exportKeys()
	going, kept := l.PlantVolume("shop", "pvc-1"), l.PlantVolume("shop", "pvc-2")
	example, err := os.ReadFile(checkout + "/example/cloud/inventory.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	l.save("inventory.yaml", strings.NewReplacer("vol-0a1b2c3d", going, "vol-0e4f5a6b", kept).Replace(string(example)))

	g.Expect(l.follow(blocks[0])).To(ContainSubstring("1 deleted, 1 kept"))

	g.Expect(l.Existing(going, kept)).To(ConsistOf(kept))
}

func TestTheManualListsWithADirectoryOfCredentials(t *testing.T) {
	l, g := newLaptop(t)
	blocks := manual.Commands(t, "docs/clouds/aws.md")
	g.Expect(blocks).To(HaveLen(1))
	l.save(".aws/credentials", sharedFile("default", l.Credentials()))
	disk := l.PlantVolume(prod, "pvc-1")

	// With --credentials, the tool does not read the mock's address from the environment.
	output := l.follow(blocks[0], "--provider aws", "--provider aws --endpoint "+l.Endpoint)

	g.Expect(output).To(And(ContainSubstring(disk), HaveSuffix("exit 2\n")))
}
