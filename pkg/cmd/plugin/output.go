package plugin

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// choice is the value of --output.
type choice struct {
	value   string
	allowed []string
}

func kubectlFormats() choice { return choice{allowed: []string{"wide", "json", "yaml"}} }

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return "format" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("it is none of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

func (c *choice) addTo(command *cobra.Command) {
	command.Flags().VarP(c, "output", "o", "One of "+strings.Join(c.allowed, ", "))
	_ = command.RegisterFlagCompletionFunc("output",
		cobra.FixedCompletions(c.allowed, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (c *choice) isData() bool { return c.value == "json" || c.value == "yaml" }

// printData needs the object to have its kind set.
func (c *choice) printData(out io.Writer, object runtime.Object) error {
	printer := printers.OmitManagedFieldsPrinter{Delegate: &printers.JSONPrinter{}}
	if c.value == "yaml" {
		printer.Delegate = &printers.YAMLPrinter{}
		return printer.PrintObj(object, out)
	}
	var encoded strings.Builder
	if err := printer.PrintObj(object, &encoded); err != nil {
		return err
	}
	_, err := io.WriteString(out, printable.JSON(encoded.String()))
	return err
}

// The colours go on after the layout, which would count them as width.
var colours = []struct {
	on   *regexp.Regexp
	code string
}{
	{regexp.MustCompile(`\ASucceeded|` + markSucceeded + `+`), "32"},
	{regexp.MustCompile(`\A(Blocked|Abandoned)|` + markFailed + `+`), "31"},
	{regexp.MustCompile(`\A(Running|Incomplete)|` + markRunning + `+`), "33"},
}

// harmless is what a terminal gets of text that pods and tenants have had a hand in.
func (s *session) harmless(view string) string {
	view = printable.Text(view)
	if s.terminal && os.Getenv("NO_COLOR") == "" {
		for _, colour := range colours {
			view = colour.on.ReplaceAllString(view, "\x1b["+colour.code+"m${0}\x1b[0m")
		}
	}
	return view
}
