package plugin

import (
	"encoding/csv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestACSVCellStaysText(t *testing.T) {
	for hostile, want := range map[string]string{
		`=HYPERLINK("a","b")`: `'=HYPERLINK("a","b")`,
		"\t\r+1":              "'+1",
		"-1":                  "'-1",
		" @SUM(A1)":           "'@SUM(A1)",
		`a;=1; "+2`:           `a;'=1;' "+2`,
		"a,\"b\"\n=1\x1b[2J":  `a,"b" =1\x1b[2J`,
		"vol-1":               "vol-1",
	} {
		g := NewWithT(t)
		var out strings.Builder
		g.Expect(printLeftoversAsCSV(&out, []leftoverRow{{Kind: hostile, ID: hostile, Note: hostile, Seed: hostile}}, true)).
			To(Succeed())

		records, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()

		g.Expect(records, err).To(HaveLen(2))
		g.Expect(records[1][7:]).To(HaveExactElements(want, want, want, want))
	}
}
