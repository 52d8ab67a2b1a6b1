package awscloud

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// kind says how a kind of resource is listed and deleted.
type kind struct {
	list, remove string
	// set holds the items of a listing. id and created are elements of an item.
	set, id, created string
	// param names the resource in a deletion.
	param string
}

var (
	classicKind = kind{
		"elb:DescribeLoadBalancers", "elb:DeleteLoadBalancer",
		"LoadBalancerDescriptions", "LoadBalancerName", "CreatedTime", "LoadBalancerName",
	}
	balancerKind = kind{
		"elbv2:DescribeLoadBalancers", "elbv2:DeleteLoadBalancer",
		"LoadBalancers", "LoadBalancerArn", "CreatedTime", "LoadBalancerArn",
	}
	targetGroupKind = kind{
		"elbv2:DescribeTargetGroups", "elbv2:DeleteTargetGroup", "TargetGroups", "TargetGroupArn", "", "TargetGroupArn",
	}
	groupKind = kind{
		"ec2:DescribeSecurityGroups", "ec2:DeleteSecurityGroup", "securityGroupInfo", "groupId", "", "GroupId",
	}
	interfaceKind = kind{
		"ec2:DescribeNetworkInterfaces", "ec2:DeleteNetworkInterface",
		"networkInterfaceSet", "networkInterfaceId", "", "NetworkInterfaceId",
	}
	volumeKind   = kind{"ec2:DescribeVolumes", "ec2:DeleteVolume", "volumeSet", "volumeId", "createTime", "VolumeId"}
	snapshotKind = kind{
		"ec2:DescribeSnapshots", "ec2:DeleteSnapshot", "snapshotSet", "snapshotId", "startTime", "SnapshotId",
	}
	imageKind    = kind{"ec2:DescribeImages", "ec2:DeregisterImage", "imagesSet", "imageId", "", "ImageId"}
	templateKind = kind{
		"ec2:DescribeLaunchTemplates", "ec2:DeleteLaunchTemplate",
		"launchTemplates", "launchTemplateId", "createTime", "LaunchTemplateId",
	}
	machineKind = kind{list: "ec2:DescribeInstances", set: "reservationSet", id: "instanceId"}
	// addressKind is not among the kinds, because its listing has no pages.
	addressKind = kind{list: "ec2:DescribeAddresses", set: "addressesSet", id: "allocationId"}

	kinds = []kind{
		classicKind, balancerKind, targetGroupKind, groupKind, interfaceKind, volumeKind, snapshotKind, imageKind,
		templateKind,
		// These are only listed.
		machineKind,
		{list: "ec2:DescribeVpcs", set: "vpcSet"},
		{list: "ec2:DescribeSubnets", set: "subnetSet"},
		{list: "ec2:DescribeNatGateways", set: "natGatewaySet"},
		{list: "ec2:DescribeTags", set: "tagSet"},
	}
)

func kindOf(id string) kind {
	for prefix, kind := range map[string]kind{
		"sg-": groupKind, "eni-": interfaceKind, "vol-": volumeKind, "snap-": snapshotKind, "ami-": imageKind,
		"lt-": templateKind, "i-": machineKind, "eipalloc-": addressKind,
	} {
		if strings.HasPrefix(id, prefix) {
			return kind
		}
	}
	switch {
	case strings.Contains(id, ":targetgroup/"):
		return targetGroupKind
	case strings.Contains(id, ":loadbalancer/"):
		return balancerKind
	}
	return classicKind
}

// Exists reports whether a resource is really there, whatever a listing that lags would say.
func (a *Account) Exists(id string) bool { return len(a.Existing(id)) > 0 }

// Existing gives those of the IDs whose resources are really there.
func (a *Account) Existing(ids ...string) (existing []string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	listed := map[kind][]string{}
	for _, id := range ids {
		kind := kindOf(id)
		if _, known := listed[kind]; !known {
			listed[kind] = a.ids(kind)
		}
		if slices.Contains(listed[kind], id) || a.hasProfile(id) || a.hasAccessPoint(id) {
			existing = append(existing, id)
		}
	}
	return existing
}

// SetPageSize limits the pages of every listing.
func (a *Account) SetPageSize(items int) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.pageSize = items
}

// Backdate sets the time at which a load balancer, volume or snapshot was made.
func (a *Account) Backdate(id string, createdAt time.Time) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.createdAt[id] = createdAt
}

// unpaged asks moto for everything, because the proxy makes the pages.
func unpaged(call Call) Call {
	call = call.with("NextToken", "").with("MaxResults", "").with("Marker", "")
	if call.Name == templateKind.list {
		return call.with("MaxResults", "100000") // moto's default is 15
	} else if call.service() == "ec2" {
		return call
	}
	return call.with("PageSize", "100000")
}

