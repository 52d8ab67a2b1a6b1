// Package printable makes text from pods and tenants safe for a status, a terminal or a spreadsheet.
package printable

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text spells out whatever could steer a terminal or reorder a line. Newlines and tabs stay.
func Text(text string) string {
	return spellOut(strings.ReplaceAll(text, "\r\n", "\n"),
		func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// JSON is Text for JSON, whose meaning it keeps.
func JSON(encoded string) string {
	return spellOut(encoded, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func spellOut(text string, spell func(rune) string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(spell(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line makes one printable line of at most limit bytes.
func Line(text string, limit int) string {
	return Clip(Text(strings.Join(strings.Fields(text), " ")), limit)
}

var fleeting = regexp.MustCompile(`\S+:\d+->|current time \S+ `)

// SteadyLine is Line without the local port and the current time, so that a repeated error gives the same text.
func SteadyLine(text string, limit int) string {
	return Line(fleeting.ReplaceAllString(text, ""), limit)
}

// Clip shortens text to at most limit bytes, between characters, and marks the cut.
func Clip(text string, limit int) string {
	const mark = "..."
	if len(text) <= limit {
		return text
	}
	end := limit - len(mark)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + mark
}

// formulaStart also covers a spreadsheet that takes the semicolon for the end of a cell, as many do outside the US.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+@＝＋－＠-])`)

// CSVCell keeps a spreadsheet from reading a cell of a CSV file as a formula.
func CSVCell(cell string) string {
	return formulaStart.ReplaceAllString(Text(strings.Join(strings.Fields(cell), " ")), "$1'$2")
}
