package openstackcloud

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	loadBalancers  = "/octavia/v2/lbaas/loadbalancers"
	floatingIPs    = "/neutron/v2.0/floatingips"
	securityGroups = "/neutron/v2.0/security-groups"
	ports          = "/neutron/v2.0/ports"
	networks       = "/neutron/v2.0/networks"
	routers        = "/neutron/v2.0/routers"
	shares         = "/manila/v2/shares"

	// StaysPending is the tag of a load balancer that never leaves PENDING_CREATE.
	StaysPending = "stays-pending"
)

// Resource is something that was planted.
type Resource struct {
	ID string

	path string
}

// LoadBalancer is what the cloud controller makes for a Service.
type LoadBalancer struct {
	Resource

	// Address is the one in the Service's status: the floating IP, if there is one, or else the VIP.
	Address, VIP, PortID      string
	FloatingIP, SecurityGroup Resource
}

// Member is a backend of a load balancer. The cloud controller names it after its node.
type Member struct {
	Name, Address string
}

// PlantLoadBalancer makes a load balancer, its floating IP and its security group as the cloud controller does.
// service is NAMESPACE/NAME.
func (p *Project) PlantLoadBalancer(
	ctx context.Context,
	clusterID, service string,
	members ...Member,
) (LoadBalancer, error) {
	name := LoadBalancerName(clusterID, service)
	lb, err := p.plantOctavia(ctx, name, LoadBalancerDescription(clusterID, service), []string{name}, members)
	if err != nil {
		return lb, err
	}
	lb.FloatingIP, lb.Address, err = p.PlantFloatingIP(ctx, FloatingIPDescription(clusterID, service), lb.PortID)
	if err != nil {
		return lb, err
	}
	lb.SecurityGroup, err = p.PlantSecurityGroup(ctx, "lb-sg-"+p.newUID()+"-"+strings.ReplaceAll(service, "/", "-"),
		SecurityGroupDescription(clusterID, service))
	return lb, err
}

// PlantIngress makes a load balancer, its floating IP and its security group as the Octavia ingress controller does.
func (p *Project) PlantIngress(
	ctx context.Context,
	clusterID, namespace, ingress string,
	members ...Member,
) (LoadBalancer, error) {
	name := "kube_ingress_" + clusterID + "_" + namespace + "_" + ingress
	origin := ingress + " in namespace " + namespace + " from cluster " + clusterID
	lb, err := p.plantOctavia(ctx, name, "Kubernetes Ingress "+origin+", version: 7", nil, members)
	if err != nil {
		return lb, err
	}
	lb.FloatingIP, lb.Address, err = p.PlantFloatingIP(ctx, "Floating IP for Kubernetes ingress "+origin, lb.PortID)
	if err != nil {
		return lb, err
	}
	lb.SecurityGroup, err = p.PlantSecurityGroup(ctx, name,
		"Security group created for Ingress "+namespace+"/"+ingress+" from cluster "+clusterID,
		"octavia.ingress.kubernetes.io", namespace+"_"+ingress)
	return lb, err
}

// LoadBalancerName is also the tag of each Service that uses a load balancer.
func LoadBalancerName(clusterID, service string) string {
	name := "kube_service_" + clusterID + "_" + strings.ReplaceAll(service, "/", "_")
	return name[:min(len(name), 255)]
}

// LoadBalancerDescription is the cloud controller's.
func LoadBalancerDescription(clusterID, service string) string {
	return "Kubernetes external service " + service + " from cluster " + clusterID
}

// FloatingIPDescription is the cloud controller's.
func FloatingIPDescription(clusterID, service string) string {
	return "Floating IP for " + LoadBalancerDescription(clusterID, service)
}

// SecurityGroupDescription is the cloud controller's.
func SecurityGroupDescription(clusterID, service string) string {
	return "Security Group for " + service + " Service LoadBalancer in cluster " + clusterID
}

// PlantOctavia makes only a load balancer, with any marks.
func (p *Project) PlantOctavia(ctx context.Context, name, description string, tags ...string) (LoadBalancer, error) {
	return p.plantOctavia(ctx, name, description, tags, nil)
}

func (p *Project) plantOctavia(
	ctx context.Context,
	name, description string,
	tags []string,
	members []Member,
) (LoadBalancer, error) {
	var items []string
	for _, member := range members {
		items = append(items, fmt.Sprintf(`{"name": %q, "address": %q, "protocol_port": 30443}`, member.Name, member.Address))
	}
	pools := ""
	if len(items) > 0 {
		pools = `, "pools": [{"name": "pool", "protocol": "TCP", "lb_algorithm": "ROUND_ROBIN", "members": [` + strings.Join(
			items,
			",",
		) + `]}]`
	}
	made, err := p.post(ctx, loadBalancers, fmt.Sprintf(
		`{"loadbalancer": {"name": %q, "description": %q, "tags": %s, "vip_subnet_id": %q%s}}`,
		name, description, encode(append([]string{}, tags...)), p.cloud.subnet, pools))
	lb := LoadBalancer{
		Resource: Resource{made.ID, loadBalancers + "/" + made.ID},
		Address:  made.VIPAddress, VIP: made.VIPAddress, PortID: made.VIPPortID,
	}
	if err == nil && !slices.Contains(tags, StaysPending) {
		err = p.await(ctx, lb.Resource, "ACTIVE")
	}
	return lb, err
}

