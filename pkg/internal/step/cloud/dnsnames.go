package cloud

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

const (
	// dnsPatience outlasts the DNS service's default TTL of 2 minutes. That service removes its records while this step runs.
	dnsPatience, dnsPoll = 150 * time.Second, 2 * time.Second
	lookupTimeout        = 10 * time.Second
	parallelLookups      = 16
)

// resolver is a net.Resolver.
type resolver interface {
	LookupCNAME(ctx context.Context, name string) (string, error)
	LookupHost(ctx context.Context, name string) ([]string, error)
	LookupTXT(ctx context.Context, name string) ([]string, error)
}

// addDNSNames reports the records that the platform's DNS service has left. They have no mark in their zone, which may be
// in any account, so DNS itself is asked. They are never deleted.
func (t *task) addDNSNames(ctx context.Context, result *v1alpha1.Result) {
	if kinds := t.settings.Kinds; len(kinds) > 0 && !slices.Contains(kinds, string(api.DNSRecord)) {
		return
	}
	names, left := t.lookAtDNS(ctx, inventoryOf(t.Teardown).DNSNames)
	patience := min(dnsPatience, plan.Timeout(t.Definition)/2)
	mayGo := func(resource v1alpha1.Thing) bool { return resource.Kind != notChecked }
	for began := time.Now(); slices.ContainsFunc(left, mayGo) && time.Since(began) < patience && t.pause(ctx, dnsPoll); {
		t.Journal.Progress("waiting for the DNS service to remove " + phrase.List(left))
		names, left = t.lookAtDNS(ctx, names)
	}
	if inventoryOf(t.Teardown).OmitsDNSNames {
		left = append(left, dnsNotChecked("the cluster had more DNSEntries than the inventory can hold"))
	}
	if len(left) == 0 {
		if len(names) > 0 {
			result.Message += "; DNS no longer has " + phrase.List(names)
		}
		return
	}
	if result.Outcome == v1alpha1.OutcomeSucceeded {
		result.Outcome, result.Reason = v1alpha1.OutcomeIncomplete, reason.CloudNotChecked
	}
	if slices.ContainsFunc(left, mayGo) {
		result.Reason = reason.CloudResourcesLeft
	}
	if result.Details == nil {
		result.Details = &v1alpha1.Details{}
	}
	result.Details.Leftovers = append(result.Details.Leftovers, left...)
	result.Message = "the DNS service has left " + phrase.List(left) + "; apart from that, " + result.Message
}

func dnsNotChecked(cause string) v1alpha1.Thing {
	return v1alpha1.Thing{Kind: notChecked, ID: "DNSEntry", Note: printable.Line(cause, maxNote)}
}

// lookAtDNS adds the names that have a DNSEntry now, and gives those of all names that still exist.
func (t *task) lookAtDNS(ctx context.Context, recorded []string) (names []string, left []v1alpha1.Thing) {
	current, err := t.Routes.DNSNames(ctx, t.Teardown)
	if err != nil {
		left = append(left, dnsNotChecked("the DNSEntries cannot be listed: "+err.Error()))
	}
	names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(recorded, current))))
	found := make([]v1alpha1.Thing, len(names))
	var lookups errgroup.Group
	lookups.SetLimit(parallelLookups)
	for i, name := range names {
		record := v1alpha1.Thing{Kind: string(api.DNSRecord), ID: name, Note: "its DNSEntry still exists"}
		if slices.Contains(current, name) {
			found[i] = record
			continue
		}
		lookups.Go(func() error {
			if answer, err := ownAnswer(ctx, t.resolver, name); err != nil {
				found[i] = dnsNotChecked("DNS cannot be asked: " + err.Error())
			} else if answer != "" {
				record.Note = printable.Line("its DNSEntry is gone, and DNS still answers "+answer, maxNote)
				found[i] = record
			}
			return nil
		})
	}
	_ = lookups.Wait() // each name has its own result
	return names, append(
		left,
		slices.DeleteFunc(found, func(resource v1alpha1.Thing) bool { return resource.Kind == "" })...)
}

// ownAnswer is empty if DNS has nothing for a name, or only what a wildcard gives all of its siblings.
func ownAnswer(ctx context.Context, dns resolver, name string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	unused := "teardown-" + rand.String(12)
	_, parent, _ := strings.Cut(strings.TrimPrefix(name, "*."), ".")
	own, err := lookUp(ctx, dns, strings.Replace(name, "*", unused, 1)+".")
	if err != nil || own == "" {
		return "", err
	}
	if sibling, err := lookUp(ctx, dns, unused+"."+parent+"."); err != nil || sibling == own {
		return "", err
	}
	return own, nil
}

// lookUp asks for an alias first. One whose target is gone has no address, and is the most dangerous leftover.
func lookUp(ctx context.Context, dns resolver, name string) (string, error) {
	alias, aliasErr := dns.LookupCNAME(ctx, name)
	if alias != "" && !strings.EqualFold(alias, name) {
		return alias, nil
	}
	addresses, addressErr := dns.LookupHost(ctx, name)
	texts, textErr := dns.LookupTXT(ctx, name)
	if answers := slices.Concat(addresses, texts); len(answers) > 0 {
		return strings.Join(slices.Sorted(slices.Values(answers)), ", "), nil
	}
	for _, err := range []error{aliasErr, addressErr, textErr} {
		if dnsErr, isDNS := errors.AsType[*net.DNSError](err); err != nil && (!isDNS || !dnsErr.IsNotFound) {
			return "", err
		}
	}
	return "", nil
}
