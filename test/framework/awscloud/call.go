package awscloud

import (
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/aws/smithy-go/encoding/cbor"
)

const formType = "application/x-www-form-urlencoded"

const (
	listZones     = "route53:ListHostedZones"
	listRecords   = "route53:ListResourceRecordSets"
	changeRecords = "route53:ChangeResourceRecordSets"
	zonesPath     = "/2013-04-01/hostedzone"
)

// versions tell the services of the query protocol apart.
var versions = map[string]string{
	"ec2": "2016-11-15", "elb": "2012-06-01", "elbv2": "2015-12-01", "iam": "2010-05-08", "sts": "2011-06-15",
}

// Call is one request.
type Call struct {
	// Name is such as ec2:DescribeVolumes. Classic load balancers are elb, and the others elbv2.
	Name   string
	Params url.Values
	// Body is set for Route 53 and the tagging API.
	Body []byte

	Region string

	path string
}

// Answer is the response to a call.
type Answer struct {
	Status int
	Body   []byte
}

func parseCall(request *http.Request, body []byte, region string) Call {
	call := Call{Name: "unknown:" + request.URL.Path, Params: request.URL.Query(), path: request.URL.Path, Region: region}
	switch isRecords := strings.HasSuffix(strings.TrimSuffix(call.path, "/"), "/rrset"); {
	case isRecords && request.Method == http.MethodPost:
		call.Name, call.Body = changeRecords, body
	case isRecords:
		call.Name = listRecords
	case call.path == zonesPath && request.Method == http.MethodGet:
		call.Name = listZones
	case call.path == "/clusters" && request.Method == http.MethodGet:
		call.Name = listClusters
	case call.path == accessPointsPath && request.Method == http.MethodGet:
		call.Name = listAccessPoints
	case strings.HasPrefix(call.path, accessPointsPath+"/") && request.Method == http.MethodDelete:
		call.Name = deleteAccessPoint
	case strings.HasSuffix(call.path, "/operation/GetResources"):
		call.Name, call.Body = getResources, body
	case strings.HasSuffix(request.Header.Get("X-Amz-Target"), ".ListAccounts"):
		call.Name, call.Body = listAccounts, body
	case call.path == "/federation/credentials":
		call.Name = signOn
		call.Params.Set("token", request.Header.Get("X-Amz-Sso_bearer_token"))
	default:
		call.Params, _ = url.ParseQuery(string(body)) // the call stays unknown
		for service, version := range versions {
			if call.Params.Get("Version") == version {
				call.Name = service + ":" + call.Params.Get("Action")
			}
		}
	}
	return call
}

// newCall takes parameters as names and values in turn.
func newCall(name string, params ...string) Call {
	service, action, _ := strings.Cut(name, ":")
	call := Call{Name: name, Region: Region, Params: url.Values{"Action": {action}, "Version": {versions[service]}}}
	for i := 0; i < len(params); i += 2 {
		call.Params.Set(params[i], params[i+1])
	}
	return call
}

func (c Call) service() string {
	service, _, _ := strings.Cut(c.Name, ":")
	return service
}

// Action is the call's name in an IAM policy.
func (c Call) Action() string {
	if service, action, _ := strings.Cut(c.Name, ":"); strings.HasPrefix(service, "elb") {
		return "elasticloadbalancing:" + action
	}
	return c.Name
}

// Reads reports whether the call changes nothing.
func (c Call) Reads() bool {
	return c.service() == "sts" || c.Name == getResources || c.Name == signOn || c.Name == getProfile ||
		strings.Contains(c.Name, ":Describe") || strings.Contains(c.Name, ":List")
}

// IsLaterPage reports whether the call goes on with a listing.
func (c Call) IsLaterPage() bool {
	return c.Params.Has("NextToken") || c.Params.Has("Marker") || c.Params.Has("marker") || c.Params.Has("name")
}

// with gives a copy that has a parameter, or lacks it if the value is empty.
func (c Call) with(name, value string) Call {
	c.Params = maps.Clone(c.Params)
	if c.Params.Set(name, value); value == "" {
		c.Params.Del(name)
	}
	return c
}

// members gives the values of a parameter that is a list.
func (c Call) members(name string) (values []string) {
	for i := 1; c.Params.Has(name + ".member." + strconv.Itoa(i)); i++ {
		values = append(values, c.Params.Get(name+".member."+strconv.Itoa(i)))
	}
	return values
}

// Refuse gives an error in the form of the call's service.
func (c Call) Refuse(status int, code, message string) Answer {
	switch c.Name {
	case listClusters, listAccounts, signOn, listAccessPoints, deleteAccessPoint:
		return encode(status, map[string]string{"__type": code, "message": message})
	case getResources:
		refusal := cbor.Map{"__type": cbor.String(code), "message": cbor.String(message)}
		return Answer{Status: status, Body: cbor.Encode(refusal)}
	}
	refusal := branch("Error", leaf("Code", code), leaf("Message", message))
	if c.service() == "ec2" {
		return Answer{Status: status, Body: branch("Response", branch("Errors", refusal)).encode()}
	}
	return Answer{Status: status, Body: branch("ErrorResponse", refusal).encode()}
}

// Throttle gives the error with which the call's service asks for fewer calls.
func (c Call) Throttle() Answer {
	if c.service() == "ec2" {
		return c.Refuse(http.StatusServiceUnavailable, "RequestLimitExceeded", "Request limit exceeded.")
	}
	return c.Refuse(http.StatusBadRequest, "Throttling", "Rate exceeded")
}

func (a Answer) failed() bool { return a.Status >= http.StatusMultipleChoices }

func succeed(root *element) Answer { return Answer{Status: http.StatusOK, Body: root.encode()} }
