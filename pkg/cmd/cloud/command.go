// Package cloud is the command line of teardown-cloud. No other package links a cloud's SDK.
package cloud

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/apply"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/registry"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/version"
)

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
	root.AddCommand(list, remove, orphans, account, p.stepCommand())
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
	exitCode    int
}

// work is what a command does once its flags are a request.
type work func(ctx context.Context, job apply.Job) (api.Report, error)

// command prints a report whatever happens, so that no caller takes silence for a clean cloud.
func (p *program) command(name, short string, do work) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	p.addConnectionFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if p.output != "" && p.output != "json" {
			return fmt.Errorf("--output: %q is not json", p.output)
		}
		request, err := p.request(command.Flags())
		var report api.Report
		if err == nil {
			report, err = p.carryOut(command.Context(), request, do)
		}
		report = p.conclude(report, err)
		if printErr := p.print(name, report); printErr != nil {
			p.exitCode = exitUnknown
			return errors.Join(err, printErr)
		}
		return err
	}
	return command
}

func (p *program) carryOut(ctx context.Context, request api.Request, do work) (api.Report, error) {
	cloud, known := registry.Find(request.Provider)
	if !known {
		return api.Report{}, invalid("--provider", fmt.Errorf("%q is none of %s", request.Provider, registry.Names()))
	}
	credentials, err := provider.ReadCredentials(p.credentials)
	if err != nil {
		return api.Report{}, api.Failure{Reason: reason.InputInvalid, Message: "--credentials: " + err.Error()}
	}
	connect := func(ctx context.Context, region string) (provider.Provider, error) {
		return cloud.Connect(ctx, provider.Connection{Credentials: credentials, Region: region, Endpoint: request.Endpoint})
	}
	return do(ctx, apply.Job{Request: request, Connect: connect, Log: p.log})
}

// conclude puts the error into the report, and sets the exit code.
func (p *program) conclude(report api.Report, err error) api.Report {
	report = report.With(err)
	withheld := errors.Is(err, apply.ErrDeclined) || report.Reason == reason.TooManyDeletions ||
		report.Reason == reason.ClusterAlive
	if withheld || err == nil && len(report.In(api.Left)) > 0 {
		p.exitCode = exitLeft
	}
	return report
}

func (*program) account(ctx context.Context, job apply.Job) (api.Report, error) {
	return job.Account(ctx)
}

func (*program) list(ctx context.Context, job apply.Job) (api.Report, error) {
	job.Request.Action = api.List
	return job.Run(ctx)
}

func (p *program) delete(ctx context.Context, job apply.Job) (api.Report, error) {
	if job.Request.Action = api.Delete; job.Request.MaxDeletions < 1 {
		return api.Report{}, invalid("--max-deletions", errors.New("it must be at least 1"))
	}
	if !p.confirmed {
		job.Confirm = func(plan api.Plan) bool { return p.confirm(ctx, job.Request, plan) }
	}
	report, err := job.Run(ctx)
	if api.ReasonOf(err) == reason.ClusterAlive {
		err = fmt.Errorf("%w. If the cluster is really being deleted, pass --even-if-alive", err)
	}
	return report, err
}

func (p *program) orphans(ctx context.Context, job apply.Job) (api.Report, error) {
	living, err := readLiving(p.living)
	if err != nil {
		return api.Report{}, invalid("--living", err)
	}
	return job.Orphans(ctx, living)
}
