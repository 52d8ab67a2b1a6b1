package api

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnIDThatCouldMatchOtherClustersIsRefused(t *testing.T) {
	g := NewWithT(t)
	for id, want := range map[string]string{
		"": "empty", "kubernetes": "default", "Default": "default", "prod*": "wildcard", "pro?": "wildcard", "pr od": "space",
		"prod\n": "space", "a\u202eb": "control", "a\u200bb": "control", strings.Repeat("a", 256): "more than 255",
		"“prod”": "quote", "a;b": "separator",
	} {
		g.Expect(ValidateID(id)).To(MatchError(ContainSubstring(want)), id)
	}
	g.Expect(ValidateID("shoot--a--prod_eu.1")).To(Succeed())
}

func readInventory(t *testing.T, contents ...string) (inventory Inventory, err error) {
	file := filepath.Join(t.TempDir(), "inventory")
	for _, content := range contents {
		NewWithT(t).Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
		if err = inventory.ReadFile(file); err != nil {
			break
		}
	}
	return inventory, err
}

func TestEveryDocumentOfEveryInventoryFileCounts(t *testing.T) {
	typed := "\ufeff# mine\r\n---\r\nthings:\r\n- {kind: Volume, id: a, state: Awaited}\r\n---\r\nomitsKept: true\r\nthings: []\r\n"
	ofPod := `{"takenAt": null, "ageSeconds": null, "things": [{"kind": "Volume", "id": "b", "state": "Kept", "uid": "1", "objectKind": "PersistentVolume"}]}`

	NewWithT(t).Expect(readInventory(t, typed, ofPod)).To(Equal(Inventory{OmitsKept: true, Resources: []InventoryEntry{
		{Kind: Volume, ID: "a", State: "Awaited"}, {Kind: Volume, ID: "b", State: EntryKept},
	}}))
}

func TestAnInventoryThatMayBeMisreadIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		``: "things: it is missing", `{"assets": []}`: "things: it is missing", `{"things": [`: "yaml",
		`things: [{kind: Volume, id: a, state: Retain}]`:              `things[0].state: "Retain" is none of`,
		`things: [{kind: Volume, id: a}]`:                             "things[0].state",
		`things: [{kind: Disk, id: a, state: Kept}]`:                  "things[0].kind",
		`things: [{kind: Volume, state: Kept}]`:                       "things[0].id",
		`things: [{kind: Volume, id: “a”, state: Kept}]`:              "not ASCII",
		"things: [{kind: Volume, id: a\u200b, state: Kept}]":          "not ASCII",
		`things: [{kind: Volume, id: "vol-*", state: Kept}]`:          "wildcard",
		`things: [{kind: Volume, id: a, state: Gone, keep: true}]`:    "unknown field",
		`things: [{kind: Volume, id: a, state: Kept, state: Gone}]`:   `"state"`,
		"things: [{kind: Volume, id: a, state: Kept}]\nthings: []":    `"things"`,
		"things: []\nkept: [{kind: Volume, id: a, state: Kept}]":      "unknown field",
		"things: []\n---\nkept: [{kind: Volume, id: a, state: Kept}]": "things: it is missing",
	} {
		NewWithT(t).Expect(readInventory(t, content)).Error().To(MatchError(ContainSubstring(want)), content)
	}
}

func TestAReportOfAnySizeCrossesAPodsLogWholeOrNotAtAll(t *testing.T) {
	g := NewWithT(t)
	report := Report{Version: Version}
	for i := range 5000 {
		report.Resources = append(report.Resources, Finding{Kind: Volume, ID: fmt.Sprint("vol-", i), State: Deleted})
	}
	var printed strings.Builder
	digest, err := PrintForController(&printed, report)
	g.Expect(err).NotTo(HaveOccurred())
	ending := fmt.Sprintf(`{"reportDigest": %q}`, digest)
	read := func(log, ending string) (Report, error) {
		var rest strings.Builder
		reader := &ReportReader{Log: &rest}
		for chunk := range slices.Chunk([]byte("before\n"+log+"after\n"), 777) {
			g.Expect(reader.Write(chunk)).To(Equal(len(chunk)))
		}
		g.Expect(rest.String()).To(Equal("before\nafter\n"))
		return reader.Report(ending)
	}

	g.Expect(read(printed.String(), ending)).To(Equal(report))
	_, withoutFirstLine, _ := strings.Cut(printed.String(), "\n")
	g.Expect(read(withoutFirstLine, ending)).Error().To(MatchError(ContainSubstring("does not have all")))
	g.Expect(read(printed.String(), "")).Error().To(MatchError(ContainSubstring("without a report")))
}

func TestATableKeepsACloudsTextHarmless(t *testing.T) {
	g, table := NewWithT(t), Table([]Finding{{Kind: Volume, ID: "a", Name: "x\n\x1b[2J\ty", State: Left}})

	g.Expect(table).NotTo(ContainSubstring("\x1b"))
	g.Expect(strings.Count(table, "\n")).To(Equal(2))
}

func TestPromise9_ASummaryClaimsNoMoreThanWasChecked(t *testing.T) {
	here, denied := Location{Account: "1", Region: "north"}, []NotChecked{{Kind: Snapshot}}
	for want, report := range map[string]Report{
		"north: 0 deleted, 0 kept, nothing is left":      {},
		"and region south: 0 deleted, 0 kept, 1 left":    {Looked: []Place{{}, {Location: Location{Region: "south"}, Kinds: []Kind{Volume}}}, Resources: []Finding{{State: Left}}},
		"nothing is left of the kinds that were checked": {Looked: []Place{{Kinds: []Kind{Volume}, NotChecked: denied}}},
		"nothing could be checked":                       {Looked: []Place{{NotChecked: denied}}},
		"nothing with the cluster's ID is left":          {Unattributed: []Finding{{}}},
	} {
		report.Location = here
		NewWithT(t).Expect(report.Summary()).To(And(HavePrefix("asked account 1 in region north"), HaveSuffix(want)))
	}
}

func TestMissingPermissionsAreNamedTogether(t *testing.T) {
	NewWithT(t).Expect(DescribeNotChecked([]NotChecked{
		{Kind: Volume, Cause: "no", Permission: "b"}, {Kind: DNSRecord, Cause: "no zone"}, {Kind: Snapshot, Permission: "a"},
	})).To(Equal("the credentials lack a, b (not checked: Snapshot, Volume); no zone (not checked: DNSRecord)"))
}
