package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func awaitScheduled(s *Scenario, pods int) {
	s.Eventually(func() []string { return s.Names("pods -n NAME --field-selector=spec.nodeName=local") }).
		Should(HaveLen(pods))
}

func testReplacedPod(t *testing.T) {
	p := paired(t)
	p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	_, spared := p.Inside.Disk("spared", corev1.PersistentVolumeReclaimDelete)
	p.Inside.Run("label pvc -n NAME spared shoot.gardener.cloud/no-cleanup=true")
	p.Inside.Apply(
		"{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: NAME, name: db}, spec: {selector: {matchLabels: {a: b}}, " +
			"template: {metadata: {labels: {a: b}}, spec: " + PodSpecUsing(
			"data",
		) + "}}}",
	)
	awaitScheduled(p.Inside, 1)

	v := p.Deleted(p.BuiltIn(VolumesStep))

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Step("a").Attempts).To(HaveLen(1))
	p.Expect(p.Inside.Names("pvc -n NAME")).To(ConsistOf("persistentvolumeclaim/spared"))
	p.Expect(p.Cloud.Disks(p.Name)).To(ConsistOf(spared.Spec.CSI.VolumeHandle))
}
