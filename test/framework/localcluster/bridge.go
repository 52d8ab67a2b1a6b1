package localcluster

import (
	"context"
	"io"
	"net"
	"strings"
	"sync"

	"k8s.io/client-go/tools/clientcmd"
)

// Bridge lets the pods of one local cluster reach a port on the host's loopback, such as another
// cluster's API server.
type Bridge struct {
	listener net.Listener
	target   string

	mu   sync.Mutex
	cut  bool
	open map[net.Conn]bool
}

// Bridge opens one to an address, which may begin with https://.
func (c *Cluster) Bridge(target string) (*Bridge, error) {
	listener, err := c.Node.Listen()
	if err != nil {
		return nil, err
	}
	return NewBridge(listener, target), nil
}

// NewBridge passes a listener's connections on to an address.
func NewBridge(listener net.Listener, target string) *Bridge {
	target = strings.TrimSuffix(strings.TrimPrefix(target, "https://"), "/")
	bridge := &Bridge{listener: listener, target: target, open: map[net.Conn]bool{}}
	go bridge.serve()
	return bridge
}

// URL is where pods find the target.
func (b *Bridge) URL() string { return "https://" + b.listener.Addr().String() }

// Kubeconfig is an administrator's for the cluster that the bridge leads to.
func (b *Bridge) Kubeconfig(target Endpoint) ([]byte, error) {
	config, err := clientcmd.LoadFromFile(target.Kubeconfig)
	if err != nil {
		return nil, err
	}
	for _, cluster := range config.Clusters {
		cluster.Server = b.URL()
	}
	return clientcmd.Write(*config)
}

// Cut drops every connection, now and until mend is called.
func (b *Bridge) Cut() (mend func()) {
	b.setCut(true)
	return func() { b.setCut(false) }
}

// Close cuts the bridge for good.
func (b *Bridge) Close() error {
	b.setCut(true)
	return b.listener.Close()
}

func (b *Bridge) setCut(cut bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cut = cut; cut {
		for connection := range b.open {
			connection.Close()
		}
		clear(b.open)
	}
}

func (b *Bridge) serve() {
	for {
		near, err := b.listener.Accept()
		if err != nil {
			return
		}
		b.mu.Lock()
		if b.open[near] = true; b.cut {
			near.Close()
		}
		b.mu.Unlock()
		go b.join(near)
	}
}

func (b *Bridge) join(near net.Conn) {
	defer near.Close()
	far, err := new(net.Dialer).DialContext(context.Background(), "tcp", b.target)
	if err != nil {
		return
	}
	go func() {
		defer far.Close()
		_, _ = io.Copy(far, near)
	}()
	_, _ = io.Copy(near, far)
}
