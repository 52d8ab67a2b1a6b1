package integration

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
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

func TestTheChartPassesOnItsEnvironmentAndItsImages(t *testing.T) {
	s := parallel(t)
	for values, want := range map[string]string{
		"env[0].name=HTTPS_PROXY,env[0].value=http://proxy:3128": "- name: HTTPS_PROXY\n          value: http://proxy:3128",
		"uninstallHook=true": "prepare-uninstall",
		"image.repository=registry.example/a/controller,image.tag=v2": "--cloud-image=registry.example/a/teardown-cloud:v2\"",
		"cloudImage.repository=mine,cloudImage.tag=sha256:abc":        "--cloud-image=mine@sha256:abc\"",
		"cloudImage=null,env=null,uninstallHook=null":                 "--cloud-image=localhost/teardown-cloud:",
	} {
		s.Expect(s.Try("", "helm", "template", localcluster.Chart, "--set", values)).To(ContainSubstring(want), values)
	}
}
