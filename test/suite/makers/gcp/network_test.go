package gcp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var errNotTheFake = errors.New("the makers may reach only the fake")

// confineToFake sends Google's hosts to the fake, and refuses all others. Google's clients clone the default transport.
func confineToFake(dir string) error {
	http.DefaultTransport = &http.Transport{DialContext: dialFake, DialTLSContext: dialFake}
	// The metadata client has a transport of its own, so it gets a port on which nothing listens.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	key := filepath.Join(dir, "serviceaccount.json")
	return errors.Join(
		listener.Close(),
		os.Setenv("GCE_METADATA_HOST", listener.Addr().String()),
		os.WriteFile(key, []byte(makersProject.Credentials()["serviceaccount.json"]), 0o600),
		os.Setenv("GOOGLE_APPLICATION_CREDENTIALS", key),
	)
}

func dialFake(ctx context.Context, network, address string) (net.Conn, error) {
	fakeAddress := strings.TrimPrefix(fake.Endpoint, "http://")
	if address != fakeAddress && !strings.HasSuffix(address, ".googleapis.com:443") {
		return nil, fmt.Errorf("%w, and not %s", errNotTheFake, address)
	}
	return new(net.Dialer).DialContext(ctx, network, fakeAddress)
}

func TestMakersReachNoServerButTheFake(t *testing.T) {
	other, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer other.Close()
	for _, scheme := range []string{"http://", "https://"} {
		if _, err := http.Get(scheme + other.Addr().String()); !errors.Is(err, errNotTheFake) {
			t.Errorf("a request to another server over %s gives %v", scheme, err)
		}
	}
}
