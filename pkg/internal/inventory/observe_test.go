package inventory

import (
	"testing"

	. "github.com/onsi/gomega"
	networkingv1 "k8s.io/api/networking/v1"
)

func TestAnIngressCanKeepItsFloatingIP(t *testing.T) {
	for value, keeps := range map[string]bool{"true": true, "false": false, "": false} {
		ingress := &networkingv1.Ingress{}
		ingress.Finalizers = []string{"example.com/cleanup"}
		ingress.Annotations = map[string]string{"octavia.ingress.kubernetes.io/keep-floatingip": value}
		seen, tracked := observeIngress(ingress)
		NewWithT(t).Expect([]bool{tracked, seen.KeepsAddress}).To(Equal([]bool{true, keeps}), value)
	}
}
