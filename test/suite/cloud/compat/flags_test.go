package compat

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var flagLine = regexp.MustCompile(`(?m)^  (?:-(\w), |    )--([\w-]+)( ?\S*)  +.*?(?: \(default (.*)\))?$`)

// flagHelp is what --help says about a flag, without the text for people. The name of the value is such text, so
// the golden runs show which values a flag takes.
type flagHelp struct {
	Shorthand, Default string
	TakesValue         bool
}

func parseFlags(help string) map[string]flagHelp {
	flags := map[string]flagHelp{}
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		flags[match[2]] = flagHelp{Shorthand: match[1], Default: match[4], TakesValue: strings.TrimSpace(match[3]) != ""}
	}
	return flags
}

func TestEveryReleasedCommandAndFlagStays(t *testing.T) {
	files, err := filepath.Glob(golden + "help/*.txt")
	NewWithT(t).Expect(files, err).NotTo(BeEmpty())
	for _, file := range files {
		words := strings.Split(strings.TrimSuffix(filepath.Base(file), ".txt"), ".")
		t.Run(strings.Join(words, " "), func(t *testing.T) {
			g, releasedHelp := NewWithT(t), read(t, file)
			released := parseFlags(releasedHelp)
			lines := regexp.MustCompile(`(?m)^  (-\w, |    )--`).FindAllString(releasedHelp, -1)
			g.Expect(released).To(And(Not(BeEmpty()), HaveLen(len(lines))), "a flag in the golden file was not read")

			exitCode, help := runTool(t, append(words[1:], "--help")...)

			g.Expect(exitCode).To(BeZero(), "the command is gone")
			today := parseFlags(help)
			for name, want := range released {
				g.Expect(today).To(HaveKey(name))
				got := today[name]
				if want.Shorthand == "" {
					got.Shorthand = ""
				}
				g.Expect(got).To(Equal(want), "--%s", name)
			}
		})
	}
}
