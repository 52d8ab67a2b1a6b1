// Package cloud is the command line of teardown-cloud. No other package links a cloud's SDK.
package cloud

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/apply"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/places"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/prices"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/registry"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/version"
)

const exitClean, exitUnknown, exitLeft = 0, 1, 2

// Run runs teardown-cloud, and gives its exit code: 0 when nothing is left, 2 when something is, and 1 when it could
// not tell.
func Run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	p := &program{in: in, out: out, errOut: errOut}
	root := &cobra.Command{
		Use:   "teardown-cloud",
		Short: "Find and remove what Kubernetes clusters have left in a cloud",
		Long: "Find and remove what Kubernetes clusters have left in a cloud.\n\n" +
			"It exits with 0 when nothing is left, with 2 when something is, and with 1 when it could not tell.",
		Example: "  teardown-cloud orphans --provider aws --region all --org-role Audit\n" +
			"  teardown-cloud orphans --provider aws --region all --match 'ci-*' --out plan.json\n" +
			"  teardown-cloud apply plan.json\n" +
			"  teardown-cloud delete --provider aws --region eu-west-1 --cluster-id old",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	orphans := p.command("orphans", "Show what dead clusters have left and what it costs, and change nothing", p.orphans)
	list := p.command("list", "List what a cluster has left or what holds a VPC, and change nothing", p.list)
	remove := p.command("delete", "Delete what a cluster has left, and wait until it is gone", p.delete)
	applyPlan := p.command("apply PLAN", "Delete what a plan has and what still passes the rules", p.apply)
	account := p.command("account", "Show the accounts and the regions that the credentials lead to", p.account)
	p.addOrphansFlags(orphans)
	p.addListFlags(list)
	p.addClusterFlags(remove)
	p.addDeleteFlags(remove)
	p.addApplyFlags(applyPlan)
	for _, command := range []*cobra.Command{orphans, list, remove, account} {
		p.addPlaceFlags(command)
	}
	_ = remove.MarkFlagRequired("cluster-id") // the flag exists
	applyPlan.Args = cobra.ExactArgs(1)
	root.AddCommand(orphans, list, remove, applyPlan, account, p.stepCommand())
	root.SetArgs(append([]string{}, args...))
	root.SetOut(out)
	root.SetErr(errOut)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(errOut, "Error:", printable.Text(err.Error()))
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
	prices      prices.Table
	// afterword follows a table.
	afterword []string
}

// work is what a command does once its flags are a request.
type work func(ctx context.Context, request api.Request, flags *pflag.FlagSet) (api.Report, error)

// command prints a report whatever happens, so that no caller takes silence for a clean cloud.
func (p *program) command(use, short string, do work) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	p.addLoginFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		printer, known := printers[p.output]
		if !known {
			return fmt.Errorf("--output: %q is none of table, json and csv", p.output)
		}
		request, err := p.request(command.Flags())
		if err == nil && p.priceFile != "" {
			p.prices, err = prices.Read(p.priceFile, registry.Names())
			err = invalid("--prices "+p.priceFile, err)
		}
		var report api.Report
		if err == nil {
			report, err = do(command.Context(), request, command.Flags())
		}
		report = p.conclude(report, err)
		if printErr := printer(p, command.Name(), report); printErr != nil {
			p.exitCode = exitUnknown
			return errors.Join(err, printErr)
		}
		return err
	}
	return command
}

// job looks for ambient credentials only if no directory is given. only is nil unless a plan names the places.
func (p *program) job(request api.Request, only []api.Location) (apply.Job, error) {
	cloud, known := registry.Find(request.Provider)
	if !known {
		return apply.Job{}, invalid(
			"--provider",
			fmt.Errorf("%q is none of %s", request.Provider, strings.Join(registry.Names(), ", ")),
		)
	}
	if p.priceFile == "" && cloud.Prices != "" {
		var err error
		if p.prices, err = prices.Parse(cloud.Prices, registry.Names()); err != nil {
			return apply.Job{}, err
		}
	}
	where := places.Where{
		LogIn: cloud.LogIn, Connection: provider.Connection{Ambient: p.isAmbient, Endpoint: request.Endpoint},
		Profiles: p.profiles, OrgRole: p.orgRole, Regions: request.Regions, Only: only,
	}
	if !p.isAmbient {
		var err error
		if where.Connection.Credentials, err = provider.ReadCredentials(p.credentials); err != nil {
			return apply.Job{}, api.Failure{Reason: reason.InputInvalid, Message: "--credentials: " + err.Error()}
		}
	}
	return apply.Job{Request: request, Connect: where.Find, Log: p.log, Progress: progressBar(p.errOut)}, nil
}

// run carries a job out, and prices its report.
func (p *program) run(ctx context.Context, job apply.Job) (api.Report, error) {
	if job.Request.Action == api.Delete && !p.confirmed {
		job.Confirm = func(plan api.Plan) bool { return p.confirm(ctx, job.Request, plan) }
	}
	report, err := job.Run(ctx)
	p.prices.AddCosts(job.Request.Provider, &report)
	if api.ReasonOf(err) == reason.ClusterAlive {
		err = fmt.Errorf("%w. If the cluster is really being deleted, pass --even-if-alive", err)
	}
	return report, err
}

// conclude puts the error into the report, and sets the exit code. A place that has failed outweighs what is left.
func (p *program) conclude(report api.Report, err error) api.Report {
	report = report.With(err)
	withheld := errors.Is(err, apply.ErrDeclined) || report.Reason == reason.TooManyDeletions ||
		report.Reason == reason.ClusterAlive && !report.HasFailedPlace()
	if withheld || err == nil && p.failIfLeft && len(report.In(api.Left)) > 0 {
		p.exitCode = exitLeft
	}
	return report
}

func (p *program) account(ctx context.Context, request api.Request, _ *pflag.FlagSet) (api.Report, error) {
	job, err := p.job(request, nil)
	if err != nil {
		return api.Report{}, err
	}
	return job.Account(ctx)
}

func (p *program) list(ctx context.Context, request api.Request, flags *pflag.FlagSet) (api.Report, error) {
	request.Action = api.List
	job, err := p.job(request, nil)
	if err != nil {
		return api.Report{}, err
	} else if flags.Changed("vpc") {
		report, err := job.Network(ctx, p.network)
		p.prices.AddCosts(request.Provider, &report)
		return report, err
	}
	report, err := p.run(ctx, job)
	return report, p.writePlan(ctx, request, report, err)
}

func (p *program) delete(ctx context.Context, request api.Request, _ *pflag.FlagSet) (api.Report, error) {
	if request.Action = api.Delete; request.MaxDeletions < 1 {
		return api.Report{}, invalid("--max-deletions", errors.New("it must be at least 1"))
	}
	job, err := p.job(request, nil)
	if err != nil {
		return api.Report{}, err
	}
	return p.run(ctx, job)
}
