package awscloud

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/time/rate"
)

// Always is a Fault's Times.
const Always = math.MaxInt

// Fault is an error in place of an answer.
type Fault struct {
	// Call is a Call's name. With LaterPages the first page of a listing is answered.
	Call       string
	LaterPages bool
	Times      int
	Status     int
	Code       string
}

// Inject makes calls fail before they have any effect.
func (a *Account) Inject(fault Fault) {
	var count atomic.Int64
	a.Intercept(func(call Call, pass func() Answer) Answer {
		if call.Name != fault.Call || fault.LaterPages && !call.IsLaterPage() || count.Add(1) > int64(fault.Times) {
			return pass()
		}
		return call.Refuse(fault.Status, fault.Code, "the test has asked for this error")
	})
}

// Deny refuses the actions, as an IAM policy without them does. An action may end with an asterisk.
func (a *Account) Deny(actions ...string) {
	a.enforce(func(call Call) bool { return !isAmong(call, actions) })
}

// AllowOnly refuses all other actions. STS needs no permission.
func (a *Account) AllowOnly(actions ...string) {
	a.enforce(func(call Call) bool { return call.service() == "sts" || isAmong(call, actions) })
}

func isAmong(call Call, actions []string) bool {
	return slices.ContainsFunc(actions, func(action string) bool {
		prefix, isPattern := strings.CutSuffix(action, "*")
		return call.Action() == action || isPattern && strings.HasPrefix(call.Action(), prefix)
	})
}

func (a *Account) enforce(allows func(Call) bool) {
	a.Intercept(func(call Call, pass func() Answer) Answer {
		if allows(call) {
			return pass()
		}
		codes := map[string]string{
			"ec2": "UnauthorizedOperation",
			"eks": "AccessDeniedException",
			"tag": "AccessDeniedException",
		}
		return call.Refuse(http.StatusForbidden, cmp.Or(codes[call.service()], "AccessDenied"), "not authorized")
	})
}

// Throttle limits a service's calls with a token bucket, as AWS does. The result counts the calls that it refuses.
func (a *Account) Throttle(service string, perSecond float64, burst int) *atomic.Int64 {
	var refused atomic.Int64
	bucket := rate.NewLimiter(rate.Limit(perSecond), burst)
	a.Intercept(func(call Call, pass func() Answer) Answer {
		if call.service() != service || bucket.Allow() {
			return pass()
		}
		refused.Add(1)
		return call.Throttle()
	})
	return &refused
}
