package gcpcloud

import (
	"fmt"
	"net/http"
	"strings"
)

// Answer is what the client gets.
type Answer struct {
	Status int
	Body   []byte
}

// Deny answers as Google does if the call's permission is missing.
func (c Call) Deny() Answer {
	_, resource, _ := strings.Cut(c.Path, "/projects/")
	switch {
	case strings.HasPrefix(c.Path, "/compute/"):
		return failure(http.StatusForbidden, "forbidden",
			fmt.Sprintf("Required '%s' permission for 'projects/%s'", c.Permission, resource))
	case strings.HasPrefix(c.Path, "/dns/"):
		return failure(http.StatusForbidden, "forbidden", "Forbidden")
	}
	return statusFailure(http.StatusForbidden, "PERMISSION_DENIED",
		fmt.Sprintf("Permission '%s' denied on 'projects/%s'", c.Permission, resource))
}

// Throttle answers as Compute Engine does above a rate quota: with 403, not 429.
func (Call) Throttle() Answer {
	return failure(http.StatusForbidden, "rateLimitExceeded", "Rate Limit Exceeded")
}

// Fail answers as Google does in an outage.
func (Call) Fail() Answer {
	return failure(http.StatusServiceUnavailable, "backendError", "The service is currently unavailable.")
}

func success(body object) Answer { return Answer{Status: http.StatusOK, Body: encode(body)} }

// failure has the form of the older APIs, Compute Engine and Cloud DNS.
func failure(code int, reason, message string) Answer {
	return errorAnswer(code, object{"message": message, "errors": legacyErrors(reason, message)})
}

// statusFailure has the form of the newer APIs.
func statusFailure(code int, status, message string) Answer {
	return errorAnswer(code, object{"message": message, "status": status})
}

func errorAnswer(code int, body object) Answer {
	body["code"] = code
	return Answer{Status: code, Body: encode(object{"error": body})}
}

func legacyErrors(reason, message string) []object {
	domain := "global"
	if reason == "rateLimitExceeded" || reason == "accessNotConfigured" {
		domain = "usageLimits"
	}
	return []object{{"domain": domain, "reason": reason, "message": message}}
}

func notFound(id string) Answer {
	return failure(http.StatusNotFound, "notFound", fmt.Sprintf("The resource '%s' was not found", id))
}

func invalid(message string) Answer { return failure(http.StatusBadRequest, "invalid", message) }

func unauthenticated() Answer {
	return statusFailure(http.StatusUnauthorized, "UNAUTHENTICATED", "Request had invalid authentication credentials.")
}

func (p *Project) serviceDisabled(s service) Answer {
	host := string(s) + ".googleapis.com"
	message := fmt.Sprintf("%s has not been used in project %s before or it is disabled.", host, p.Number)
	body := object{"message": message, "status": "PERMISSION_DENIED", "details": []object{{
		"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "SERVICE_DISABLED", "domain": "googleapis.com",
		"metadata": object{"consumer": "projects/" + p.Number, "service": host},
	}}}
	if s == compute || s == cloudDNS {
		body["errors"] = legacyErrors("accessNotConfigured", message)
	}
	return errorAnswer(http.StatusForbidden, body)
}

// unsupported also fails the test, because a maker may take an error for an absent resource.
func (p *Project) unsupported(req request) Answer {
	err := fmt.Errorf("the fake does not have %s %s?%s", req.Method, req.Path, req.Query.Encode())
	p.fail(err)
	return invalid(err.Error())
}
