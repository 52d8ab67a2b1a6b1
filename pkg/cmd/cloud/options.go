package cloud

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const maxLivingBytes = 4 << 20

// options are the flags of all commands.
type options struct {
	provider, credentials, region, endpoint string
	expected                                cloud.Location
	output, terminationLog                  string

	clusterID, disks, inventory string
	createdAt                   time.Time
	kinds                       []string
	dns                         cloud.DNS

	maxDeletions int
	wait         time.Duration
	confirmed    bool

	living []string
}

func providerNames() string { return strings.Join(slices.Sorted(maps.Keys(providers)), ", ") }

func (o *options) addConnectionFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&o.provider, "provider", "", "One of "+providerNames())
	flags.StringVar(&o.credentials, "credentials", "",
		"A `directory` with one file for each key of the Secret. No other credentials are used")
	flags.StringVar(&o.region, "region", "", "The region to look in")
	flags.StringVar(&o.endpoint, "endpoint", "", "The `URL` of all AWS services, or of Keystone")
	flags.StringVar(
		&o.expected.Account,
		"expect-account",
		"",
		"Fail unless the credentials are for this account or project `ID`",
	)
	flags.StringVar(&o.expected.Region, "expect-region", "", "Fail unless the credentials lead to this `region`")
	flags.StringVarP(&o.output, "output", "o", "", "json, in place of a table")
	flags.StringVar(&o.terminationLog, "termination-log", "", "Report to the controller, through the log and this file")
	// These flags exist.
	_ = errors.Join(flags.MarkHidden("termination-log"), command.MarkFlagRequired("provider"),
		command.MarkFlagRequired("credentials"))
}

func (o *options) addQueryFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&o.kinds, "kinds", nil, "Look only at these kinds, such as LoadBalancer,Volume")
	flags.StringSliceVar(&o.dns.Zones, "dns-zone", nil, "Look at external-dns's records in this `zone`. Can be repeated")
	flags.StringVar(&o.dns.TXTPrefix, "dns-txt-prefix", "", "external-dns's --txt-prefix")
	flags.StringVar(&o.dns.TXTSuffix, "dns-txt-suffix", "", "external-dns's --txt-suffix")
	flags.StringVar(&o.dns.TXTWildcardReplacement, "dns-txt-wildcard-replacement", "",
		"external-dns's --txt-wildcard-replacement")
}

func (o *options) addClusterFlags(command *cobra.Command) {
	o.addQueryFlags(command)
	flags := command.Flags()
	flags.StringVar(&o.clusterID, "cluster-id", "", "The `ID` with which the cluster's controllers mark what they make")
	flags.TimeVar(&o.createdAt, "cluster-created", time.Time{}, []string{time.RFC3339, time.DateOnly},
		"Spare what is older than this, such as 2026-01-31 or 2026-01-31T09:00:00Z")
	flags.StringVar(&o.disks, "disks", "reclaimable",
		"Which volumes and snapshots may go: reclaimable (those that the inventory does not keep) or all (also unknown ones)")
	flags.StringVar(&o.inventory, "inventory", "", "A `file` like a step's /teardown/inventory.json")
	flags.StringVar(&o.dns.Owner, "dns-owner", "", "external-dns's --txt-owner-id")
	_ = command.MarkFlagRequired("cluster-id") // the flag exists
	command.MarkFlagsRequiredTogether("dns-owner", "dns-zone")
}

func (o *options) addDeleteFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.IntVar(&o.maxDeletions, "max-deletions", cloud.DefaultMaxDeletions, "With more to delete, delete nothing")
	flags.DurationVar(&o.wait, "wait", 15*time.Minute, "How long to wait for deletions")
	flags.BoolVarP(&o.confirmed, "yes", "y", false, "Do not ask first")
}

func (o *options) addOrphansFlags(command *cobra.Command) {
	o.addQueryFlags(command)
	command.Flags().StringArrayVar(&o.living, "living", nil,
		"The `IDs` of the clusters that exist, with commas between them, or @FILE with one on each line. '' for none")
	_ = command.MarkFlagRequired("living") // the flag exists
}

func invalid(flag string, err error) error {
	return cloud.Failure{Reason: reason.InvalidStep, Message: flag + ": " + err.Error()}
}

