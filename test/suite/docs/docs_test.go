// Package docs checks the documentation against the code.
package docs

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var checkout = os.DirFS("../../..")

func read(g *WithT, file string) string {
	content, err := fs.ReadFile(checkout, file)
	g.Expect(err).NotTo(HaveOccurred())
	return string(content)
}

func allFilesIn(g *WithT, dir string) (files []string) {
	g.Expect(fs.WalkDir(checkout, dir, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, file)
		}
		return err
	})).To(Succeed())
	return files
}

// filesIn leaves out tests.
func filesIn(g *WithT, dir, suffix string) []string {
	return slices.DeleteFunc(allFilesIn(g, dir), func(file string) bool {
		return !strings.HasSuffix(file, suffix) || strings.HasSuffix(file, "_test.go")
	})
}

func sourceIn(g *WithT, dir string) (source string) {
	for _, file := range filesIn(g, dir, ".go") {
		source += read(g, file)
	}
	return source
}

// found gives what the pattern's group matches, each once.
func found(pattern, text string) map[string]bool {
	matches := map[string]bool{}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		matches[match[1]] = true
	}
	return matches
}

func TestEveryReasonIsDeclaredInOnePlaceAndUsed(t *testing.T) {
	const literal = `(?:\b[rR]eason\w*(?: +[\w.]+)? += |Reason: +|\.Reason(?:, [\w.]+)? = |(?:Fail|Block)\()"([A-Z]\w+)"`
	g := NewWithT(t)
	declared := found(`= "(\w+)"`, sourceIn(g, "pkg/internal/reason"))
	exported := found(literal, sourceIn(g, "pkg/apis")+sourceIn(g, "pkg/podrunner"))
	internal := sourceIn(g, "pkg/internal") + sourceIn(g, "pkg/cmd")
	used := found(`\breason\.([A-Z]\w+)`, internal)
	maps.Copy(used, exported)

	g.Expect(len(declared)).To(BeNumerically(">", 50))
	g.Expect(used).To(Equal(declared))
	g.Expect(found(literal, internal)).To(BeEmpty())
}

// The generator knows only some forms of declaration.
func TestTheTableHasEveryMetricAndNoOther(t *testing.T) {
	g := NewWithT(t)
	declared := found(`(?:"teardown_|counter\(\s*"|Name: +")(\w+)"`, sourceIn(g, "pkg/internal/metrics"))
	g.Expect(found("`teardown_(\\w+)`", read(g, "docs/reference/metrics.md"))).To(And(Not(BeEmpty()), Equal(declared)))
}
