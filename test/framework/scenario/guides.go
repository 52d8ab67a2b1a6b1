package scenario

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// FromGuide gives the first block of code that has a text, in a page under docs/how-to.
func (s *Scenario) FromGuide(page, containing string) string {
	s.T.Helper()
	content, err := os.ReadFile(filepath.Join(s.Env.Tools.Root, "docs", "how-to", page))
	s.Expect(err).NotTo(HaveOccurred())
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(string(content), -1) {
		if strings.Contains(block[1], containing) {
			return block[1]
		}
	}
	s.T.Fatalf("%s has no block with %q", page, containing)
	return ""
}

// PolicyFromGuide applies a page's policy to the scenario's clusters. The replacements are pairs of old and new text.
func (s *Scenario) PolicyFromGuide(page string, replacements ...string) {
	s.T.Helper()
	var policy v1alpha1.TeardownPolicy
	written := strings.NewReplacer(replacements...).Replace(s.FromGuide(page, "kind: TeardownPolicy"))
	s.Expect(yaml.UnmarshalStrict([]byte(written), &policy)).To(Succeed())
	s.PolicyNamed(s.Name, policy.Spec)
}
