package openstack

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	groupPrefix = "lb-sg-"
	// proxySuffix makes a host name of the address of a Service that uses the PROXY protocol.
	proxySuffix = ".nip.io"
)

type loadBalancer struct {
	common

	Status         string   `json:"provisioning_status"`
	Provider       string   `json:"provider"`
	VIP            string   `json:"vip_address"`
	PortID         string   `json:"vip_port_id"`
	SubnetID       string   `json:"vip_subnet_id"`
	Pools          []common `json:"pools"`
	AdditionalVIPs []struct {
		Address string `json:"ip_address"`
	} `json:"additional_vips"`
}

type floatingIP struct {
	common

	Address string `json:"floating_ip_address"`
	PortID  string `json:"port_id"`
	// An address that forwards ports is in use, and has no PortID.
	Forwardings []struct{} `json:"port_forwardings"`
}

type port struct {
	common

	SecurityGroups []string  `json:"security_groups"`
	DeviceID       string    `json:"device_id"`
	FixedIPs       []fixedIP `json:"fixed_ips"`
}

type fixedIP struct {
	SubnetID string `json:"subnet_id"`
	Address  string `json:"ip_address"`
}

// holders are the load balancers that may use a floating IP or a security group.
func (l *look) holders() ([]loadBalancer, error) {
	if !l.has(octavia) {
		return nil, nil
	}
	return l.loadBalancers()
}

func (l *look) listLoadBalancers() (resources []provider.Resource, _ error) {
	all, err := l.loadBalancers()
	if err != nil || len(all) == 0 {
		return nil, err
	}
	ips, err := l.floatingIPs()
	if err != nil {
		return nil, err
	}
	backends, err := l.backends()
	for _, lb := range all {
		resource := lb.resource(l.query.ClusterIDs)
		resource.Addresses = lb.addresses(ips)
		for _, backend := range backends[lb.ID] {
			resource.Targets = append(resource.Targets, backend.Target)
		}
		resources = append(resources, resource)
	}
	return resources, err
}

func (lb loadBalancer) resource(wanted []string) provider.Resource {
	resource := lb.describe(api.LoadBalancer)
	resource.Type = lb.Provider
	if lb.Status == "PENDING_DELETE" {
		resource.Deleting = true
	} else if lb.Status != "ACTIVE" && lb.Status != "ERROR" {
		resource.Busy = "its status is " + lb.Status
	}
	owners, sure := ownersOf(lb.Name, lb.Description, wanted)
	users := usersOf(lb.Name, lb.Tags, owners, wanted)
	if len(owners)+len(users) == 0 {
		return resource
	}
	if len(owners) == 0 && resource.Maker == ingressMaker {
		resource.SharedWith = slices.DeleteFunc(users, func(id string) bool { return slices.Contains(resource.Owners, id) })
		return resource
	}
	// Any other cluster that its marks name has a share in it.
	users = provider.SortedSet(append(users,
		slices.DeleteFunc(resource.Owners, func(id string) bool { return slices.Contains(owners, id) })...))
	described, _ := parseDescription(loadBalancerDescription, lb.Description)
	resource.Maker, resource.MadeFor, resource.Name = balancerMaker, described.service, cmp.Or(described.service, lb.Name)
	resource.Owners, resource.SharedWith, resource.Ambiguous = owners, users, len(owners) > 1
	if !sure && len(owners) == 1 {
		resource.Doubt = marksDisagree
	}
	return resource
}

// addresses begins with the one that the Service's status has.
func (lb loadBalancer) addresses(ips []floatingIP) (addresses []string) {
	for _, ip := range ips {
		if ip.PortID != "" && ip.PortID == lb.PortID {
			addresses = append(addresses, ip.Address)
		}
	}
	addresses = append(addresses, lb.VIP)
	for _, vip := range lb.AdditionalVIPs {
		addresses = append(addresses, vip.Address)
	}
	if addresses = slices.DeleteFunc(addresses, func(address string) bool { return address == "" }); len(addresses) == 0 {
		return nil
	}
	return append(addresses, addresses[0]+proxySuffix)
}

