package aws

import (
	"testing"

	"github.com/aws/smithy-go"
	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/transport"
)

func TestOnlyThrottlingAndBriefErrorsAreTriedAgain(t *testing.T) {
	for code, want := range map[string]transport.Fault{
		"RequestLimitExceeded": {Throttled: true, Transient: true}, "Throttling": {Throttled: true, Transient: true},
		"RequestTimeout": {Transient: true}, "UnauthorizedOperation": {}, "DependencyViolation": {},
	} {
		NewWithT(t).Expect(classify(&smithy.GenericAPIError{Code: code})).To(Equal(want), code)
	}
}

func TestRoute53IsCalledLessThanFiveTimesASecond(t *testing.T) {
	NewWithT(t).Expect(float64(route53Rate.limit) + float64(route53Rate.burst)).To(BeNumerically("<=", 5))
}
