package printable

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestTextDisarmsWhatSteersATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"plain\tüñí\n":            "plain\tüñí\n",
		"windows\r\n":             "windows\n",
		"\x1b]0;title\a\rover":    `\x1b]0;title\a\rover`,
		"\u009b2J \u202eevil":     `\u009b2J \u202eevil`,
		"binary \x9b\x00 rubbish": "binary \ufffd\\x00 rubbish",
	} {
		NewWithT(t).Expect(Text(text)).To(Equal(want))
	}
}

func TestLineIsOneShortLineOfWholeCharacters(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Line(" a\n\tb \r\n", 10)).To(Equal("a b"))
	g.Expect(Line("üüüüüü", 8)).To(Equal("üü..."))
}
