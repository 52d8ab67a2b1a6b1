package workload

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestOutputsAreTextAsTheyAreWritten(t *testing.T) {
	g := NewWithT(t)

	g.Expect(parseReport(`{"outputs": {"a": "x\ny", "b": 12345678901234567890123, "c": true, "d": null}}`).outputs()).
		To(Equal(map[string]string{"a": "x\ny", "b": "12345678901234567890123", "c": "true"}))
	g.Expect(parseReport(`done`).outputs()).To(BeEmpty())
	g.Expect(parseReport(`{"outputs": ["a"]}`).outputs()).Error().To(MatchError(ContainSubstring("a JSON object")))
	g.Expect(parseReport(`{"outputs": {"a": {}}}`).outputs()).
		Error().
		To(MatchError(ContainSubstring("a string, a number")))
}