// PlantFloatingIP gives the address too. portID may be empty.
func (p *Project) PlantFloatingIP(
	ctx context.Context,
	description, portID string,
	tags ...string,
) (Resource, string, error) {
	fields := fmt.Sprintf(`"floating_network_id": %q, "description": %q`, p.cloud.externalNetwork, description)
	if portID != "" {
		fields += fmt.Sprintf(`, "port_id": %q`, portID)
	}
	made, err := p.post(ctx, floatingIPs, `{"floatingip": {`+fields+`}}`)
	if err != nil {
		return Resource{}, "", err
	}
	ip := Resource{made.ID, floatingIPs + "/" + made.ID}
	return ip, made.FloatingIPAddress, p.setTags(ctx, ip, tags)
}

// PlantSecurityGroup makes one with any marks.
func (p *Project) PlantSecurityGroup(ctx context.Context, name, description string, tags ...string) (Resource, error) {
	made, err := p.post(ctx, securityGroups,
		fmt.Sprintf(`{"security_group": {"name": %q, "description": %q}}`, name, description))
	if err != nil {
		return Resource{}, err
	}
	group := Resource{made.ID, securityGroups + "/" + made.ID}
	return group, p.setTags(ctx, group, tags)
}

// setTags is a call of its own, because Neutron takes no tags with a new resource.
func (p *Project) setTags(ctx context.Context, resource Resource, tags []string) error {
	if len(tags) == 0 {
		return nil
	}
	_, _, err := p.send(ctx, http.MethodPut, resource.path+"/tags", `{"tags": `+encode(tags)+`}`)
	return err
}

// PlantNetwork makes one without a subnet.
func (p *Project) PlantNetwork(ctx context.Context, name string, tags ...string) (Resource, error) {
	made, err := p.post(ctx, networks, fmt.Sprintf(`{"network": {"name": %q}}`, name))
	if err != nil {
		return Resource{}, err
	}
	network := Resource{made.ID, networks + "/" + made.ID}
	return network, p.setTags(ctx, network, tags)
}

// PlantRouter makes one without a gateway or an interface.
func (p *Project) PlantRouter(ctx context.Context, name string, tags ...string) (Resource, error) {
	made, err := p.post(ctx, routers, fmt.Sprintf(`{"router": {"name": %q}}`, name))
	if err != nil {
		return Resource{}, err
	}
	router := Resource{made.ID, routers + "/" + made.ID}
	return router, p.setTags(ctx, router, tags)
}

// PlantPort makes a port like a node's.
func (p *Project) PlantPort(ctx context.Context, securityGroup Resource) (Resource, error) {
	made, err := p.post(ctx, ports,
		fmt.Sprintf(`{"port": {"network_id": %q, "security_groups": [%q]}}`, p.cloud.network, securityGroup.ID))
	return Resource{made.ID, ports + "/" + made.ID}, err
}

// PlantServersPort makes the port of a simulated server, and gives its address.
func (p *Project) PlantServersPort(ctx context.Context, serverID string) (Resource, string, error) {
	made, err := p.post(
		ctx,
		ports,
		fmt.Sprintf(
			`{"port": {"network_id": %q, "device_id": %q, "device_owner": "compute:nova"}}`,
			p.cloud.network,
			serverID,
		),
	)
	if err != nil {
		return Resource{}, "", err
	}
	return Resource{made.ID, ports + "/" + made.ID}, made.FixedIPs[0].Address, nil
}

// Metadata is added to what the CSI driver gives a volume, a snapshot or a backup. It wins if both have a key.
type Metadata map[string]string

// PlantVolume makes a volume as the CSI driver does. Its ID is the PersistentVolume's handle. With no cluster ID it
// has no marks.
func (p *Project) PlantVolume(
	ctx context.Context,
	clusterID, persistentVolume string,
	extra ...Metadata,
) (Resource, error) {
	return p.plantInCinder(ctx, "volume", fmt.Sprintf(`"size": 1, "name": %q, "metadata": %s`,
		persistentVolume, csiMetadata(clusterID, "pv/name", persistentVolume, extra...)))
}

// PlantSnapshot makes a snapshot as the CSI driver does. With no cluster ID it has no marks.
func (p *Project) PlantSnapshot(
	ctx context.Context,
	clusterID, name string,
	volume Resource,
	extra ...Metadata,
) (Resource, error) {
	return p.plantInCinder(ctx, "snapshot", fmt.Sprintf(`"volume_id": %q, "name": %q, "metadata": %s`,
		volume.ID, name, csiMetadata(clusterID, "volumesnapshot/name", name, extra...)))
}

