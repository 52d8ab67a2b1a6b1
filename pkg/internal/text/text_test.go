package text

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation"
)

func TestPrintableDisarmsWhatSteersATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"plain\tüñí\n":            "plain\tüñí\n",
		"windows\r\n":             "windows\n",
		"\x1b]0;title\a\rover":    `\x1b]0;title\a\rover`,
		"\u009b2J \u202eevil":     `\u009b2J \u202eevil`,
		"binary \x9b\x00 rubbish": "binary \ufffd\\x00 rubbish",
	} {
		NewWithT(t).Expect(Printable(text)).To(Equal(want))
	}
}

func TestLineIsOneShortLineOfWholeCharacters(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Line(" a\n\tb \r\n", 10)).To(Equal("a b"))
	g.Expect(Line("üüüüüü", 8)).To(Equal("üü..."))
}

func TestNameIsADNSLabelThatOnlyItsIdentityMakesUnique(t *testing.T) {
	g := NewWithT(t)
	for _, readable := range []string{"", "---", "Prod.EU:1", "名前", strings.Repeat("a-", 100)} {
		g.Expect(validation.IsDNS1123Label(Name(readable, 63, "x"))).To(BeEmpty(), readable)
	}
	g.Expect(Name("a", 63, "ab", "c")).NotTo(Equal(Name("a", 63, "a", "bc")))
	// Stored objects are found again by this name.
	g.Expect(Name("Prod.EU", 63, "abc")).To(Equal("prod-eu-ba7816bf8f"))
}
