package userfile

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestDocumentsExpandAliasesWithinOneBudget(t *testing.T) {
	doubling := "a0: &a0 []\n"
	for i := range 100 {
		doubling += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	long, refused := strings.Repeat("x", 60), ErrAliases.Error()
	for name, test := range map[string]struct {
		source string
		want   []string
	}{
		"a merged key is overridden":  {"a: &a {k: 1}\nb: {<<: *a, k: 2}", []string{`{"a":{"k":1},"b":{"k":2}}`}},
		"a duplicate beside a merge":  {"a: &a {k: 1}\nb: {<<: *a, j: 2, j: 3}", []string{`line 2: key "j" already set`}},
		"a star in text":              {"a: '*a'", []string{`{"a":"*a"}`}},
		"empty lists that double":     {doubling, []string{refused}},
		"an anchor that holds itself": {"a: &a [*a]", []string{refused}},
		"aliases as keys":             {"a: &a " + long + "\nb: [{*a : 1}, {*a : 2}]", []string{refused}},
		"merge keys":                  {"a: &a {k: " + long + "}\nb: [{<<: *a}, {<<: *a}]", []string{refused}},
		"several documents":           {strings.Repeat("[&a "+long+", *a]\n---\n", 2) + "b", []string{long, refused, `"b"`}},
	} {
		var got []string
		for document, err := range Documents([]byte(test.source), 100) {
			got = append(got, fmt.Sprint(string(document), err))
		}
		g := NewWithT(t)
		g.Expect(got).To(HaveLen(len(test.want)), name)
		for i, want := range test.want {
			g.Expect(got[i]).To(ContainSubstring(want), name)
		}
	}
}
