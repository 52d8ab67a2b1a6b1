package clusteraccess

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"
)

// metadataAddresses are those of clouds' metadata services that are not link-local: AWS's and Alibaba's.
var metadataAddresses = []netip.Addr{netip.MustParseAddr("fd00:ec2::254"), netip.MustParseAddr("100.100.100.200")}

// Dial refuses link-local addresses. It looks at the address of each connection, so a name that
// resolves to one, now or later, is refused too.
func Dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: 10 * time.Second, Control: vetConnection}
	return dialer.DialContext(ctx, network, address)
}

func vetConnection(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return vetAddress(target.Addr())
}

func vetAddress(address netip.Addr) error {
	if address = address.WithZone("").
		Unmap(); address.IsLinkLocalUnicast() || address.IsLinkLocalMulticast() ||
		slices.Contains(metadataAddresses, address) {
		return Refusal(address.String() + " is a link-local or metadata address, which is refused")
	}
	return nil
}

// noProxy overrides the environment's: behind a proxy, Dial would not see the real address.
func noProxy(*http.Request) (*url.URL, error) { return nil, nil } //nolint:nilnil // That is how net/http says it.
