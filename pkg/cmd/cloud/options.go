package cloud

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/registry"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// options are the flags of all commands.
type options struct {
	// given has the flags that go into a request as they are.
	given api.Request
	// isAmbient means that a person has named no credentials.
	isAmbient, confirmed, failIfLeft bool
	olderThan                        model.Duration

	credentials, orgRole, output, planFile, priceFile, network       string
	regions, profiles, clusterIDs, inventories, kinds, living, match []string
}

// choices are the flags with which an operator says what may go without an inventory's word.
var choices = []struct {
	flag, what string
	kind       api.Kind
}{
	{"disks", "volumes, shares and access points", api.Volume},
	{"snapshots", "snapshots and backups", api.Snapshot},
	{"addresses", "floating and elastic IPs", api.FloatingIP},
}

func (o *options) addLoginFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(&single{value: &o.given.Provider}, "provider", "One of "+strings.Join(registry.Names(), ", "))
	flags.Var(&single{value: &o.credentials}, "credentials",
		"Use only this `directory`, with one file for each key of a Secret. Without it, the cloud's usual login is used")
	flags.StringArrayVar(
		&o.profiles,
		"profile",
		nil,
		"The `profiles` of AWS, the projects of GCP, or the clouds of a clouds.yaml, with commas between them",
	)
	flags.Var(
		&single{value: &o.orgRole},
		"org-role",
		"Look in every account of the organisation, through the role of this `name`. On GCP any name does",
	)
	flags.Var(&single{value: &o.given.Endpoint}, "endpoint", "The `URL` of all of the cloud's services, or of Keystone")
	flags.Var(&single{value: &o.priceFile}, "prices", "A `file` of prices, in place of the built-in list prices")
	flags.StringVarP(&o.output, "output", "o", "", "table, json or csv")
	flags.BoolVar(&o.failIfLeft, "fail-if-left", true, "Exit with 2 if something is left. With false, exit with 0 then")
	command.MarkFlagsMutuallyExclusive("credentials", "profile")
}

func (o *options) addPlaceFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&o.regions, "region", nil, "The `regions` to look in, with commas between them, or all")
	flags.Var(&single{value: &o.given.Expected.Account}, "expect-account",
		"Fail unless the credentials are for this account or project `ID`")
	flags.Var(
		&single{value: &o.given.Expected.Region},
		"expect-region",
		"Fail unless the credentials lead to this `region`",
	)
	_ = command.MarkFlagRequired("provider") // the flag exists
}

func (o *options) addQueryFlags(command *cobra.Command) {
	flags, dns := command.Flags(), &o.given.DNS
	flags.StringSliceVar(&o.kinds, "kinds", nil, "Look only at these kinds, such as LoadBalancer,Volume")
	flags.StringSliceVar(&dns.Zones, "dns-zone", nil, "Look at external-dns's records in this `zone`. Can be repeated")
	flags.Var(&single{value: &dns.TXTPrefix}, "dns-txt-prefix", "external-dns's --txt-prefix")
	flags.Var(&single{value: &dns.TXTSuffix}, "dns-txt-suffix", "external-dns's --txt-suffix")
	flags.Var(&single{value: &dns.TXTWildcardReplacement}, "dns-txt-wildcard-replacement",
		"external-dns's --txt-wildcard-replacement")
	for _, choice := range choices {
		flags.String(
			choice.flag,
			"reclaimable",
			"Which "+choice.what+" may go: reclaimable (those that the inventory shows as meant to go) or all (also unknown ones)",
		)
	}
}

func (o *options) addClusterFlags(command *cobra.Command) {
	o.addQueryFlags(command)
	flags := command.Flags()
	flags.StringArrayVar(&o.clusterIDs, "cluster-id", nil,
		"The `ID` with which the cluster's controllers mark what they make. For several, use commas or @FILE")
	flags.TimeVar(&o.given.CreatedAt, "cluster-created", time.Time{}, []string{time.RFC3339, time.DateOnly},
		"Spare what is older than this, such as 2026-01-31 or 2026-01-31T09:00:00Z")
	flags.StringArrayVar(&o.inventories, "inventory", nil, "A `file` like a step's inventory.json. Can be repeated")
	flags.BoolVar(&o.given.Going, "even-if-alive", false, "Go on although the cluster shows signs of life")
	flags.Var(&single{value: &o.given.DNS.Owner}, "dns-owner", "external-dns's --txt-owner-id")
	command.MarkFlagsRequiredTogether("dns-owner", "dns-zone")
}

func (o *options) addDeleteFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.IntVar(&o.given.MaxDeletions, "max-deletions", api.DefaultMaxDeletions, "With more to delete, delete nothing")
	flags.DurationVar(&o.given.Wait, "wait", 15*time.Minute, "How long to wait for deletions")
	flags.BoolVarP(&o.confirmed, "yes", "y", false, "Do not ask first")
}

func (o *options) addApplyFlags(command *cobra.Command) {
	o.addDeleteFlags(command)
	limit := command.Flags().Lookup("max-deletions")
	limit.Usage, limit.DefValue = limit.Usage+". Without it, the plan is the limit", "0"
	command.Flags().BoolVar(&o.given.Going, "even-if-alive", false, "Go on although a cluster shows signs of life")
}

func (o *options) addOutFlag(command *cobra.Command) {
	command.Flags().Var(&single{value: &o.planFile}, "out", "Write what may be deleted to this `file`, for apply")
}