func (a *Account) items(kind kind) []*element {
	answer := a.forward(unpaged(newCall(kind.list)))
	if answer.failed() {
		panic("moto cannot answer " + kind.list + ": " + string(answer.Body)) // no test may take this for "gone"
	}
	return parse(answer.Body).find(kind.set).Children
}

func (a *Account) ids(kind kind) (ids []string) {
	for _, item := range a.items(kind) {
		if kind != machineKind || item.find("instanceState").text("name") != "terminated" {
			ids = append(ids, item.text(kind.id))
		}
	}
	return ids
}

func (a *Account) listPage(kind kind, call Call) Answer {
	if !call.IsLaterPage() {
		a.advanceDelays(kind)
	}
	calls := splitByTagKey(unpaged(call))
	answer := a.forward(calls[0])
	if answer.failed() {
		return answer
	}
	root := parse(answer.Body)
	set, result, token := root.find(kind.set), root, "nextToken"
	if call.service() != "ec2" {
		result, token = root.Children[0], "NextMarker"
	}
	for _, other := range calls[1:] {
		set.Children = union(kind, set.Children, parse(a.forward(other).Body).find(kind.set).Children)
	}
	items := slices.DeleteFunc(slices.Concat(set.Children, a.ghosts(kind)), func(item *element) bool {
		return a.managed[item.text(kind.id)] && call.Params.Get("IncludeManagedResources") != "true"
	})
	start, _ := strconv.Atoi(call.Params.Get("NextToken") + call.Params.Get("Marker"))
	end := min(start+a.pageSize, len(items))
	set.Children = items[min(start, end):end]
	if end < len(items) {
		result.Children = append(result.Children, leaf(token, strconv.Itoa(end)))
	}
	for _, item := range set.Children {
		a.correct(kind, item)
	}
	return succeed(root)
}

// splitByTagKey gives a call for each value of a filter tag-key. AWS needs one of them to match, and moto all.
func splitByTagKey(call Call) []Call {
	const first, second = "Filter.1.Value.1", "Filter.1.Value.2"
	if call.Params.Get("Filter.1.Name") != "tag-key" || !call.Params.Has(second) {
		return []Call{call}
	}
	return []Call{call.with(second, ""), call.with(first, call.Params.Get(second)).with(second, "")}
}

func union(kind kind, items, more []*element) []*element {
	seen := map[string]bool{}
	for _, item := range items {
		seen[item.text(kind.id)] = true
	}
	return append(items, slices.DeleteFunc(more, func(item *element) bool { return seen[item.text(kind.id)] })...)
}

// correct changes an item where moto differs from AWS, or a test has asked for it.
func (a *Account) correct(kind kind, item *element) {
	id := item.text(kind.id)
	if createdAt, backdated := a.createdAt[id]; backdated {
		item.find(kind.created).Text = createdAt.UTC().Format(time.RFC3339)
	}
	if resourceType := item.find("resourceType"); resourceType.Text == "nat-gateway" {
		resourceType.Text = "natgateway"
	}
	switch kind {
	case classicKind, balancerKind:
		item.find("DNSName").Text = hostName(item.text("LoadBalancerName"), item.text("Type"))
	case targetGroupKind:
		// moto remembers load balancers that are gone.
		users, existing := item.find("LoadBalancerArns"), a.ids(balancerKind)
		users.Children = slices.DeleteFunc(users.Children, func(user *element) bool {
			return !slices.Contains(existing, user.Text)
		})
	case machineKind:
		instance := item.find("instancesSet").find("item")
		if arn := a.profileOf[id]; arn != "" {
			instance.Children = append(instance.Children, branch("iamInstanceProfile", leaf("arn", arn)))
		}
		if a.managed[id] {
			instance.Children = append(instance.Children,
				branch("operator", leaf("managed", "true"), leaf("principal", "eks.amazonaws.com")))
		}
	case volumeKind:
		if delay := a.delays[id]; delay != nil && delay.deletion != nil {
			item.find("status").Text = "deleting"
		}
	}
}

func hostName(name, balancerType string) string {
	if balancerType == "network" {
		return name + "-0123456789abcdef.elb." + Region + ".amazonaws.com"
	}
	return name + "-1234567890." + Region + ".elb.amazonaws.com"
}

// describeTags refuses a batch that is too long, and the whole of one that names something that is gone.
func (a *Account) describeTags(call Call) Answer {
	ids := append(call.members("LoadBalancerNames"), call.members("ResourceArns")...)
	if len(ids) == 0 || len(ids) > 20 {
		return call.Refuse(http.StatusBadRequest, "ValidationError", "From 1 to 20 resources can be described.")
	}
	kind, code := kindOf(ids[0]), "LoadBalancerNotFound"
	if kind == targetGroupKind {
		code = "TargetGroupNotFound"
	}
	existing := a.ids(kind)
	if slices.ContainsFunc(ids, func(id string) bool { return !slices.Contains(existing, id) }) {
		return call.Refuse(http.StatusBadRequest, code, "One or more resources were not found.")
	}
	return a.forward(call)
}
