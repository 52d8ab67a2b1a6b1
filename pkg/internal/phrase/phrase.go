// Package phrase has the parts from which messages are put together.
package phrase

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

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

// Clock gives a time of day, for a message.
func Clock(at time.Time) string { return at.UTC().Format("15:04:05Z") }

// Join puts a semicolon between the parts that are not empty.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "; ")
}
