package awscloud

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// createdIDs are the elements in which a call's answer has an ID that AWS has chosen.
var createdIDs = map[string]string{
	"ec2:CreateSecurityGroup": "groupId", "ec2:CreateVolume": "volumeId", "ec2:CreateSnapshot": "snapshotId",
	"elbv2:CreateLoadBalancer": "LoadBalancerArn", "elbv2:CreateTargetGroup": "TargetGroupArn",
	"elbv2:CreateListener": "ListenerArn",
}

// RecordedCall is a call that has changed something. It has placeholders for IDs, so it fits any account.
type RecordedCall struct {
	Call string `json:"call"`
	// Creates is the placeholder for the ID in the answer.
	Creates string            `json:"creates,omitempty"`
	Params  map[string]string `json:"params,omitempty"`
	// Path and Body are set for Route 53.
	Path string `json:"path,omitempty"`
	Body string `json:"body,omitempty"`
}

// Placeholders has the ID for which each placeholder, such as {vpc}, stands in one account.
type Placeholders map[string]string

func (p Placeholders) expand(text string) string {
	for placeholder, id := range p {
		text = strings.ReplaceAll(text, placeholder, id)
	}
	return text
}

// abstract takes the longest ID first, because moto's ARN of a listener may contain its load balancer's.
func (p Placeholders) abstract(text string) string {
	byLength := func(a, b string) int { return len(p[b]) - len(p[a]) }
	for _, placeholder := range slices.SortedFunc(maps.Keys(p), byLength) {
		text = strings.ReplaceAll(text, p[placeholder], placeholder)
	}
	return text
}

// Record notes each call that changes something, and adds the IDs of what is created to the placeholders.
// The result gives the calls since its last use.
func (a *Account) Record(ids Placeholders) (flush func() []RecordedCall) {
	var mutex sync.Mutex
	var calls []RecordedCall
	a.Intercept(func(call Call, pass func() Answer) Answer {
		answer := pass()
		if call.Reads() || answer.failed() {
			return answer
		}
		mutex.Lock()
		defer mutex.Unlock()
		recorded := recordCall(call, ids)
		if name, creates := createdIDs[call.Name]; creates {
			recorded.Creates = fmt.Sprintf("{%s-%d}", name, len(ids))
			ids[recorded.Creates] = parse(answer.Body).text(name)
		}
		calls = append(calls, recorded)
		return answer
	})
	return func() (flushed []RecordedCall) {
		mutex.Lock()
		defer mutex.Unlock()
		flushed, calls = calls, nil
		return flushed
	}
}

func recordCall(call Call, ids Placeholders) RecordedCall {
	if call.service() == "route53" {
		body := strings.ReplaceAll(string(parse(call.Body).encode()), "<Change>", "\n<Change>")
		return RecordedCall{Call: call.Name, Path: ids.abstract(call.path), Body: ids.abstract(body)}
	}
	params := map[string]string{}
	for name := range call.with("Action", "").with("Version", "").Params {
		params[name] = ids.abstract(call.Params.Get(name))
	}
	return RecordedCall{Call: call.Name, Params: sortLists(params)}
}

// sortLists renumbers the members of each list. Controllers take them from maps, so each recording would differ.
func sortLists(params map[string]string) map[string]string {
	sorted, lists := map[string]string{}, map[string]map[string]map[string]string{}
	for name, value := range params {
		parts := strings.Split(name, ".")
		i := slices.IndexFunc(parts, func(part string) bool { return part != "" && strings.Trim(part, "0123456789") == "" })
		if i < 0 {
			sorted[name] = value
			continue
		}
		list, index := strings.Join(parts[:i], ".")+".", parts[i]
		if lists[list] == nil {
			lists[list] = map[string]map[string]string{}
		}
		if lists[list][index] == nil {
			lists[list][index] = map[string]string{}
		}
		lists[list][index][strings.TrimPrefix(name, list+index)] = value
	}
	for list, byIndex := range lists {
		var members []map[string]string
		for _, member := range byIndex {
			members = append(members, sortLists(member))
		}
		slices.SortFunc(members, func(a, b map[string]string) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for i, member := range members {
			for field, value := range member {
				sorted[list+strconv.Itoa(i+1)+field] = value
			}
		}
	}
	return sorted
}

// Replay makes recorded calls as if they came to the endpoint, and adds the IDs of what is created to the placeholders.
func (a *Account) Replay(calls []RecordedCall, ids Placeholders) {
	for _, recorded := range calls {
		call := newCall(recorded.Call)
		for name, value := range recorded.Params {
			call.Params.Set(name, ids.expand(value))
		}
		if call.service() == "route53" {
			call.Params, call.path, call.Body = url.Values{}, ids.expand(recorded.Path), []byte(ids.expand(recorded.Body))
		}
		answer := a.receive(call)
		if answer.failed() {
			a.fail(fmt.Errorf("replaying %s: status %d: %.2000s", call.Name, answer.Status, answer.Body))
			return
		}
		if recorded.Creates != "" {
			ids[recorded.Creates] = parse(answer.Body).text(createdIDs[call.Name])
		}
	}
}
