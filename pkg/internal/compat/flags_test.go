package compat

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/extension"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/plugin"
)

var flagLine = regexp.MustCompile(`(?m)^  (?:-(\w), |    )--([\w-]+)( ?\S*)  +(.*?)(?: \(default (.*)\))?$`)

// flagHelp is what --help says about a flag.
type flagHelp struct{ Shorthand, Name, Type, Usage, Default string }

func parseFlags(help string) (flags []flagHelp) {
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		flags = append(flags, flagHelp{match[1], match[2], match[3], match[4], match[5]})
	}
	return flags
}

// helpOf also describes a flag that is hidden or deprecated, because that still works.
func helpOf(flag pflag.Flag) string {
	flag.Hidden, flag.Deprecated, flag.ShorthandDeprecated = false, "", ""
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.AddFlag(&flag)
	return flags.FlagUsages()
}

func TestEveryReleasedCommandAndFlagStays(t *testing.T) {
	// Defaults come from these.
	t.Setenv("KUBECACHEDIR", "/cache")
	t.Setenv("LEADER_ELECTION_NAMESPACE", "")
	programs := map[string]func() *cobra.Command{
		"controller": extension.NewCommand,
		"plugin":     func() *cobra.Command { return plugin.NewCommand(genericiooptions.NewTestIOStreamsDiscard()) },
	}
	for _, file := range goldenFiles(t, golden, "help/*.txt") {
		words := strings.Split(strings.TrimSuffix(filepath.Base(file), ".txt"), ".")
		t.Run(strings.Join(words, " "), func(t *testing.T) {
			g, help := NewWithT(t), string(read(t, file))
			command, unknown, err := programs[words[0]]().Find(words[1:])
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(unknown).To(BeEmpty(), "the command is gone")
			command.InitDefaultHelpFlag()
			command.InitDefaultVersionFlag()

			released := parseFlags(help)
			lines := regexp.MustCompile(`(?m)^  (-\w, |    )--`).FindAllString(help, -1)
			g.Expect(released).To(And(Not(BeEmpty()), HaveLen(len(lines))), "a flag in the golden file was not read")
			for _, flag := range released {
				expectFlag(g, command, flag)
			}
		})
	}
}

func expectFlag(g *WithT, command *cobra.Command, released flagHelp) {
	flag := command.Flag(released.Name)
	g.Expect(flag).NotTo(BeNil(), "--%s is gone", released.Name)
	today := parseFlags(helpOf(*flag))[0]
	today.Usage = released.Usage
	if released.Shorthand == "" {
		today.Shorthand = ""
	}
	// Gardener lists the controllers in any order, and a new one is free.
	if released.Name == "controllers" {
		items := func(list string) []string { return strings.Split(strings.Trim(list, "[]"), ",") }
		g.Expect(items(today.Default)).To(ContainElements(items(released.Default)), "--controllers")
		today.Default = released.Default
	}
	g.Expect(today).To(BeComparableTo(released), "--%s", released.Name)
	if formats, found := strings.CutPrefix(released.Usage, "One of "); found && released.Name == "output" {
		for format := range strings.SplitSeq(formats, ", ") {
			g.Expect(flag.Value.Set(format)).To(Succeed(), "--output %s", format)
		}
	}
}
