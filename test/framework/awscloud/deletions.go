package awscloud

import (
	"maps"
	"net/http"
	"slices"
)

// delay is counted in listings, so that no test depends on a clock.
type delay struct {
	listings int
	slow     bool
	// deletion has been accepted and waits. ghost is what is still listed of a resource that is gone.
	deletion *Call
	ghost    *element
}

// DeleteSlowly makes the deletion of a resource take effect only after some more listings have had it.
func (a *Account) DeleteSlowly(id string, listings int) {
	a.setDelay(id, &delay{listings: listings, slow: true})
}

// ListAfterDeletion keeps a resource in some more listings although it is gone.
func (a *Account) ListAfterDeletion(id string, listings int) {
	a.setDelay(id, &delay{listings: listings})
}

func (a *Account) setDelay(id string, delay *delay) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.delays[id] = delay
}

// Remove deletes a resource as somebody else would.
func (a *Account) Remove(id string) { a.do(newCall(kindOf(id).remove, kindOf(id).param, id)) }

func (a *Account) delete(kind kind, call Call) Answer {
	id := call.Params.Get(kind.param)
	if kind == groupKind && a.isGroupUsed(id) {
		return call.Refuse(http.StatusBadRequest, "DependencyViolation", "resource "+id+" has a dependent object")
	}
	if kind == balancerKind && a.isProtected(id) {
		return call.Refuse(http.StatusBadRequest, "OperationNotPermitted",
			"Load balancer '"+id+"' cannot be deleted because deletion protection is enabled")
	}
	delay := a.delays[id]
	if delay != nil && delay.slow {
		delay.deletion = &call
		action := call.Params.Get("Action")
		return succeed(branch(action+"Response", branch(action+"Result")))
	}
	if delay != nil {
		for _, item := range a.items(kind) {
			if item.text(kind.id) == id {
				delay.ghost = item
			}
		}
	}
	return a.forward(call)
}

func (a *Account) isGroupUsed(id string) bool {
	users := slices.Concat(a.items(classicKind), a.items(balancerKind), a.items(interfaceKind), a.items(groupKind))
	return slices.ContainsFunc(users, func(user *element) bool {
		isItself := user.text("securityGroupArn") != "" && user.text("groupId") == id
		return !isItself && user.mentions(id)
	})
}

func (a *Account) isProtected(arn string) bool {
	attributes := parse(a.forward(newCall("elbv2:DescribeLoadBalancerAttributes", "LoadBalancerArn", arn)).Body)
	return slices.ContainsFunc(attributes.all("member"), func(attribute *element) bool {
		return attribute.text("Key") == "deletion_protection.enabled" && attribute.text("Value") == "true"
	})
}

// advanceDelays is called once for each listing.
func (a *Account) advanceDelays(kind kind) {
	for id, delay := range a.delays {
		if kindOf(id) != kind || delay.deletion == nil && delay.ghost == nil {
			continue
		}
		if delay.listings--; delay.listings >= 0 {
			continue
		}
		if delete(a.delays, id); delay.deletion != nil {
			a.forward(*delay.deletion)
		}
	}
}

func (a *Account) ghosts(kind kind) (items []*element) {
	for _, id := range slices.Sorted(maps.Keys(a.delays)) {
		if ghost := a.delays[id].ghost; ghost != nil && kindOf(id) == kind {
			items = append(items, ghost)
		}
	}
	return items
}
