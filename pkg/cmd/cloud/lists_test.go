package cloud

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheLivingClustersAreReadAsTypedOrRefused(t *testing.T) {
	g, file := NewWithT(t), filepath.Join(t.TempDir(), "living")
	read := func(content string) ([]string, error) {
		g.Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
		return readLiving([]string{"a, b", "@" + file}, nil)
	}

	g.Expect(read("\ufeff# ours\r\nprod # since May\r\n\r\ntest")).To(Equal([]string{"a", "b", "prod", "test"}))
	g.Expect(read("# none\n")).Error().To(MatchError(ContainSubstring("has no ID")))
	g.Expect(read("shoot--*")).Error().To(MatchError(ContainSubstring("is no cluster ID")))
	g.Expect(read("prod\u200b")).Error().To(MatchError(ContainSubstring("is no cluster ID")))
	g.Expect(read("“prod”")).Error().To(MatchError(ContainSubstring("is no cluster ID")))
	g.Expect(readLiving([]string{""}, nil)).To(BeEmpty())
}

func TestClusterIDsAreReadAsTypedOrRefused(t *testing.T) {
	g, file := NewWithT(t), filepath.Join(t.TempDir(), "ids")
	read := func(content string) ([]string, error) {
		g.Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
		return readClusterIDs([]string{"@" + file})
	}

	g.Expect(read("\ufeff# ours\r\n old # not prod, which runs\r\n\r\ntest,\rold")).To(Equal([]string{"old", "test"}))
	g.Expect(read("\"old\"\n\"test\"\n")).To(Equal([]string{"old", "test"}))
	g.Expect(read("old, test\n")).To(Equal([]string{"old", "test"}))
	g.Expect(read("ID,Replaced by\nold,prod\n")).Error().To(MatchError(ContainSubstring("a table's row")))
	g.Expect(read("old replaced by prod")).Error().To(MatchError(ContainSubstring("has a space")))
	g.Expect(readClusterIDs([]string{"b, prod#2", "a"})).To(Equal([]string{"a", "b", "prod#2"}))
	g.Expect(readClusterIDs([]string{"a,@" + file})).Error().To(MatchError(ContainSubstring("a flag of its own")))
	g.Expect(readClusterIDs([]string{"a", ""})).Error().To(MatchError("it is empty"))
}

func TestTheLivingClustersAreReadFromWhatToolsPrint(t *testing.T) {
	g := NewWithT(t)
	read := func(export string) ([]string, error) { return readLiving([]string{"@-"}, strings.NewReader(export)) }

	g.Expect(read(`{"clusters": ["a", "b"]}` + "\n" + `{"clusters": []}{"clusters": ["c"]}`)).
		To(Equal([]string{"a", "b", "c"}))
	g.Expect(read(`{"items": [{"metadata": {"name": "prod"}, "status": {"technicalID": "shoot--a--prod"}}]}`)).
		To(Equal([]string{"shoot--a--prod"}))
	g.Expect(read("\ufeffapiVersion: v1\r\nitems:\r\n- metadata: {namespace: team, name: prod}\r\n  spec: {controlPlaneRef: {name: eks}}")).
		To(ConsistOf(And(HavePrefix("prod "), ContainSubstring(" eks"))))
	g.Expect(read(`{"items": []}`)).To(And(BeEmpty(), Not(BeNil())))
	for export, problem := range map[string]string{
		"":                                      "has no ID",
		`{"clusters": ["a"], "nextToken": "x"}`: "only one page",
		`{"items": [], "metadata": {"continue": "x"}}`: "only one page",
		`{"kind": "Status", "code": 403}`:              "no list of clusters",
		`{"clusters": ["a"`:                            "unexpected EOF",
	} {
		g.Expect(read(export)).Error().To(MatchError(ContainSubstring(problem)), export)
	}
}

func TestAFileOfTheLivingWithoutItsAtSignIsNoClusterID(t *testing.T) {
	NewWithT(t).Expect(readLiving([]string{"lists.go"}, nil)).Error().To(MatchError(ContainSubstring("write @lists.go")))
}
