// Package text makes text from pods and tenants fit for a message, a name or a terminal.
package text

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Printable spells out whatever could steer a terminal or reorder a line. Newlines and tabs stay.
func Printable(text string) string {
	return spellOut(strings.ReplaceAll(text, "\r\n", "\n"),
		func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// PrintableJSON is Printable for JSON, whose meaning it keeps.
func PrintableJSON(encoded string) string {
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
	return Clip(Printable(strings.Join(strings.Fields(text), " ")), limit)
}

var fleeting = regexp.MustCompile(`\S+:\d+->|current time \S+ `)

// Steady is Line for an error that may come again and again, each time with another local port or time in it.
func Steady(text string, limit int) string { return Line(fleeting.ReplaceAllString(text, ""), limit) }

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

// List prints the first three items and counts the rest.
func List[T any](items []T) string {
	const shown = 3
	var parts []string
	for _, item := range items[:min(len(items), shown)] {
		parts = append(parts, fmt.Sprint(item))
	}
	list := strings.Join(parts, ", ")
	if len(items) > shown {
		list += fmt.Sprintf(" and %d more", len(items)-shown)
	}
	return list
}

// Optional formats a part of a message around a value. Without a value there is no such part.
func Optional(format, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(format, value)
}

// Count gives "1 step" or "2 steps".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Name makes a DNS label of at most limit bytes. The readable part is a hint; identity alone makes
// the name unique.
func Name(readable string, limit int, identity ...string) string {
	hash := fmt.Sprintf("%.5x", sha256.Sum256([]byte(strings.Join(identity, "\x00"))))
	words := strings.FieldsFunc(strings.ToLower(readable),
		func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words, "-")
	slug = strings.TrimRight(slug[:min(len(slug), limit-len(hash)-1)], "-")
	return strings.TrimPrefix(slug+"-"+hash, "-")
}

// Clock gives a time of day, for a message.
func Clock(at time.Time) string { return at.UTC().Format("15:04:05Z") }

// Join puts a semicolon between the parts that are not empty.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "; ")
}

// formulaStart also covers a spreadsheet that takes the semicolon for the end of a cell, as many do outside the US.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+@＝＋－＠-])`)

// Cell keeps a spreadsheet from reading a cell of a CSV file as a formula.
func Cell(cell string) string {
	return formulaStart.ReplaceAllString(Printable(strings.Join(strings.Fields(cell), " ")), "$1'$2")
}
