package openstack

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// member is an address in a load balancer's pool. It outlives the machine that had the address.
type member struct {
	common

	Address  string `json:"address"`
	SubnetID string `json:"subnet_id"`
	Health   string `json:"operating_status"`
}

// backend is what has a member's address now.
type backend struct {
	provider.Target

	// node is the machine's name, if the cloud controller has added the machine as a node of the load balancer's cluster.
	node string
}

// device is a port's server, or whatever else has the port.
type device struct {
	server

	subnetID string
}

func (l *look) findBackends(ctx context.Context) (map[string][]backend, error) {
	all, err := l.holders()
	if err != nil {
		return nil, err
	}
	backends := map[string][]backend{}
	var devices map[string][]device
	for _, lb := range all {
		resource := lb.resource(l.query.ClusterIDs)
		if resource.Maker == nil || len(resource.Owners) != 1 || resource.Deleting || !l.query.Concerns(resource) {
			continue
		}
		members, err := l.listMembers(ctx, lb)
		if err == nil && len(members) > 0 && devices == nil {
			devices, err = l.devicesByAddress()
		}
		if err != nil {
			return nil, err
		}
		for _, member := range members {
			if backend, exists := member.backend(devices[member.Address], resource.Owners); exists {
				backends[lb.ID] = append(backends[lb.ID], backend)
			}
		}
	}
	return backends, nil
}

func (l *look) listMembers(ctx context.Context, lb loadBalancer) (all []member, _ error) {
	for _, pool := range lb.Pools {
		members, err := list[member](ctx, l.project, membersOf(pool.ID))
		// The pool may have gone since the load balancer was listed.
		if err != nil && statusOf(err) != http.StatusNotFound {
			return nil, err
		}
		for _, member := range members {
			member.SubnetID = cmp.Or(member.SubnetID, lb.SubnetID)
			all = append(all, member)
		}
	}
	return all, nil
}

func (l *look) devicesByAddress() (map[string][]device, error) {
	ports, err := l.ports()
	// Without Nova's answer, a machine is not known to be the cluster's, and holds the load balancer.
	all, _ := l.servers()
	servers := map[string]server{}
	for _, server := range all {
		servers[server.ID] = server
	}
	devices := map[string][]device{}
	for _, port := range ports {
		owner := servers[port.DeviceID]
		if owner.ID = port.DeviceID; owner.ID == "" {
			continue
		}
		for _, ip := range port.FixedIPs {
			devices[ip.Address] = append(devices[ip.Address], device{owner, ip.SubnetID})
		}
	}
	return devices, err
}

// backend takes the devices that have the member's address in any subnet, since clusters often have the same range.
func (m member) backend(devices []device, owners []string) (_ backend, exists bool) {
	stranger := provider.Target{ID: m.Address}
	// An address that passes its health check may be in another project.
	exists = m.Health == "ONLINE"
	for _, device := range devices {
		target := provider.Target{ID: "instance " + device.ID, ClusterIDs: device.describe(api.Machine).Owners}
		// Each controller names a member after its node, and a node has the name of its machine.
		if isNode := m.Name != "" &&
			strings.EqualFold(hostOf(m.Name), hostOf(device.Name)); isNode &&
			len(target.ClusterIDs) == 0 {
			target.ClusterIDs = owners
			return backend{Target: target, node: device.Name}, true
		} else if isNode {
			return backend{Target: target}, true
		}
		// A machine that has only inherited the address fails the health check, if there is one.
		if device.subnetID == m.SubnetID {
			stranger, exists = target, m.Health != "ERROR"
		}
	}
	return backend{Target: stranger}, exists
}

func hostOf(name string) string {
	host, _, _ := strings.Cut(name, ".")
	return host
}
