package cloud

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestPromise8_NothingIsDeletedOnOneWitness(t *testing.T) {
	born := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	inventory := inventoryOf(
		t,
		map[string]string{"delete": "Unconfirmed", "retain": "Kept", "aws://north-1a/old-style": "Kept"},
	)
	with := func(change func(*Resource)) Resource { return ours(LoadBalancer, "lb", change) }
	const deleted, ignored = "", "ignored"
	for name, test := range map[string]struct {
		resource Resource
		all      bool
		spared   State
		reason   string
	}{
		"both marks":            {ours(LoadBalancer, "lb"), false, deleted, ""},
		"no maker's mark":       {with(func(r *Resource) { r.Maker = "" }), true, ignored, ""},
		"a longer ID":           {with(func(r *Resource) { r.Owners = []string{"prod2"} }), true, ignored, ""},
		"another case":          {with(func(r *Resource) { r.Owners = []string{"Prod"} }), true, ignored, ""},
		"a record, with no DNS": {ours(DNSRecord, "a"), true, ignored, ""},
		"a second owner":        {with(func(r *Resource) { r.Owners = []string{"prod", "test"} }), true, Kept, "shared with cluster test"},
		"a second user":         {with(func(r *Resource) { r.SharedWith = []string{"test"} }), true, Kept, "shared with cluster test"},
		"shared":                {with(func(r *Resource) { r.Owners, r.SharedWith = nil, r.Owners }), true, Kept, "marked as shared"},
		"protected":             {with(func(r *Resource) { r.Protection = "it is locked" }), true, Kept, "it is locked"},
		"older":                 {with(func(r *Resource) { r.CreatedAt = born.Add(-time.Second) }), true, Left, "older than this cluster"},
		"as old":                {with(func(r *Resource) { r.CreatedAt = born }), true, deleted, ""},
		"used by a stranger":    {with(usedBy("theirs")), true, Left, "used by theirs"},
		"ambiguous": {
			with(func(r *Resource) { r.Owners, r.Ambiguous = []string{"prod", "prod_eu"}, true }), true, Left, "prod or prod_eu",
		},
		"a disk with Delete":              {ours(Volume, "delete"), false, deleted, ""},
		"a disk with Retain":              {ours(Volume, "retain"), true, Kept, "meant to stay"},
		"a disk from before CSI":          {ours(Volume, "old-style"), true, Kept, "meant to stay"},
		"an unknown disk":                 {ours(Volume, "unknown"), false, Left, "no inventory says that it was meant to go"},
		"an unknown disk, with All":       {ours(Volume, "unknown"), true, deleted, ""},
		"a snapshot with a disk's handle": {ours(Snapshot, "delete"), false, Left, "no inventory"},
		"a named disk of another cluster": {
			ours(Volume, "delete", func(r *Resource) { r.Owners = []string{"test"} }), true, ignored, "",
		},
	} {
		g := NewWithT(t)
		verdicts := Rules{
			ClusterID: "prod",
			CreatedAt: born,
			Inventory: inventory,
			AllDisks:  test.all,
		}.judge(
			[]Resource{test.resource},
		)
		if test.spared == ignored {
			g.Expect(verdicts).To(BeEmpty(), name)
			continue
		}
		g.Expect(verdicts).To(HaveLen(1), name)
		g.Expect(verdicts[0].spared).To(Equal(test.spared), name)
		g.Expect(verdicts[0].reason).To(ContainSubstring(test.reason), name)
	}
}

func TestWhatASparedResourceUsesIsSparedWithIt(t *testing.T) {
	verdicts := Rules{ClusterID: "prod"}.judge([]Resource{
		ours(SecurityGroup, "group", usedBy("interface")), ours(NetworkInterface, "interface", usedBy("lb")),
		ours(LoadBalancer, "lb", func(r *Resource) { r.Protection = "it is locked" }),
	})

	NewWithT(t).Expect([]State{verdicts[0].spared, verdicts[1].spared, verdicts[2].spared}).To(HaveEach(Kept))
}

func TestAllDisksYieldsToAnInventoryThatHasLostARetainedOne(t *testing.T) {
	inventory, err := ParseInventory(
		[]byte(`{"omitsKept": true, "things": [{"kind": "Volume", "id": "a", "state": "Awaited"}]}`),
	)
	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())

	verdicts := Rules{
		ClusterID: "prod",
		Inventory: inventory,
		AllDisks:  true,
	}.judge(
		[]Resource{ours(Volume, "a"), ours(Volume, "b")},
	)

	g.Expect([]State{verdicts[0].spared, verdicts[1].spared}).To(Equal([]State{"", Left}))
}

func TestAnIDThatCouldMatchOtherClustersIsRefused(t *testing.T) {
	g := NewWithT(t)
	for id, want := range map[string]string{
		"": "empty", "kubernetes": "default", "Default": "default", "prod*": "wildcard", "pro?": "wildcard", "pr od": "space",
		"prod\n": "space", "a\u202eb": "control", strings.Repeat("a", 256): "more than 255",
	} {
		g.Expect(ValidateID(id)).To(MatchError(ContainSubstring(want)), id)
	}
	g.Expect(ValidateID("shoot--a--prod_eu.1")).To(Succeed())
}

func TestAnInventoryIsReadAsTypedOrRefused(t *testing.T) {
	g := NewWithT(t)
	typed := "\ufeff# mine\r\n---\r\nthings:\r\n- {kind: Volume, id: a, state: Awaited}\r\n---\r\nthings:\r\n- {kind: Volume, id: ' A', state: Kept}\r\n"
	inventory, err := ParseInventory([]byte(typed))
	g.Expect(err).NotTo(HaveOccurred())
	known, kept := inventory.lookUp(ours(Volume, "a"))
	g.Expect(known && kept).To(BeTrue())
	for content, want := range map[string]string{
		``: "things: it is missing", `{"assets": []}`: "things: it is missing", `{"things": [`: "yaml",
		`things: [{kind: Volume, id: a, state: Retain}]`: `things[0].state: "Retain" is none of`,
		`things: [{kind: Volume, id: a}]`:                "things[0].state",
		`things: [{kind: Disk, id: a, state: Kept}]`:     "things[0].kind",
		`things: [{kind: Volume, state: Kept}]`:          "things[0].id",
	} {
		g.Expect(ParseInventory([]byte(content))).Error().To(MatchError(ContainSubstring(want)), content)
	}
}

func TestTheInventoryKeepsAnAddressAndDoubtsADiskThatWentUnwatched(t *testing.T) {
	inventory, err := ParseInventory([]byte(`things: [{kind: Volume, id: a, state: Unconfirmed, unwatched: true},
		{kind: LoadBalancer, id: 192.0.2.1, state: Gone, keepsAddress: true}]`))
	g, at := NewWithT(t), func(r *Resource) { r.Addresses = []string{"192.0.2.1"} }
	g.Expect(err).NotTo(HaveOccurred())

	verdicts := Rules{ClusterID: "prod", Inventory: inventory}.
		judge([]Resource{ours(Volume, "a"), ours(FloatingIP, "ip", at), ours(LoadBalancer, "lb", at)})

	g.Expect([]State{verdicts[0].spared, verdicts[1].spared, verdicts[2].spared}).To(Equal([]State{Left, Kept, ""}))
}
