package main

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/commandline"
)

// printCommands gives one row to a flag that several commands share.
func printCommands(out io.Writer, tool string) {
	commandsWith := map[commandline.Flag][]string{}
	root, _ := commandline.Of(tool)
	printColumns(out, "Command", "What it does")
	for _, name := range root.Commands {
		if name == "help" || name == "completion" {
			continue
		}
		help, _ := commandline.Of(tool, name)
		printRow(out, code(strings.TrimPrefix(help.Usage, tool+" ")), strings.TrimSuffix(help.Description, ".")+".")
		for _, flag := range help.Flags {
			if flag.Name != "--help" {
				commandsWith[flag] = append(commandsWith[flag], name)
			}
		}
	}
	printColumns(out, "Flag", "Commands", "Meaning")
	for _, flag := range slices.SortedFunc(maps.Keys(commandsWith), func(a, b commandline.Flag) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), slices.Compare(commandsWith[a], commandsWith[b]))
	}) {
		names := code(strings.TrimSpace(flag.Name + " " + flag.Value))
		if flag.Shorthand != "" {
			names += ", " + code(flag.Shorthand)
		}
		printRow(out, names, strings.Join(commandsWith[flag], ", "), flag.Usage)
	}
}
