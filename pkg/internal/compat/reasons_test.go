package compat

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestEveryReleasedReasonIsStillDeclared(t *testing.T) {
	g, literals := NewWithT(t), stringLiterals(t, checkout+"pkg")
	var reasons []string
	reference := string(read(t, golden+"reasons.txt"))
	for _, match := range regexp.MustCompile("(?m)^- `(\\w+)`").FindAllStringSubmatch(reference, -1) {
		reasons = append(reasons, match[1])
	}
	g.Expect(len(reasons)).To(BeNumerically(">", 50))

	undeclared := slices.DeleteFunc(reasons, func(reason string) bool { return literals[`"`+reason+`"`] })

	g.Expect(undeclared).To(BeEmpty())
}

// stringLiterals leaves out comments and tests, and keeps the quotes.
func stringLiterals(t *testing.T, dir string) map[string]bool {
	literals := map[string]bool{}
	NewWithT(t).Expect(filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		var tokens scanner.Scanner
		source := read(t, file)
		tokens.Init(token.NewFileSet().AddFile(file, -1, len(source)), source, nil, 0)
		for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
			if kind == token.STRING {
				literals[text] = true
			}
		}
		return nil
	})).To(Succeed())
	return literals
}
