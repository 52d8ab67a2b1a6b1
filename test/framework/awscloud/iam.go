package awscloud

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// The proxy answers these calls itself. moto lists a profile's tags, and IAM does not.
const (
	listProfiles  = "iam:ListInstanceProfiles"
	getProfile    = "iam:GetInstanceProfile"
	removeRole    = "iam:RemoveRoleFromInstanceProfile"
	deleteProfile = "iam:DeleteInstanceProfile"
)

type instanceProfile struct {
	arn, name, path, role string
	tags                  Tags
}

// PlantInstanceProfile makes one with a role and only these tags, and gives its ARN.
func (a *Account) PlantInstanceProfile(path, name string, tags Tags) string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	arn := "arn:aws:iam::" + a.ID + ":instance-profile" + path + name
	a.profiles = append(a.profiles, &instanceProfile{arn: arn, name: name, path: path, role: "nodes", tags: tags})
	return arn
}

// UseProfile gives a machine an instance profile.
func (a *Account) UseProfile(instance, arn string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.profileOf[instance] = arn
}

func (a *Account) hasProfile(arn string) bool {
	return slices.ContainsFunc(a.profiles, func(profile *instanceProfile) bool { return profile.arn == arn })
}

func (p *instanceProfile) element(name string) *element {
	roles := branch("Roles")
	if p.role != "" {
		roles.Children = append(roles.Children, branch("member", leaf("RoleName", p.role)))
	}
	return branch(name, leaf("Arn", p.arn), leaf("InstanceProfileName", p.name), leaf("Path", p.path), roles,
		leaf("CreateDate", "2026-01-02T03:04:05Z"))
}

func answerIAM(call Call, result ...*element) Answer {
	action := strings.TrimPrefix(call.Name, "iam:")
	return succeed(branch(action+"Response", branch(action+"Result", result...)))
}

func (a *Account) listProfiles(call Call) Answer {
	page, next := pageOf(a.profiles, call.Params.Get("Marker"), a.pageSize)
	list := branch("InstanceProfiles")
	for _, profile := range page {
		list.Children = append(list.Children, profile.element("member"))
	}
	if next == "" {
		return answerIAM(call, list, leaf("IsTruncated", "false"))
	}
	return answerIAM(call, list, leaf("IsTruncated", "true"), leaf("Marker", next))
}

// pageOf gives no token with the last page.
func pageOf[Item any](items []Item, token string, size int) (page []Item, next string) {
	start, _ := strconv.Atoi(token) // the first page has none
	end := min(start+size, len(items))
	if end < len(items) {
		next = strconv.Itoa(end)
	}
	return items[min(start, end):end], next
}

func (a *Account) serveProfile(call Call) Answer {
	i := slices.IndexFunc(
		a.profiles,
		func(p *instanceProfile) bool { return p.name == call.Params.Get("InstanceProfileName") },
	)
	if i < 0 || call.Name == removeRole && a.profiles[i].role != call.Params.Get("RoleName") {
		return call.Refuse(http.StatusNotFound, "NoSuchEntity", "The instance profile or its role cannot be found.")
	}
	switch profile := a.profiles[i]; {
	case call.Name == getProfile:
		described, tags := profile.element("InstanceProfile"), branch("Tags")
		for key, value := range profile.tags {
			tags.Children = append(tags.Children, branch("member", leaf("Key", key), leaf("Value", value)))
		}
		described.Children = append(described.Children, tags)
		return answerIAM(call, described)
	case call.Name == removeRole:
		profile.role = ""
	case profile.role != "":
		return call.Refuse(http.StatusConflict, "DeleteConflict", "Remove the roles from the instance profile first.")
	default:
		a.profiles = slices.Delete(a.profiles, i, i+1)
	}
	return answerIAM(call)
}
