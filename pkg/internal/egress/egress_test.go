package egress

import (
	"net/http"
	"net/url"
	"testing"

	. "github.com/onsi/gomega"
)

// The guard is asked directly, so that no packet could leave even if it were broken.
func TestLinkLocalAddressesAreRefusedInEverySpelling(t *testing.T) {
	for address, refused := range map[string]bool{
		"169.254.0.7:80": true, "[::ffff:169.254.0.7]:80": true, "[fe80::1%eth0]:443": true, "[fd00:ec2::254]:80": true, "100.100.100.200:80": true,
		"10.0.0.1:443": false, "[2001:db8::1]:443": false,
	} {
		NewWithT(t).Expect(vetConnection("tcp", address, nil) != nil).To(Equal(refused), address)
	}
}

// Only the choice of a proxy is asked for, so nothing is sent.
func TestAProxyIsNoWayAroundTheGuard(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://127.0.0.1:1")

	_, err := Proxy(&http.Request{URL: &url.URL{Scheme: "http", Host: "169.254.0.7"}})

	NewWithT(t).Expect(err).To(BeAssignableToTypeOf(Refusal("")))
}
