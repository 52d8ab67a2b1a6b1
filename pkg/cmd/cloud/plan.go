package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/planfile"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// writePlan always replaces the file, so that no script applies an older one. It gives the listing's error, or its own.
func (p *program) writePlan(ctx context.Context, request api.Request, report api.Report, err error) error {
	if p.planFile == "" {
		return err
	}
	var deletions []api.Finding
	if ctx.Err() == nil {
		deletions = report.Deletable()
	}
	for i := range deletions {
		if deletions[i].ClusterID == "" || deletions[i].Kind == api.DNSRecord && request.DNS.Owner != "" {
			deletions[i].ClusterID = strings.Join(request.ClusterIDs, ",")
		}
	}
	file := planfile.New(planfile.Settings{
		Provider: request.Provider, Endpoint: request.Endpoint, Profiles: p.profiles, OrgRole: p.orgRole,
		Kinds: request.Kinds, DNS: request.DNS, All: request.All, Inventory: request.Inventory,
		ClusterCreated: request.CreatedAt,
	}, api.Plan{Deletions: deletions, Clusters: report.Clusters}, time.Now())
	if writeErr := file.Write(p.planFile); writeErr != nil {
		return errors.Join(invalid("--out", writeErr), err)
	}
	p.afterword = append(
		p.afterword,
		fmt.Sprintf("the plan has %d of the %s that are left; review it, and run: teardown-cloud apply %s",
			len(deletions), phrase.Count(len(report.In(api.Left)), "resource"), p.planFile),
	)
	for _, cluster := range report.Clusters {
		if cluster.Withheld == "" {
			continue
		}
		p.afterword = append(p.afterword, "cluster "+cluster.ID+" is not in the plan: "+cluster.Withheld)
		if cluster.Life == api.Alive {
			err = cmp.Or[error](err, api.Failure{Reason: reason.ClusterAlive, Message: cluster.Withheld +
				". If the cluster is really being deleted, pass --even-if-alive"})
		}
	}
	return err
}

// apply logs in as the plan's command did, unless its own flags say how.
func (p *program) apply(ctx context.Context, given api.Request, flags *pflag.FlagSet) (api.Report, error) {
	file, err := planfile.Read(flags.Arg(0))
	if err != nil {
		return api.Report{}, invalid(flags.Arg(0), err)
	}
	request, plan := file.Request()
	request.Going, request.Wait = given.Going, given.Wait
	request.MaxDeletions, request.Endpoint = len(plan.Deletions), cmp.Or(given.Endpoint, request.Endpoint)
	if flags.Changed("max-deletions") {
		request.MaxDeletions = given.MaxDeletions
	}
	switch {
	case given.Provider != "" && given.Provider != request.Provider:
		return api.Report{}, invalid("--provider", errors.New("the plan is for "+request.Provider))
	case given.Endpoint == "" && !isLocal(request.Endpoint):
		return api.Report{}, invalid(
			"--endpoint",
			fmt.Errorf("the plan was made at %s; pass that to send your credentials there", request.Endpoint),
		)
	case len(plan.Deletions) == 0:
		p.afterword = append(p.afterword, "the plan has nothing to delete, so no cloud was asked")
		return api.Report{}, nil
	case !slices.ContainsFunc([]string{"credentials", "profile", "org-role"}, flags.Changed):
		p.profiles, p.orgRole = file.Settings.Profiles, file.Settings.OrgRole
	}
	job, err := p.job(request, plan.Places())
	if err != nil {
		return api.Report{}, err
	}
	job.Plan = &plan
	return p.run(ctx, job)
}

// isLocal reports whether a plan's endpoint leads no credentials to a stranger.
func isLocal(endpoint string) bool {
	address, err := url.Parse(endpoint)
	return endpoint == "" || err == nil && net.ParseIP(address.Hostname()).IsLoopback()
}
