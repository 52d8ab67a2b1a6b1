// Package commandline reads the commands and flags of the two tools from their help.
package commandline

import (
	"context"
	"io"
	"regexp"
	"strings"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/plugin"
)

// Plugin and Cloud are the tools, as a user types them.
const (
	Plugin = "kubectl teardown"
	Cloud  = "teardown-cloud"
)

// Help is what --help says about a tool or one of its commands.
type Help struct {
	Description, Usage string
	Commands           []string
	// GlobalFlags are those that a command has from its tool.
	Flags, GlobalFlags []Flag
}

// Flag has no Value if it takes none.
type Flag struct{ Shorthand, Name, Value, Usage string }

var (
	commandLine = regexp.MustCompile(`(?m)^  (\S+)`)
	flagLine    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)(?: (\S+))?  +(.*)$`)
)

// Of gives the help of a tool's command or, without one, of the tool. It returns false for an unknown command.
func Of(tool string, command ...string) (Help, bool) {
	var out strings.Builder
	if !run(tool, append(command, "--help"), &out) {
		return Help{}, false
	}
	section := func(title string) string {
		_, rest, _ := strings.Cut(out.String(), "\n"+title+":\n")
		content, _, _ := strings.Cut(rest, "\n\n")
		return content
	}
	help := Help{Flags: parseFlags(section("Flags")), GlobalFlags: parseFlags(section("Global Flags"))}
	help.Description, _, _ = strings.Cut(out.String(), "\n\nUsage:")
	help.Usage = strings.TrimSuffix(strings.TrimSpace(section("Usage")), " [flags]")
	for _, match := range commandLine.FindAllStringSubmatch(section("Available Commands"), -1) {
		help.Commands = append(help.Commands, match[1])
	}
	return help, true
}

func run(tool string, args []string, out io.Writer) (succeeded bool) {
	if tool == Cloud {
		return cloud.Run(context.Background(), args, nil, out, io.Discard) == 0
	}
	root := plugin.NewCommand(genericiooptions.IOStreams{Out: out, ErrOut: io.Discard})
	root.SetArgs(args)
	return root.Execute() == nil
}

func parseFlags(section string) (flags []Flag) {
	for _, match := range flagLine.FindAllStringSubmatch(section, -1) {
		flags = append(flags, Flag{Shorthand: match[1], Name: match[2], Value: match[3], Usage: match[4]})
	}
	return flags
}
