package awscloud

import (
	"fmt"
	"strings"
)

// NodePool is what a platform has made for a cluster before its controllers start.
type NodePool struct{ VPC, Subnet, SecurityGroup, Instance string }

// PlantNodePool makes a public subnet, a security group and one instance, each with the cluster's tag.
// Each pool of an account needs a number of its own.
func (a *Account) PlantNodePool(clusterID string, number int) NodePool {
	owned := Tags{ClusterTag(clusterID): "owned"}
	var pool NodePool
	pool.VPC, _ = a.defaultNetwork()
	pool.Subnet = a.create("ec2:CreateSubnet", "subnet", owned, nil, "VpcId", pool.VPC,
		"CidrBlock", fmt.Sprintf("172.31.%d.0/24", 200+number), "AvailabilityZone", Region+"a").text("subnetId")
	gateway := a.do(newCall("ec2:CreateInternetGateway")).text("internetGatewayId")
	table := a.create("ec2:CreateRouteTable", "route-table", owned, nil, "VpcId", pool.VPC).text("routeTableId")
	a.do(newCall("ec2:CreateRoute", "RouteTableId", table, "DestinationCidrBlock", "0.0.0.0/0", "GatewayId", gateway))
	a.do(newCall("ec2:AssociateRouteTable", "RouteTableId", table, "SubnetId", pool.Subnet))
	pool.SecurityGroup = a.PlantSecurityGroup("workers-of-"+clusterID, owned)
	a.AllowFrom(pool.SecurityGroup, pool.SecurityGroup)
	pool.Instance = a.create("ec2:RunInstances", "instance", owned, nil, "ImageId", "ami-12345678", "MinCount", "1",
		"MaxCount", "1", "SubnetId", pool.Subnet, "SecurityGroupId.1", pool.SecurityGroup).text("instanceId")
	a.TagRootDisk(pool.Instance, Tags{ClusterTag(clusterID): "owned", "Name": "root-disk-of-" + clusterID})
	return pool
}

// EmptyNodePool terminates the instance. The subnet and the security group stay.
func (a *Account) EmptyNodePool(pool NodePool) { a.TerminateMachine(pool.Instance) }

// SupportControllers adds the behaviour of AWS on which the real controllers rely, and which moto lacks.
func (a *Account) SupportControllers() {
	a.Intercept(func(call Call, pass func() Answer) Answer {
		if call.Name == changeRecords {
			return a.serve(withCanonicalNames(call))
		}
		answer := pass()
		if call.Name == "elb:CreateLoadBalancer" && !answer.failed() {
			// The cloud controller panics if a new load balancer has no health check.
			a.do(newCall("elb:ConfigureHealthCheck", "LoadBalancerName", call.Params.Get("LoadBalancerName"),
				"HealthCheck.Target", "TCP:80", "HealthCheck.Interval", "30", "HealthCheck.Timeout", "5",
				"HealthCheck.HealthyThreshold", "10", "HealthCheck.UnhealthyThreshold", "2"))
		}
		return answer
	})
}

// withCanonicalNames writes names as Route 53 stores them: with a final dot, and an asterisk as an octal escape.
func withCanonicalNames(call Call) Call {
	request := parse(call.Body)
	for _, name := range append(request.all("Name"), request.all("DNSName")...) {
		name.Text = strings.TrimSuffix(strings.ReplaceAll(name.Text, "*", `\052`), ".") + "."
	}
	call.Body = request.encode()
	return call
}
