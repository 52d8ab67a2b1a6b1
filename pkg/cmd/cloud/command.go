// Package cloud is the command line of teardown-cloud. No other package links a cloud's SDK.
package cloud

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/aws"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/openstack"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/version"
)

var providers = map[string]cloud.ConnectFunc{"aws": aws.Connect, "openstack": openstack.Connect}

const exitClean, exitUnknown, exitLeft = 0, 1, 2

// Run runs teardown-cloud, and gives its exit code: 0 when nothing is left, 2 when something is, and 1 when it could
// not tell.
func Run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	p := &program{in: in, out: out, errOut: errOut}
	root := &cobra.Command{
		Use:   "teardown-cloud",
		Short: "Find and remove what a Kubernetes cluster has left in AWS or OpenStack",
		Long: "Find and remove what a Kubernetes cluster has left in AWS or OpenStack.\n\n" +
			"It exits with 0 when nothing is left, with 2 when something is, and with 1 when it could not tell.",
		Example: "  teardown-cloud orphans --provider aws --region eu-west-1 --credentials ~/.aws --living prod,test\n" +
			"  teardown-cloud delete --provider aws --region eu-west-1 --credentials ~/.aws --cluster-id old",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	list := p.command("list", "List what a cluster has left, and change nothing", p.list)
	remove := p.command("delete", "Delete what a cluster has left, and wait until it is gone", p.delete)
	orphans := p.command("orphans", "List what clusters that no longer exist have left, and change nothing", p.orphans)
	account := p.command("account", "Show the account and the region that the credentials lead to", p.account)
	p.addClusterFlags(list)
	p.addClusterFlags(remove)
	p.addDeleteFlags(remove)
	p.addOrphansFlags(orphans)
	root.AddCommand(list, remove, orphans, account)
	root.SetArgs(append([]string{}, args...))
	root.SetOut(out)
	root.SetErr(errOut)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(errOut, "Error:", text.Printable(err.Error()))
		if p.exitCode == exitClean {
			return exitUnknown
		}
	}
	return p.exitCode
}

// program is one run.
type program struct {
	options

	in          io.Reader
	out, errOut io.Writer
	location    cloud.Location
	exitCode    int
}

// command prints a report whatever happens, so that no caller takes silence for a clean cloud.
func (p *program) command(name, short string, work func(context.Context) (cloud.Report, error)) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	p.addConnectionFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if p.output != "" && p.output != "json" {
			return fmt.Errorf("--output: %q is not json", p.output)
		}
		report, err := work(command.Context())
		report.Version, report.Location = cloud.ReportVersion, p.location
		report.Resources = append([]cloud.Finding{}, report.Resources...)
		if failure, known := errors.AsType[cloud.Failure](err); known {
			report.Error, report.Reason = err.Error(), failure.Reason
		} else if err != nil {
			report.Error, report.Reason = err.Error(), reason.CloudRequestFailed
		}
		if printErr := p.print(name, report); printErr != nil {
			return errors.Join(err, printErr)
		}
		withheld := errors.Is(err, cloud.ErrDeclined) || report.Reason == reason.TooManyDeletions
		if withheld || err == nil && report.Count(cloud.Left) > 0 {
			p.exitCode = exitLeft
		}
		return err
	}
	return command
}

func (p *program) connect(ctx context.Context) (cloud.Provider, error) {
	connect, connection, err := p.connection()
	if err != nil {
		return nil, err
	}
	provider, err := connect(ctx, connection)
	if err != nil {
		return nil, err
	}
	p.location = provider.Location()
	expected := p.location
	if p.expected.Account != "" {
		expected.Account = p.expected.Account
	}
	if p.expected.Region != "" {
		expected.Region = p.expected.Region
	}
	if expected != p.location {
		return nil, cloud.Failure{Reason: reason.DifferentAccount, Message: p.location.Mismatch(expected)}
	}
	return provider, nil
}

func (p *program) account(ctx context.Context) (cloud.Report, error) {
	_, err := p.connect(ctx)
	return cloud.Report{}, err
}

func (p *program) list(ctx context.Context) (cloud.Report, error) {
	cleanup, err := p.newCleanup(ctx)
	if err != nil {
		return cloud.Report{}, err
	}
	return cleanup.List(ctx)
}

func (p *program) delete(ctx context.Context) (cloud.Report, error) {
	if p.maxDeletions < 1 {
		return cloud.Report{}, invalid("--max-deletions", errors.New("it must be at least 1"))
	}
	cleanup, err := p.newCleanup(ctx)
	if err != nil {
		return cloud.Report{}, err
	}
	if !p.confirmed {
		cleanup.Confirm = func(deletable []cloud.Finding) bool { return p.confirm(ctx, deletable) }
	}
	return cleanup.Delete(ctx)
}

func (p *program) newCleanup(ctx context.Context) (*cloud.Cleanup, error) {
	rules, err := p.rules()
	if err != nil {
		return nil, err
	}
	provider, err := p.connect(ctx)
	if err != nil {
		return nil, err
	}
	query, err := p.query(provider.Kinds())
	return &cloud.Cleanup{
		Provider: provider, Query: query, Rules: rules, MaxDeletions: p.maxDeletions, Patience: p.wait, Log: p.log,
	}, err
}

func (p *program) orphans(ctx context.Context) (report cloud.Report, _ error) {
	living, err := p.livingIDs()
	if err != nil {
		return report, invalid("--living", err)
	}
	provider, err := p.connect(ctx)
	if err != nil {
		return report, err
	}
	query, err := p.query(provider.Kinds())
	if err != nil {
		return report, err
	}
	report.Resources, err = cloud.Orphans(ctx, provider, query, living)
	return report, err
}
