package scenario

import (
	. "github.com/onsi/gomega"
	gomegatypes "github.com/onsi/gomega/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// ContainAll matches a string that has all of the substrings.
func ContainAll(substrings ...string) gomegatypes.GomegaMatcher {
	var matchers []gomegatypes.GomegaMatcher
	for _, substring := range substrings {
		matchers = append(matchers, ContainSubstring(substring))
	}
	return And(matchers...)
}

// EndedAs matches an attempt by its result.
func EndedAs(outcome v1alpha1.Outcome, reason string) gomegatypes.GomegaMatcher {
	return And(HaveField("Result.Outcome", outcome), HaveField("Result.Reason", reason))
}

// Exited matches an attempt by the container that decided it.
func Exited(container string, code int) gomegatypes.GomegaMatcher {
	return And(HaveField("Result.Container", container), HaveField("Result.ExitCode", HaveValue(BeEquivalentTo(code))))
}

// Asset matches a load balancer, volume or snapshot in a record or an inventory.
func Asset(object string, state v1alpha1.AssetState, ids ...string) OmegaMatcher {
	return And(HaveField("Object", HaveSuffix(object)), HaveField("State", state), HaveField("IDs", ConsistOf(ids)))
}

// HoldsToken matches a Secret by its key token.
func HoldsToken(token string) OmegaMatcher {
	return HaveField("Data", HaveKeyWithValue("token", []byte(token)))
}

// Refused matches an error by its text.
func Refused(substring string) OmegaMatcher { return MatchError(ContainSubstring(substring)) }
