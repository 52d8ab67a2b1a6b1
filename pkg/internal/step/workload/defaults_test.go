package workload

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func podSpec(g *WithT, source string) corev1.PodSpec {
	var spec corev1.PodSpec
	g.Expect(yaml.UnmarshalStrict([]byte(source), &spec)).To(Succeed())
	return spec
}

func TestDefaultsYieldToTheTemplate(t *testing.T) {
	main := func(spec corev1.PodSpec) corev1.Container { return spec.Containers[0] }
	for source, want := range map[string]OmegaMatcher{
		"{serviceAccountName: cleaner}":                       HaveField("AutomountServiceAccountToken", BeNil()),
		"{automountServiceAccountToken: true}":                HaveField("AutomountServiceAccountToken", HaveValue(BeTrue())),
		"{securityContext: {runAsUser: 0}}":                   HaveField("SecurityContext.RunAsNonRoot", HaveValue(BeFalse())),
		"{securityContext: {runAsNonRoot: false}}":            HaveField("SecurityContext.RunAsUser", BeNil()),
		"containers: [{securityContext: {runAsUser: 0}}]":     WithTransform(main, HaveField("SecurityContext.RunAsNonRoot", HaveValue(BeFalse()))),
		"containers: [{securityContext: {privileged: true}}]": WithTransform(main, HaveField("SecurityContext.AllowPrivilegeEscalation", BeNil())),
		"containers: [{resources: {limits: {memory: 8Mi}}}]":  WithTransform(main, HaveField("Resources.Requests", And(HaveLen(1), HaveKey(corev1.ResourceCPU)))),
	} {
		g := NewWithT(t)
		spec := podSpec(g, source)
		applyDefaults(&spec, smallRequests)
		g.Expect(spec).To(want, source)
	}
}

func TestEveryWayToGiveAPodASecretIsFound(t *testing.T) {
	g := NewWithT(t)
	g.Expect(secretsOf(podSpec(g, `
volumes:
- secret: {secretName: volume}
- projected: {sources: [{secret: {name: projected, optional: true}}]}
initContainers:
- envFrom: [{secretRef: {name: env-from}}, {secretRef: {name: volume, optional: true}}]
containers:
- env: [{valueFrom: {secretKeyRef: {name: env}}}]
`))).To(Equal(map[string]bool{"volume": true, "projected": false, "env-from": true, "env": true}))
}
