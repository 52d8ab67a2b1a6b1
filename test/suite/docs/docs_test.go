// Package docs checks the documentation against the code.
package docs

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

var checkout = os.DirFS("../../..")

func read(g *WithT, file string) string {
	content, err := fs.ReadFile(checkout, file)
	g.Expect(err).NotTo(HaveOccurred())
	return string(content)
}

func filesIn(g *WithT, dir, suffix string) (files []string) {
	g.Expect(fs.WalkDir(checkout, dir, func(file string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(file, suffix) && !strings.HasSuffix(file, "_test.go") {
			files = append(files, file)
		}
		return err
	})).To(Succeed())
	return files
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

func TestTheTableHasEveryMetricAndNoOther(t *testing.T) {
	g := NewWithT(t)
	declared := found(`(?:"teardown_|counter\(\s*"|Name: +")(\w+)"`, sourceIn(g, "pkg/internal/metrics"))
	g.Expect(found("`teardown_(\\w+)`", read(g, "docs/reference/metrics.md"))).To(And(Not(BeEmpty()), Equal(declared)))
}

func TestTheTableHasEveryValueAndNoOther(t *testing.T) {
	g := NewWithT(t)
	var values map[string]any
	g.Expect(yaml.Unmarshal([]byte(read(g, "charts/gardener-extension-teardown/values.yaml")), &values)).To(Succeed())
	listed := map[string]bool{}
	for cell := range found(`(?m)^\| ([^|]+)`, read(g, "docs/reference/values.md")) {
		for name := range found("`([\\w.]+)`", cell) {
			listed[name] = true
		}
	}

	var strike func(prefix string, values map[string]any)
	strike = func(prefix string, values map[string]any) {
		for key, value := range values {
			if nested, _ := value.(map[string]any); !listed[prefix+key] {
				g.Expect(nested).NotTo(BeEmpty(), prefix+key+" is not listed")
				strike(prefix+key+".", nested)
			}
			delete(listed, prefix+key)
		}
	}
	strike("", values)

	g.Expect(listed).To(BeEmpty())
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	g := NewWithT(t)
	for _, page := range append(filesIn(g, "docs", ".md"), "README.md", "CONTRIBUTING.md", "SECURITY.md") {
		for link := range found(`\]\(([^):]+)\)`, read(g, page)) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			g.Expect(fs.Stat(checkout, target)).Error().NotTo(HaveOccurred(), page)
			if anchor != "" {
				plain := regexp.MustCompile(`[^\w\n#-]`).
					ReplaceAllString(strings.ReplaceAll(strings.ToLower(read(g, target)), " ", "-"), "")
				g.Expect(strings.Contains(plain, "#-"+anchor+"\n")).To(BeTrue(), "%s links to %s", page, link)
			}
		}
	}
}
