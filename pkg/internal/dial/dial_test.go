package dial

import (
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