// PlantBackup makes a backup as the CSI driver does. With no cluster ID it has no marks.
func (p *Project) PlantBackup(
	ctx context.Context,
	clusterID, name string,
	volume Resource,
	extra ...Metadata,
) (Resource, error) {
	return p.plantInCinder(ctx, "backup", fmt.Sprintf(`"volume_id": %q, "name": %q, "metadata": %s`,
		volume.ID, name, csiMetadata(clusterID, "volumesnapshot/name", name, extra...)))
}

// PlantCopy makes a volume from a snapshot with the marks of another PersistentVolume, as a backup tool may.
func (p *Project) PlantCopy(
	ctx context.Context,
	clusterID, name, persistentVolume string,
	snapshot Resource,
) (Resource, error) {
	return p.plantInCinder(ctx, "volume", fmt.Sprintf(`"size": 1, "snapshot_id": %q, "name": %q, "metadata": %s`,
		snapshot.ID, name, csiMetadata(clusterID, "pv/name", persistentVolume)))
}

func csiMetadata(clusterID, key, value string, extra ...Metadata) string {
	all := Metadata{}
	if clusterID != "" {
		all["cinder.csi.openstack.org/cluster"], all["csi.storage.k8s.io/"+key] = clusterID, value
		if uid, found := strings.CutPrefix(value, "snapshot-"); found {
			all["csi.storage.k8s.io/volumesnapshotcontent/name"] = "snapcontent-" + uid
		}
	}
	for _, metadata := range extra {
		maps.Copy(all, metadata)
	}
	return encode(all)
}

// encode gives JSON with sorted keys.
func encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // the callers have only plain data
	return strings.TrimSpace(out.String())
}

func (p *Project) plantInCinder(ctx context.Context, kind, fields string) (Resource, error) {
	path := p.cinder("/" + kind + "s")
	made, err := p.post(ctx, path, fmt.Sprintf(`{%q: {%s}}`, kind, fields))
	if err != nil {
		return Resource{}, err
	}
	resource := Resource{made.ID, path + "/" + made.ID}
	return resource, p.await(ctx, resource, "available")
}

// ShareDescription is the Manila CSI driver's.
const ShareDescription = "provisioned-by=manila.csi.openstack.org"

// PlantShare makes a share with any marks.
func (p *Project) PlantShare(ctx context.Context, name, description string, metadata Metadata) (Resource, error) {
	made, err := p.post(ctx, shares, fmt.Sprintf(
		`{"share": {"size": 1, "share_proto": "NFS", "name": %q, "description": %q, "metadata": %s}}`,
		name, description, encode(metadata)))
	if err != nil {
		return Resource{}, err
	}
	share := Resource{made.ID, shares + "/" + made.ID}
	return share, p.await(ctx, share, "available")
}

// Attach attaches a volume to an instance that does not exist.
func (p *Project) Attach(ctx context.Context, volume Resource) error {
	_, err := p.post(ctx, volume.path+"/action",
		fmt.Sprintf(`{"os-attach": {"instance_uuid": %q, "mountpoint": "/dev/vdb"}}`, p.newUID()))
	if err != nil {
		return err
	}
	return p.await(ctx, volume, "in-use")
}

// Detach undoes Attach.
func (p *Project) Detach(ctx context.Context, volume Resource) error {
	_, err := p.post(ctx, volume.path+"/action", `{"os-detach": {}}`)
	return err
}

// Delete asks for a deletion, and does not wait.
func (p *Project) Delete(ctx context.Context, resource Resource) error {
	_, err := p.call(ctx, http.MethodDelete, resource.path, "")
	return err
}

// Describe gives the service's answer for a resource, as compact JSON with sorted keys.
func (p *Project) Describe(ctx context.Context, resource Resource) (string, error) {
	body, _, err := p.send(ctx, http.MethodGet, resource.path, "")
	if err != nil {
		return "", err
	}
	var value any
	err = json.Unmarshal(body, &value)
	return encode(value), err
}

// Exists asks the resource's service.
func (p *Project) Exists(ctx context.Context, resource Resource) (bool, error) {
	if resource.ID == "" {
		return false, errors.New("the resource was not planted")
	}
	_, err := p.call(ctx, http.MethodGet, resource.path, "")
	if refusal, refused := errors.AsType[statusError](err); refused && refusal.status == http.StatusNotFound {
		return false, nil
	}
	return err == nil, err
}

func (p *Project) await(ctx context.Context, resource Resource, wanted string) error {
	for {
		found, err := p.call(ctx, http.MethodGet, resource.path, "")
		status := found.status()
		if err != nil || status == wanted {
			return err
		}
		if strings.EqualFold(status, "error") {
			return fmt.Errorf("%s has the status %s\n%s", resource.path, status, p.cloud.Logs())
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%s is still %s: %w", resource.path, status, context.Cause(ctx))
		case <-time.After(300 * time.Millisecond):
		}
	}
}

// newUID counts, so that a replay sends what was recorded.
func (p *Project) newUID() string { return fmt.Sprintf("eeeeeeee-0000-4000-8000-%012d", p.uids.Add(1)) }
