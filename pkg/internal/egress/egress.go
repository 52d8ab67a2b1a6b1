// Package egress connects to addresses that users have chosen, and never to a metadata service.
package egress

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// Refusal says why an address or a kubeconfig is not used. Trying again cannot help.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// metadataAddresses are those of clouds' metadata services that are not link-local: AWS's and Alibaba's.
var metadataAddresses = []netip.Addr{netip.MustParseAddr("fd00:ec2::254"), netip.MustParseAddr("100.100.100.200")}

// DialContext refuses link-local addresses. It looks at the address of each connection, so a name that
// resolves to one, now or later, is refused too.
func DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: 10 * time.Second, Control: vetConnection}
	return dialer.DialContext(ctx, network, address)
}

func vetConnection(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return Vet(target.Addr())
}

// Vet gives a Refusal for an address to which DialContext would not connect.
func Vet(address netip.Addr) error {
	address = address.WithZone("").Unmap()
	if address.IsLinkLocalUnicast() || address.IsLinkLocalMulticast() || slices.Contains(metadataAddresses, address) {
		return Refusal(address.String() + " is a link-local or metadata address, which is refused")
	}
	return nil
}

// Proxy chooses by HTTPS_PROXY, HTTP_PROXY and NO_PROXY. A proxy resolves names itself, so behind one only an address
// that is written out can be refused.
func Proxy(request *http.Request) (*url.URL, error) {
	if address, err := netip.ParseAddr(request.URL.Hostname()); err == nil && Vet(address) != nil {
		return nil, Vet(address)
	}
	return httpproxy.FromEnvironment().ProxyFunc()(request.URL)
}

// NewTransport is for a program that calls one API many times at once.
func NewTransport() *http.Transport {
	return &http.Transport{
		DialContext:           DialContext,
		Proxy:                 Proxy,
		MaxIdleConnsPerHost:   32,
		IdleConnTimeout:       time.Minute,
		TLSHandshakeTimeout:   10 * time.Second,
		ResponseHeaderTimeout: time.Minute,
	}
}

// ParseURL is for a URL from a Secret. Its error does not quote that URL.
func ParseURL(secret string) (*url.URL, error) {
	address, err := url.Parse(secret)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Host == "" {
		return nil, errors.New("has to be one line that begins with https://HOST or http://HOST")
	}
	return address, nil
}