func (o *options) addListFlags(command *cobra.Command) {
	o.addClusterFlags(command)
	o.addOutFlag(command)
	command.Flags().
		Var(&single{value: &o.network}, "vpc", "List all that holds the VPC of this `ID`, of any owner or none")
	command.MarkFlagsOneRequired("cluster-id", "vpc")
	for _, other := range []string{"cluster-id", "out", "kinds"} {
		command.MarkFlagsMutuallyExclusive("vpc", other)
	}
}

func (o *options) addOrphansFlags(command *cobra.Command) {
	o.addQueryFlags(command)
	o.addOutFlag(command)
	flags := command.Flags()
	flags.StringArrayVar(
		&o.living,
		"living",
		nil,
		"The `IDs` of the clusters that exist, with commas between them, or '' for none. "+
			"@FILE or @- reads lines, or the JSON of kubectl get shoots, kubectl get clusters or aws eks list-clusters",
	)
	flags.StringArrayVar(
		&o.match,
		"match",
		nil,
		"Only the clusters whose ID fits this `pattern`, such as 'ci-*'. Can be repeated",
	)
	o.olderThan = model.Duration(time.Hour)
	flags.Var(
		&o.olderThan,
		"older-than",
		"Plan only for a cluster whose newest resource is at least this old, such as 24h or 7d",
	)
}

// invalid gives nil for no error.
func invalid(flag string, err error) error {
	if err == nil {
		return nil
	}
	return api.Failure{Reason: reason.InvalidStep, Message: flag + ": " + err.Error()}
}

// request reads the flags of one command.
func (o *options) request(flags *pflag.FlagSet) (request api.Request, err error) {
	request = o.given
	request.Version, request.Provider = api.Version, strings.ToLower(request.Provider)
	o.isAmbient = !flags.Changed("credentials")
	// That is what an unset variable leaves. Without the flag, the command would look elsewhere or do more.
	for _, name := range []string{"kinds", "expect-account", "expect-region", "profile", "org-role", "out", "prices", "vpc"} {
		if flags.Changed(name) && strings.Trim(flags.Lookup(name).Value.String(), `[]"`) == "" {
			return request, invalid("--"+name, errors.New("it is empty"))
		}
	}
	// Whoever names the account and the region knows that the cluster was there.
	request.SeenHere = request.Expected.Account != "" && request.Expected.Region != ""
	if err := api.ValidateEndpoint(request.Endpoint); err != nil {
		return request, invalid("--endpoint", err)
	}
	if request.Regions, err = readList(o.regions); err != nil {
		return request, invalid("--region", err)
	}
	if o.profiles, err = readList(o.profiles); err != nil {
		return request, invalid("--profile", err)
	} else if o.orgRole != "" && len(o.profiles) > 1 {
		return request, invalid("--org-role", errors.New("it takes one profile at most, that of the organisation"))
	}
	if request.Kinds, err = o.readKinds(); err != nil || flags.Lookup("kinds") == nil {
		return request, err
	} else if !flags.Changed("cluster-id") {
		return request, o.readEvidence(flags, &request.Evidence)
	}
	if request.ClusterIDs, err = readClusterIDs(o.clusterIDs); err != nil {
		return request, invalid("--cluster-id", err)
	}
	if err := api.ValidateID(request.DNS.Owner); err != nil && len(request.DNS.Zones) > 0 {
		return request, invalid("--dns-owner", err)
	}
	err = o.readEvidence(flags, &request.Evidence)
	// Nothing says which of several clusters has the UID. A plan that is cut down to one of them must not guess.
	if len(request.ClusterIDs) > 1 {
		request.Inventory.KubeSystemUIDs = nil
	}
	return request, err
}

func (o *options) readKinds() (kinds []api.Kind, _ error) {
	for _, name := range o.kinds {
		if kinds = append(kinds, api.Kind(name)); !slices.Contains(api.Kinds, api.Kind(name)) {
			return nil, invalid("--kinds", fmt.Errorf("%q is none of %s", name, api.JoinKinds(api.Kinds)))
		}
	}
	switch dns, hasRecords := o.given.DNS, slices.Contains(kinds, api.DNSRecord); {
	case dns.TXTPrefix != "" && dns.TXTSuffix != "":
		return nil, invalid("--dns-txt-suffix", errors.New("external-dns takes a prefix or a suffix, not both"))
	case dns.Owner != "" && len(dns.Zones) == 0:
		return nil, invalid("--dns-zone", errors.New("it is empty"))
	case len(dns.Zones) > 0 && len(kinds) > 0 && !hasRecords:
		return nil, invalid("--dns-zone", errors.New("--kinds leaves out DNSRecord"))
	case len(dns.Zones) == 0 && hasRecords:
		return nil, invalid("--kinds", errors.New("DNSRecord needs --dns-zone"))
	}
	return kinds, nil
}

func (o *options) readEvidence(flags *pflag.FlagSet, evidence *api.Evidence) error {
	for _, choice := range choices {
		switch value := flags.Lookup(choice.flag).Value.String(); strings.ToLower(value) {
		case "all":
			evidence.All = append(evidence.All, choice.kind.WithItsLike()...)
		case "reclaimable":
		default:
			return invalid("--"+choice.flag, fmt.Errorf("%q is neither reclaimable nor all", value))
		}
	}
	for _, file := range o.inventories {
		// That is what an unset variable leaves, and the file may have kept something.
		if file == "" {
			return invalid("--inventory", errors.New("it is empty"))
		}
		if err := evidence.Inventory.ReadFile(file); err != nil {
			return invalid("--inventory", fmt.Errorf("%s: %w", file, err))
		}
	}
	return nil
}
