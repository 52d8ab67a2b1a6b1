package objectname

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation"
)

func TestNameIsADNSLabelThatOnlyItsIdentityMakesUnique(t *testing.T) {
	g := NewWithT(t)
	for _, readable := range []string{"", "---", "Prod.EU:1", "名前", strings.Repeat("a-", 100)} {
		g.Expect(validation.IsDNS1123Label(New(readable, 63, "x"))).To(BeEmpty(), readable)
	}
	g.Expect(New("a", 63, "ab", "c")).NotTo(Equal(New("a", 63, "a", "bc")))
	// Stored objects are found again by this name.
	g.Expect(New("Prod.EU", 63, "abc")).To(Equal("prod-eu-ba7816bf8f"))
}