func (l *look) listFloatingIPs() (resources []provider.Resource, _ error) {
	ips, err := l.floatingIPs()
	if err != nil {
		return nil, err
	}
	// Without the load balancers, an address on one is still seen to be on a port.
	holders, _ := l.holders()
	for _, ip := range ips {
		if resource := ip.resource(holders); len(resource.Owners) > 0 {
			resources = append(resources, resource)
		}
	}
	return resources, nil
}

func (ip floatingIP) resource(holders []loadBalancer) provider.Resource {
	resource := ip.describe(api.FloatingIP)
	resource.Addresses = []string{ip.Address}
	if made, found := parseDescription(floatingIPDescription, ip.Description); found {
		resource.Maker, resource.MadeFor, resource.Name = addressMaker, made.service, made.service
		resource.Owners = provider.SortedSet(append(resource.Owners, made.clusterID))
	}
	if user := ip.user(holders); user != "" {
		resource.UsedBy = []string{user}
	}
	return resource
}

func (ip floatingIP) user(holders []loadBalancer) string {
	if ip.PortID != "" {
		return holderOf(ip.PortID, holders)
	} else if len(ip.Forwardings) > 0 {
		return "a port forwarding"
	}
	return ""
}

func (l *look) listSecurityGroups() (resources []provider.Resource, _ error) {
	groups, err := l.securityGroups()
	for _, group := range groups {
		resource := group.describe(api.SecurityGroup)
		made, found := parseDescription(securityGroupDescription, group.Description)
		if found && strings.HasPrefix(group.Name, groupPrefix) {
			resource.Maker, resource.MadeFor, resource.Name = groupMaker, made.service, made.service
		}
		if found {
			resource.Owners = provider.SortedSet(append(resource.Owners, made.clusterID))
		}
		if len(resource.Owners) == 0 || !l.query.Concerns(resource) {
			continue
		}
		// A project can have thousands of ports, so they are asked for only now.
		if resource.Maker != nil {
			// The ingress controller gives a group the name of its load balancer.
			balancerName := group.Name
			if resource.Maker == groupMaker {
				balancerName = made.name()
			}
			if resource.UsedBy, err = l.usersOfGroup(group.ID, balancerName); err != nil {
				return nil, err
			}
		}
		resources = append(resources, resource)
	}
	return resources, err
}

func (l *look) usersOfGroup(id, balancerName string) (users []string, _ error) {
	holders, err := l.holders()
	if err != nil {
		return nil, err
	}
	// The group is on the nodes' ports, so only the name ties it to a load balancer.
	for _, lb := range holders {
		if lb.Name == balancerName || slices.Contains(lb.Tags, balancerName) {
			users = append(users, lb.ID)
		}
	}
	ports, err := l.ports()
	for _, port := range ports {
		if slices.Contains(port.SecurityGroups, id) {
			users = append(users, holderOf(port.ID, holders))
		}
	}
	return provider.SortedSet(users), err
}

// holderOf gives the load balancer that has the port, or else the port.
func holderOf(portID string, holders []loadBalancer) string {
	for _, lb := range holders {
		if lb.PortID == portID {
			return lb.ID
		}
	}
	return "port " + portID
}

// deleteFloatingIP looks again first, because Neutron deletes a floating IP that is in use without a word.
func (p *project) deleteFloatingIP(ctx context.Context, id string) error {
	item := floatingIPs.item(id, "")
	var body answer
	if err := p.call(ctx, http.MethodGet, item, &body); err != nil {
		return err
	}
	var ip floatingIP
	if err := json.Unmarshal(body["floatingip"], &ip); err != nil {
		return fmt.Errorf("%s: the answer cannot be read: %w", item.name(http.MethodGet), err)
	}
	if user := ip.user(nil); user != "" {
		return provider.InUseError{Cause: "it is used by " + user}
	}
	return p.call(ctx, http.MethodDelete, item, nil)
}
