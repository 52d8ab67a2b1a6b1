package integration

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/scenario"
)

func TestTheValuesSchemaRefusesMistakesByName(t *testing.T) {
	s := parallel(t)
	for value, want := range map[string]string{
		"trigger.gardener.enabled=true":  "trigger",
		"triggers.gardener.enabled=on":   "/triggers/gardener/enabled",
		"triggers.resources[0].kind=Foo": "resource",
		"retention.maxAge=30d":           "/retention/maxAge",
	} {
		_, err := s.Try("", "helm", "template", localcluster.Chart, "--set", value)
		s.Expect(err).To(MatchError(ContainAll("schema", want)), value)
	}
	s.Expect(s.Try("", "helm", "lint", "--strict", localcluster.Chart)).To(ContainSubstring("0 chart(s) failed"))
	s.Expect(s.Try("", "helm", "template", localcluster.Chart, "--set", "gardener.version=v1.155.2")).
		To(And(ContainSubstring("--gardener-trigger=true"), Not(ContainSubstring("prepare-uninstall"))))
}
