// Package objectname names the objects that the controller creates.
package objectname

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// New makes a DNS label of at most limit bytes. The readable part is a hint; identity alone makes
// the name unique.
func New(readable string, limit int, identity ...string) string {
	hash := fmt.Sprintf("%.5x", sha256.Sum256([]byte(strings.Join(identity, "\x00"))))
	words := strings.FieldsFunc(strings.ToLower(readable),
		func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words, "-")
	slug = strings.TrimRight(slug[:min(len(slug), limit-len(hash)-1)], "-")
	return strings.TrimPrefix(slug+"-"+hash, "-")
}
