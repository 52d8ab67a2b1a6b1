package aws

import (
	"context"
	"net"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

func TestALoadBalancerThatTheAccountLacksIsGoneOnlyIfThePublicDNSSaysSo(t *testing.T) {
	const host, service = "a1-2.eu-west-1.elb.amazonaws.com", "elasticloadbalancing.eu-west-1.amazonaws.com"
	notFound, timeout := &net.DNSError{IsNotFound: true}, &net.DNSError{IsTimeout: true}
	for name, test := range map[string]struct {
		target              string
		ofHost, ofService   error
		isListed, isMissing bool
	}{
		"nobody has it":                   {target: host, ofHost: notFound, isMissing: true},
		"its second name":                 {target: "dualstack." + host, ofHost: notFound, isMissing: true},
		"this account has it":             {target: host, ofHost: notFound, isListed: true},
		"another account has it":          {target: host},
		"the resolver does not answer":    {target: host, ofHost: timeout},
		"the resolver knows no such name": {target: host, ofHost: notFound, ofService: notFound},
		"another region's":                {target: "a1-2.us-east-1.elb.amazonaws.com"},
		"an address":                      {target: "192.0.2.1"},
	} {
		t.Run(name, func(t *testing.T) {
			g, answers := NewWithT(t), map[string]error{host + ".": test.ofHost, service + ".": test.ofService}
			l := &look{region: &region{location: api.Location{Region: "eu-west-1"}}}
			l.lookUpHost = func(_ context.Context, name string) ([]string, error) {
				g.Expect(answers).To(HaveKey(name))
				return nil, answers[name]
			}
			var balancers []provider.Resource
			if test.isListed {
				balancers = []provider.Resource{{Addresses: []string{host}}}
			}
			records := []provider.Resource{{PointsAt: []provider.Pointer{{Address: test.target}}}}

			l.findDangling(t.Context(), records, balancers)

			g.Expect(records[0].PointsAt[0].Dangling).To(Equal(test.isMissing))
		})
	}
}
