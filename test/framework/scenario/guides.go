package scenario

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
)

// RecipePath gives the path of a file in example/recipes.
func (s *Scenario) RecipePath(file string) string {
	return filepath.Join(s.Env.Tools.Root, "example", "recipes", file)
}

// Recipe gives the content of a file in example/recipes.
func (s *Scenario) Recipe(file string) string {
	s.T.Helper()
	content, err := os.ReadFile(s.RecipePath(file))
	s.Expect(err).NotTo(HaveOccurred())
	return string(content)
}

// PolicyFromYAML applies a policy to the scenario's clusters. The replacements are pairs of old and new text.
func (s *Scenario) PolicyFromYAML(source string, replacements ...string) {
	s.T.Helper()
	var policy v1alpha1.TeardownPolicy
	written := strings.NewReplacer(replacements...).Replace(source)
	s.Expect(yaml.UnmarshalStrict([]byte(written), &policy)).To(Succeed())
	s.PolicyNamed(s.Name, policy.Spec)
}

var shellWord = regexp.MustCompile(`"[^"]*"|\S+`)

// KubectlBlock runs a block of the manual that has one kubectl command in each line, and gives the output of each.
// The replacements are pairs of old and new text.
func (s *Scenario) KubectlBlock(block manual.Block, replacements ...string) (outputs []string) {
	s.T.Helper()
	for line := range strings.Lines(strings.NewReplacer(replacements...).Replace(block.Content)) {
		command, _, _ := strings.Cut(line, " #")
		words := shellWord.FindAllString(command, -1)
		for i, word := range words {
			words[i] = strings.Trim(word, `"`)
		}
		s.Expect(words[0]).To(Equal("kubectl"))
		outputs = append(outputs, s.Kubectl(words[1:]...))
	}
	return outputs
}
