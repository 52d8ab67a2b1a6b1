// Package openstackcloud runs real Keystone, Cinder, Neutron, Octavia and Manila servers for tests, with drivers that
// make nothing. All are behind one loopback address. ProjectFor records their answers to a test, and replays them
// where there are no servers.
package openstackcloud

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

// Region is the only one.
const Region = "RegionOne"

// Service is a server's name, and the first part of its paths.
type Service string

// The services.
const (
	Keystone Service = "keystone"
	Cinder   Service = "cinder"
	Neutron  Service = "neutron"
	Octavia  Service = "octavia"
	// Manila is in the catalog only after Proxy.OfferManila, as many clouds lack it.
	Manila Service = "manila"
)

var services = []Service{Keystone, Cinder, Neutron, Octavia, Manila}

// Cloud is one set of servers, or one test's view of them. It is safe for concurrent use.
type Cloud struct {
	dir       string
	addresses map[Service]string
	stop      context.CancelFunc
	running   sync.WaitGroup

	// backend is beneath every Proxy: the servers, a recorder or a replayer.
	backend http.Handler
	front   *httptest.Server

	admin *Project
	// A project's name is the prefix and a number.
	projectPrefix string
	projects      atomic.Int32
	// Every project's ports are in one subnet, which a router connects to the external network.
	externalNetwork, network, subnet string
	roles                            map[string]string
}

// Start fetches OpenStack into the checkout's .dev/tools if it is not there, and returns once all services answer.
// The servers end with Stop, or with this process.
func Start(ctx context.Context, progress io.Writer) (*Cloud, error) {
	root, err := tools.ModuleDir(ctx, ".", "github.com/cluster-teardown/gardener-extension-teardown")
	if err != nil {
		return nil, err
	}
	installed, err := install(ctx, tools.Box{Root: root, Progress: progress})
	if err != nil {
		return nil, err
	}
	c := &Cloud{addresses: map[Service]string{}, projectPrefix: newProjectPrefix()}
	c.backend = c.newReverseProxy()
	if c.dir, err = os.MkdirTemp("", "openstack"); err != nil {
		return nil, err
	}
	lifetime, stop := context.WithCancel(context.WithoutCancel(ctx))
	c.stop, c.front = stop, httptest.NewServer(c.NewProxy())
	if err = c.launchAll(lifetime, installed); err == nil {
		err = c.prepare(ctx)
	}
	if err != nil {
		err = fmt.Errorf("starting OpenStack: %w\n%s", err, c.Logs())
		c.Stop()
		return nil, err
	}
	return c, nil
}

// launchAll hands each server a socket that already listens. A request waits there until the server is ready.
func (c *Cloud) launchAll(ctx context.Context, installed installation) error {
	if err := os.CopyFS(c.dir, os.DirFS(installed.path("tables"))); err != nil {
		return err
	}
	listeners := map[Service]*net.TCPListener{}
	for _, service := range services {
		listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return err
		}
		defer listener.Close()
		listeners[service], c.addresses[service] = listener, listener.Addr().String()
	}
	for service, listener := range listeners {
		cmd := installed.launch(ctx, service, "serve", c.dir, "http://"+c.addresses[Keystone], "http://"+c.addresses[Neutron])
		socket, socketErr := listener.File()
		log, logErr := os.Create(filepath.Join(c.dir, string(service)+".log"))
		// The launcher exits when this pipe closes, so a killed test leaves no server.
		_, pipeErr := cmd.StdinPipe()
		if err := errors.Join(socketErr, logErr, pipeErr); err != nil {
			return err
		}
		defer socket.Close()
		defer log.Close()
		cmd.ExtraFiles, cmd.Stdout, cmd.Stderr = []*os.File{socket}, log, log
		if err := cmd.Start(); err != nil {
			return err
		}
		c.running.Go(func() { _ = cmd.Wait() }) // it is killed
	}
	return nil
}

// Address is the host and port of all services. The catalog and the links name the Host by which a client came, so
// the port may be bridged to another address.
func (c *Cloud) Address() string { return c.front.Listener.Addr().String() }

// AuthURL is Keystone's, for a client that reaches the cloud at this host and port.
func AuthURL(address string) string { return "http://" + address + "/" + string(Keystone) + "/v3" }

// Logs gives the end of each server's log.
func (c *Cloud) Logs() string {
	const maxBytes = 3000
	var out strings.Builder
	for _, service := range services {
		log, _ := os.ReadFile(filepath.Join(c.dir, string(service)+".log")) // it may not have started
		fmt.Fprintf(&out, "--- %s\n%s\n", service, log[max(0, len(log)-maxBytes):])
	}
	return out.String()
}

// Stop ends the servers and removes their data.
func (c *Cloud) Stop() {
	c.stop()
	c.running.Wait()
	c.front.Close()
	_ = os.RemoveAll(c.dir) // it is a temporary directory
}
