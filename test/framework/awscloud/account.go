package awscloud

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

const temporaryKey = "ASIA"

// Account is one test's part of the cloud. It is safe for concurrent use.
type Account struct {
	ID string
	// Endpoint is the cloud's.
	Endpoint string

	moto *moto
	fail func(error)

	mutex        sync.Mutex
	calls        []Call
	interceptors []Interceptor
	// answers are moto's to reading calls, by the call's name. Asking again would cost most of a test's time.
	answers map[string]map[string]Answer

	pageSize     int
	createdAt    map[string]time.Time
	delays       map[string]*delay
	token        string
	sessionLasts time.Duration

	// members are the accounts of its organisation, with the role in each that it may assume.
	members map[*Account]string
	regions []string

	controlPlanes []string
	tagged        map[string]Tags
	profiles      []*instanceProfile
	accessPoints  []accessPoint
	// managed are the IDs of what EKS Auto Mode has made, and profileOf has the ARN of a machine's instance profile.
	managed   map[string]bool
	profileOf map[string]string

	network struct {
		sync.Once

		vpc, subnet string
	}
}

// Interceptor answers a call that came to the endpoint. It may pass the call on, and plant or remove things.
type Interceptor func(call Call, pass func() Answer) Answer

func newAccount(cloud *Cloud, id string, fail func(error)) *Account {
	return &Account{
		ID: id, Endpoint: cloud.Endpoint, moto: cloud.moto, fail: fail, answers: map[string]map[string]Answer{},
		pageSize: 400, createdAt: map[string]time.Time{}, delays: map[string]*delay{}, tagged: map[string]Tags{},
		members: map[*Account]string{}, regions: []string{Region},
		managed: map[string]bool{}, profileOf: map[string]string{},
	}
}

// Credentials are the data of a Secret like Gardener's cloudprovider.
func (a *Account) Credentials() map[string]string {
	return map[string]string{"accessKeyID": "AKIA" + a.ID, "secretAccessKey": a.secretKey()}
}

func (a *Account) secretKey() string    { return "secret-of-" + a.ID }
func (a *Account) sessionToken() string { return "session-of-" + a.ID }

// Calls are those that have come to the endpoint. Planting and looking up make none.
func (a *Account) Calls() []Call {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return slices.Clone(a.calls)
}

// Intercept adds an interceptor in front of the earlier ones.
func (a *Account) Intercept(interceptor Interceptor) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.interceptors = append(a.interceptors, interceptor)
}

func (a *Account) receive(call Call) Answer {
	pass := func() Answer { return a.serve(call) }
	a.mutex.Lock()
	a.calls = append(a.calls, call)
	for _, interceptor := range a.interceptors {
		next := pass
		pass = func() Answer { return interceptor(call, next) }
	}
	a.mutex.Unlock()
	return pass()
}

// serve answers as AWS would. All that it calls runs under the account's lock.
func (a *Account) serve(call Call) Answer {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, kind := range kinds {
		switch call.Name {
		case kind.list:
			return a.listPage(kind, call)
		case kind.remove:
			return a.delete(kind, call)
		}
	}
	switch call.Name {
	case assumeWithToken, signOn:
		return a.exchangeToken(call)
	case assumeRole:
		return a.assumeRole(call)
	case listAccounts:
		return a.listAccounts(call)
	case describeRegions:
		return a.describeRegions()
	case "elb:DescribeTags", "elbv2:DescribeTags":
		return a.describeTags(call)
	case listClusters:
		return a.listClusters(call)
	case getResources:
		return a.getResources(call)
	case listProfiles:
		return a.listProfiles(call)
	case getProfile, removeRole, deleteProfile:
		return a.serveProfile(call)
	case listAccessPoints:
		return a.listAccessPoints(call)
	case deleteAccessPoint:
		return a.deleteAccessPoint(call)
	case listZones:
		return a.forward(call.with("maxitems", fmt.Sprint(min(a.pageSize, 100))))
	case listRecords:
		return a.listRecordPage(call)
	case changeRecords:
		return a.changeRecords(call)
	}
	return a.forward(call)
}

// forward gives moto's answer.
func (a *Account) forward(call Call) Answer {
	if !call.Reads() {
		a.forgetAnswers(call)
		return a.moto.send(a.ID, call)
	}
	key := call.Region + call.path + call.Params.Encode()
	answer, known := a.answers[call.Name][key]
	if !known {
		if a.answers[call.Name] == nil {
			a.answers[call.Name] = map[string]Answer{}
		}
		answer = a.moto.send(a.ID, call)
		a.answers[call.Name][key] = answer
	}
	return answer
}

func (a *Account) forgetAnswers(change Call) {
	if i := slices.IndexFunc(kinds, func(k kind) bool { return k.remove == change.Name }); i >= 0 {
		delete(a.answers, kinds[i].list)
		delete(a.answers, "elbv2:DescribeLoadBalancerAttributes")
	} else if change.Name == changeRecords {
		delete(a.answers, listRecords)
	} else {
		clear(a.answers)
	}
}

// do makes a call of the test's own, which no interceptor sees.
func (a *Account) do(call Call) *element {
	answer := a.serve(call)
	if answer.failed() {
		a.fail(fmt.Errorf("%s in the mock cloud: status %d: %.2000s", call.Name, answer.Status, answer.Body))
	}
	return parse(answer.Body)
}
