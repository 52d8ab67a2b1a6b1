package awscloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Resource is one thing that exists in an account.
type Resource struct {
	// Kind is as in a report.
	Kind string
	// ID is AWS's. A rule has GROUP/ports/peer. A record has ZONE/name/TYPE, and then any set identifier.
	ID string
	// Name and Detail have no ID that AWS has chosen, so they can be compared between accounts.
	Name, Detail string
}

// State reads the load balancers, target groups, security groups, rules, volumes and snapshots, and a zone's records.
func (a *Account) State(zone string) []Resource {
	records := a.recordState(zone)
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return slices.Concat(a.balancerState(), a.groupState(), a.diskState(), records)
}

func (a *Account) balancerState() (state []Resource) {
	for _, k := range []struct {
		kind                   kind
		reported, name, listed string
	}{
		{classicKind, "LoadBalancer", "LoadBalancerName", "LoadBalancerNames"},
		{balancerKind, "LoadBalancer", "LoadBalancerName", "ResourceArns"},
		{targetGroupKind, "TargetGroup", "TargetGroupName", "ResourceArns"},
	} {
		service, _, _ := strings.Cut(k.kind.list, ":")
		for _, item := range a.items(k.kind) {
			id := item.text(k.kind.id)
			tags := parse(a.forward(newCall(service+":DescribeTags", k.listed+".member.1", id)).Body).find("Tags")
			state = append(state, Resource{k.reported, id, item.text(k.name), formatTags(tags, "Key", "Value")})
		}
	}
	return state
}

func (a *Account) groupState() (state []Resource) {
	groups, names := a.items(groupKind), map[string]string{}
	for _, group := range groups {
		names[group.text("groupId")] = group.text("groupName")
	}
	for _, group := range groups {
		id := group.text("groupId")
		state = append(state, Resource{
			"SecurityGroup", id, names[id],
			group.text("groupDescription") + "; " + formatTags(group.find("tagSet"), "key", "value"),
		})
		for direction, set := range map[string]string{"from": "ipPermissions", "to": "ipPermissionsEgress"} {
			for _, rule := range group.find(set).Children {
				for _, peer := range rule.all("item") {
					name := fmt.Sprintf("%s: %s %s %s", names[id], formatPorts(rule), direction, cmp.Or(peer.text("cidrIp"),
						peer.text("cidrIpv6"), peer.text("prefixListId"), names[peer.text("groupId")], "a deleted group"))
					ruleID := id + "/" + strings.Replace(formatPorts(rule), " ", ":", 1) + "/" +
						cmp.Or(peer.text("cidrIp"), peer.text("cidrIpv6"), peer.text("prefixListId"), peer.text("groupId"))
					if direction == "to" {
						ruleID += "/egress"
					}
					state = append(state, Resource{"SecurityGroupRule", ruleID, name, peer.text("description")})
				}
			}
		}
	}
	return state
}

func formatPorts(rule *element) string {
	if rule.text("ipProtocol") == "-1" {
		return "all"
	}
	return rule.text("ipProtocol") + " " + rule.text("fromPort") + "-" + rule.text("toPort")
}

func (a *Account) diskState() (state []Resource) {
	for reported, kind := range map[string]kind{"Volume": volumeKind, "Snapshot": snapshotKind} {
		for _, item := range a.items(kind) {
			tags := map[string]string{}
			for _, tag := range item.find("tagSet").Children {
				tags[tag.text("key")] = tag.text("value")
			}
			id := item.text(kind.id)
			name := cmp.Or(tags["CSIVolumeName"], tags["CSIVolumeSnapshotName"], tags["Name"], id)
			state = append(state, Resource{reported, id, name, formatTags(item.find("tagSet"), "key", "value")})
		}
	}
	return state
}

func (a *Account) recordState(zone string) (state []Resource) {
	for _, record := range a.Records(zone) {
		name := strings.TrimSuffix(record.Name+"/"+record.Type+"/"+record.SetID, "/")
		state = append(state, Resource{"DNSRecord", zone + "/" + name, name, record.Alias + strings.Join(record.Values, " ")})
	}
	return state
}

func formatTags(set *element, key, value string) string {
	var tags []string
	for _, tag := range set.Children {
		tags = append(tags, tag.text(key)+"="+tag.text(value))
	}
	slices.Sort(tags)
	return strings.Join(tags, ", ")
}
