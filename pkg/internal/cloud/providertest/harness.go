// Package providertest holds every provider to the contract of package provider. A cloud's tests implement Account, and
// call Run.
package providertest

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// Cloud is a provider and its test cloud.
type Cloud struct {
	LogIn provider.LogInFunc
	// Kinds are those that an Account can plant. SecurityGroup, Snapshot and Volume have to be among them.
	Kinds []api.Kind
	// Driver is the CSI driver that makes the cloud's volumes.
	Driver string
	// Open gives a test an empty account. Its listings have one item on a page, and intercept sees each call first.
	Open func(t *testing.T, intercept func(Call) Answer) Account
}

// Account is one test's part of a cloud. Its own calls are not intercepted, and fail the test if they fail.
type Account interface {
	Login() Login
	// Plant makes a resource as a cluster's controller does, and gives its ID. Nothing uses the resource.
	Plant(kind api.Kind, clusterID string) string
	// Use attaches a volume, or gives a security group a user, so that the cloud refuses its deletion.
	Use(kind api.Kind, id string)
	// Exists tells the truth, whatever a listing says.
	Exists(id string) bool
}

// Login leads to an account.
type Login struct {
	// Credentials are the keys of a Secret.
	Credentials      map[string]string
	Region, Endpoint string
}

// Call is a request that lists or deletes resources of one kind. Other requests are not intercepted.
type Call struct {
	Kind               api.Kind
	Deletes, LaterPage bool
	// Permission is what the provider has to name if the call is denied.
	Permission string
}

// Answer is what a test cloud does with a call.
type Answer int

const (
	// Pass carries the call out.
	Pass Answer = iota
	// Deny refuses it for a missing permission.
	Deny
	// Throttle asks for fewer calls.
	Throttle
	// Fail gives a server error.
	Fail
	// Lag repeats the last answer to the same request, or passes if there was none.
	Lag
)

const clusterID, neighbourID = "prod", "prod2"

// fixture is one test's account, with a provider that is logged in to it.
type fixture struct {
	*gomega.WithT
	Account

	t        *testing.T
	cloud    Cloud
	provider provider.Provider

	mutex  sync.Mutex
	answer func(Call) Answer
	calls  []Call
}

func newFixture(t *testing.T, cloud Cloud) *fixture {
	f := &fixture{WithT: gomega.NewWithT(t), t: t, cloud: cloud}
	f.Account = cloud.Open(t, f.intercept)
	login, dir := f.Login(), t.TempDir()
	for key, value := range login.Credentials {
		f.Expect(os.WriteFile(filepath.Join(dir, key), []byte(value), 0o600)).To(gomega.Succeed())
	}
	credentials, err := provider.ReadCredentials(dir)
	f.Expect(err).NotTo(gomega.HaveOccurred())
	account, err := cloud.LogIn(t.Context(),
		provider.Connection{Credentials: credentials, Region: login.Region, Endpoint: login.Endpoint})
	f.Expect(err).NotTo(gomega.HaveOccurred())
	f.provider, err = account.In(login.Region)
	f.Expect(err).NotTo(gomega.HaveOccurred())
	return f
}

func (f *fixture) intercept(call Call) Answer {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.calls = append(f.calls, call)
	if f.answer == nil {
		return Pass
	}
	return f.answer(call)
}

// answerWith takes the place of the earlier answers, and forgets the earlier calls. answer sees one call at a time.
func (f *fixture) answerWith(answer func(Call) Answer) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.answer, f.calls = answer, nil
}

// always gives an answer to each call that matches.
func (f *fixture) always(answer Answer, matches func(Call) bool) {
	f.answerWith(func(call Call) Answer {
		if matches(call) {
			return answer
		}
		return Pass
	})
}

// inTurn gives the answers to the first calls that match. The result says how many have not been given.
func (f *fixture) inTurn(matches func(Call) bool, answers ...Answer) (remaining func() int) {
	var given atomic.Int32
	f.answerWith(func(call Call) Answer {
		if !matches(call) || int(given.Load()) == len(answers) {
			return Pass
		}
		return answers[given.Add(1)-1]
	})
	return func() int { return len(answers) - int(given.Load()) }
}

func (f *fixture) callsThat(match func(Call) bool) []Call {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(f.calls), func(call Call) bool { return !match(call) })
}

func firstPageOf(kind api.Kind) func(Call) bool {
	return func(call Call) bool { return call.Kind == kind && !call.Deletes && !call.LaterPage }
}

func laterPageOf(kind api.Kind) func(Call) bool {
	return func(call Call) bool { return call.Kind == kind && call.LaterPage }
}

func deletionOf(kind api.Kind) func(Call) bool {
	return func(call Call) bool { return call.Kind == kind && call.Deletes }
}
