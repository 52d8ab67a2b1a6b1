package openstack

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

const (
	cloudController = "the OpenStack cloud controller"
	// proxySuffix makes a host name of the address of a Service that uses the PROXY protocol.
	proxySuffix = ".nip.io"
)

type loadBalancer struct {
	common

	Status         string   `json:"provisioning_status"`
	Tags           []string `json:"tags"`
	VIP            string   `json:"vip_address"`
	PortID         string   `json:"vip_port_id"`
	AdditionalVIPs []struct {
		Address string `json:"ip_address"`
	} `json:"additional_vips"`
}

type floatingIP struct {
	common

	Address string `json:"floating_ip_address"`
	PortID  string `json:"port_id"`
}

type port struct {
	common

	SecurityGroups []string `json:"security_groups"`
}

// network is what Octavia and Neutron have in the project, whoever has made it.
type network struct {
	loadBalancers  []loadBalancer
	floatingIPs    []floatingIP
	securityGroups []common
	ports          []port
}

func (p *provider) listNetwork(ctx context.Context, query cloud.Query) (resources []cloud.Resource, _ error) {
	n, err := p.readNetwork(ctx, query)
	if err != nil {
		return nil, err
	}
	for _, lb := range n.loadBalancers {
		resources = append(resources, n.describeLoadBalancer(lb, query.ClusterID))
	}
	for _, ip := range n.floatingIPs {
		resources = append(resources, n.describeFloatingIP(ip))
	}
	for _, group := range n.securityGroups {
		resources = append(resources, n.describeSecurityGroup(group))
	}
	return resources, nil
}

func (p *provider) readNetwork(ctx context.Context, query cloud.Query) (n network, _ error) {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		n.loadBalancers, err = list[loadBalancer](ctx, p, loadBalancers)
		n.loadBalancers = slices.DeleteFunc(n.loadBalancers, func(lb loadBalancer) bool { return lb.Status == "DELETED" })
		return err
	})
	group.Go(func() (err error) {
		n.floatingIPs, err = list[floatingIP](ctx, p, floatingIPs)
		return err
	})
	if slices.Contains(query.Kinds, cloud.SecurityGroup) {
		group.Go(func() (err error) {
			n.securityGroups, err = list[common](ctx, p, securityGroups)
			n.securityGroups = slices.DeleteFunc(n.securityGroups, func(group common) bool {
				made, found := originOfSecurityGroup(group)
				return !found || query.ClusterID != "" && made.clusterID != query.ClusterID
			})
			// A project can have thousands of ports.
			if len(n.securityGroups) > 0 {
				n.ports, err = list[port](ctx, p, ports)
			}
			return err
		})
	}
	err := group.Wait()
	return n, err
}

func (n network) describeLoadBalancer(lb loadBalancer, wanted string) cloud.Resource {
	described, _ := parseDescription(loadBalancerDescription, lb.Description)
	resource := cloud.Resource{
		Kind: cloud.LoadBalancer, ID: lb.ID, Name: cmp.Or(described.service, lb.Name),
		Addresses: n.addressesOf(lb), CreatedAt: lb.CreatedAt.Time,
	}
	resource.Owners, resource.Ambiguous = ownersOf(lb.Name, lb.Description, wanted)
	if resource.Ambiguous && len(resource.Owners) == 1 {
		resource.Ambiguous, resource.Doubt = false, "its name and its description do not both name the cluster"
	}
	resource.SharedWith = usersOf(lb.Name, lb.Tags, resource.Owners, wanted)
	if len(resource.Owners)+len(resource.SharedWith) > 0 {
		resource.Maker = cloudController
	}
	if lb.Status == "PENDING_DELETE" {
		resource.Deleting = true
	} else if lb.Status != "ACTIVE" && lb.Status != "ERROR" {
		resource.Busy = "its status is " + lb.Status
	}
	return resource
}

// addressesOf begins with the address that the Service's status has.
func (n network) addressesOf(lb loadBalancer) (addresses []string) {
	for _, ip := range n.floatingIPs {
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

func (n network) describeFloatingIP(ip floatingIP) cloud.Resource {
	made, found := parseDescription(floatingIPDescription, ip.Description)
	if !found {
		return cloud.Resource{}
	}
	resource := cloud.Resource{
		Kind: cloud.FloatingIP, ID: ip.ID, Name: made.service, Addresses: []string{ip.Address},
		Maker: cloudController, Owners: []string{made.clusterID}, CreatedAt: ip.CreatedAt.Time,
	}
	if ip.PortID != "" {
		resource.UsedBy = []string{n.holderOf(ip.PortID)}
	}
	return resource
}

func originOfSecurityGroup(group common) (origin, bool) {
	made, found := parseDescription(securityGroupDescription, group.Description)
	return made, found && strings.HasPrefix(group.Name, "lb-sg-")
}

func (n network) describeSecurityGroup(group common) cloud.Resource {
	made, _ := originOfSecurityGroup(group)
	var users []string
	// The group is on the nodes' ports, so only the Service ties it to a load balancer.
	for _, lb := range n.loadBalancers {
		if lb.Name == made.name() || slices.Contains(lb.Tags, made.name()) {
			users = append(users, lb.ID)
		}
	}
	for _, port := range n.ports {
		if slices.Contains(port.SecurityGroups, group.ID) {
			users = append(users, n.holderOf(port.ID))
		}
	}
	return cloud.Resource{
		Kind: cloud.SecurityGroup, ID: group.ID, Name: made.service, Maker: cloudController,
		Owners: []string{made.clusterID}, CreatedAt: group.CreatedAt.Time,
		UsedBy: slices.Compact(slices.Sorted(slices.Values(users))),
	}
}

// holderOf gives the load balancer that has the port, or else the port.
func (n network) holderOf(portID string) string {
	for _, lb := range n.loadBalancers {
		if lb.PortID == portID {
			return lb.ID
		}
	}
	return "port " + portID
}

// deleteFloatingIP looks again first, because Neutron deletes a floating IP that is in use without a word.
func (p *provider) deleteFloatingIP(ctx context.Context, id string) error {
	item := floatingIPs.item(id, "")
	var body answer
	if err := p.call(ctx, http.MethodGet, item, &body); err != nil {
		return err
	}
	var ip floatingIP
	if err := json.Unmarshal(body["floatingip"], &ip); err != nil {
		return fmt.Errorf("%s: the answer cannot be read: %w", item.name(http.MethodGet), err)
	}
	if ip.PortID != "" {
		return cloud.InUseError{Cause: "it is used by port " + ip.PortID}
	}
	return p.call(ctx, http.MethodDelete, item, nil)
}