func (o *options) connection() (cloud.ConnectFunc, cloud.Connection, error) {
	connect, connection := providers[strings.ToLower(o.provider)], cloud.Connection{Region: o.region, Endpoint: o.endpoint}
	if connect == nil {
		return nil, connection, invalid("--provider", fmt.Errorf("%q is none of %s", o.provider, providerNames()))
	}
	if err := cloud.ValidateEndpoint(o.endpoint); err != nil {
		return nil, connection, invalid("--endpoint", err)
	}
	var err error
	if connection.Credentials, err = cloud.ReadCredentials(o.credentials); err != nil {
		return nil, connection, cloud.Failure{Reason: reason.InputInvalid, Message: "--credentials: " + err.Error()}
	}
	return connect, connection, nil
}

func (o *options) rules() (cloud.Rules, error) {
	rules := cloud.Rules{
		ClusterID: o.clusterID, DNSOwner: o.dns.Owner, CreatedAt: o.createdAt, AllDisks: strings.EqualFold(o.disks, "all"),
	}
	if err := cloud.ValidateID(o.clusterID); err != nil {
		return rules, invalid("--cluster-id", err)
	}
	if err := cloud.ValidateID(o.dns.Owner); err != nil && len(o.dns.Zones) > 0 {
		return rules, invalid("--dns-owner", err)
	}
	if o.dns.Owner != "" && len(o.dns.Zones) == 0 {
		return rules, invalid("--dns-zone", errors.New("it is empty"))
	}
	if !rules.AllDisks && !strings.EqualFold(o.disks, "reclaimable") {
		return rules, invalid("--disks", fmt.Errorf("%q is neither reclaimable nor all", o.disks))
	}
	if o.inventory == "" {
		return rules, nil
	}
	var err error
	if rules.Inventory, err = cloud.ReadInventory(o.inventory); err != nil {
		return rules, invalid("--inventory", err)
	}
	return rules, nil
}

// query drops the kinds that the provider lacks, so that one policy serves clusters in several clouds.
func (o *options) query(available []cloud.Kind) (cloud.Query, error) {
	query := cloud.Query{ClusterID: o.clusterID, DNS: o.dns}
	for _, name := range o.kinds {
		if !slices.Contains(cloud.Kinds, cloud.Kind(name)) {
			return query, invalid("--kinds", fmt.Errorf("%q is none of %v", name, cloud.Kinds))
		}
	}
	for _, kind := range available {
		wanted := len(o.kinds) == 0 || slices.Contains(o.kinds, string(kind))
		if wanted && (kind != cloud.DNSRecord || len(o.dns.Zones) > 0) {
			query.Kinds = append(query.Kinds, kind)
		}
	}
	switch {
	case o.dns.TXTPrefix != "" && o.dns.TXTSuffix != "":
		return query, invalid("--dns-txt-suffix", errors.New("external-dns takes a prefix or a suffix, not both"))
	case len(o.dns.Zones) > 0 && !slices.Contains(available, cloud.DNSRecord):
		return query, invalid("--dns-zone", fmt.Errorf("DNS records are not supported on %s", o.provider))
	case len(o.dns.Zones) > 0 && !slices.Contains(query.Kinds, cloud.DNSRecord):
		return query, invalid("--dns-zone", errors.New("--kinds leaves out DNSRecord"))
	case len(o.dns.Zones) == 0 && slices.Contains(o.kinds, string(cloud.DNSRecord)):
		return query, invalid("--kinds", errors.New("DNSRecord needs --dns-zone"))
	case len(query.Kinds) == 0:
		return query, invalid("--kinds", fmt.Errorf("%s has none of them; it has %v", o.provider, available))
	}
	return query, nil
}

func (o *options) livingIDs() (ids []string, err error) {
	for _, list := range o.living {
		before := len(ids)
		file, isFile := strings.CutPrefix(list, "@")
		if isFile {
			if list, err = text.ReadFile(file, maxLivingBytes); err != nil {
				return nil, err
			}
		}
		for line := range strings.Lines(list) {
			line, _, _ = strings.Cut(line, "#")
			ids = append(ids, strings.FieldsFunc(line, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })...)
		}
		// That is what a failed export leaves.
		if isFile && len(ids) == before {
			return nil, fmt.Errorf("%s has no ID. If no cluster exists, write --living ''", file)
		}
	}
	// A living cluster whose ID is misread would be shown as dead.
	if i := slices.IndexFunc(ids, func(id string) bool { return strings.ContainsAny(id, `*?%[]{}\"';@`) }); i >= 0 {
		return nil, fmt.Errorf("%q is no cluster ID: give each ID whole, with no wildcard or quotes", ids[i])
	}
	return ids, nil
}
