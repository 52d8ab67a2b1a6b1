// Package prices estimates what resources cost, from a table of list prices.
package prices

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	strictjson "sigs.k8s.io/json"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

const maxBytes = 4 << 20

// Table is a file like a provider's prices.yaml.
type Table struct {
	Date   string  `json:"date"`
	Source string  `json:"source"`
	Prices []Price `json:"prices"`
}

// Price is a row. It has PerMonth, PerGiB or both.
type Price struct {
	Provider string   `json:"provider"`
	Kind     api.Kind `json:"kind"`
	Type     string   `json:"type"`
	Region   string   `json:"region"`
	PerMonth *float64 `json:"perMonth"`
	PerGiB   *float64 `json:"perGiB"`
}

// Read takes an operator's file. providers are the names that a row may have.
func Read(path string, providers []string) (Table, error) {
	content, err := userfile.ReadFile(path, maxBytes)
	if err != nil {
		return Table{}, err
	}
	return Parse(content, providers)
}

// Parse is Read for a table that is built in.
func Parse(content string, providers []string) (table Table, _ error) {
	for document, err := range userfile.Documents([]byte(content), maxBytes) {
		if err == nil {
			err = table.add(document, providers)
		}
		if err != nil {
			return table, err
		}
	}
	if len(table.Prices) == 0 {
		return table, errors.New("prices: the file has none")
	}
	return table, nil
}

func (t *Table) add(document []byte, providers []string) error {
	var more Table
	unknown, err := strictjson.UnmarshalStrict(document, &more)
	if err = errors.Join(append(unknown, err)...); err != nil {
		return err
	}
	t.Date, t.Source = phrase.Join(t.Date, more.Date), phrase.Join(t.Source, more.Source)
	for i, price := range more.Prices {
		if err := price.validate(providers); err != nil {
			return fmt.Errorf("prices[%d].%w", i, err)
		} else if slices.ContainsFunc(t.Prices, price.isFor) {
			return fmt.Errorf("prices[%d]: an earlier row has the same provider, kind, type and region", i)
		}
		t.Prices = append(t.Prices, price)
	}
	return nil
}

func (p Price) validate(providers []string) error {
	isNegative := func(amount *float64) bool { return amount != nil && *amount < 0 }
	switch {
	case !slices.Contains(providers, p.Provider):
		return fmt.Errorf("provider: %q is none of %s", p.Provider, strings.Join(providers, ", "))
	case !p.Kind.IsKnown():
		return fmt.Errorf("kind: %q is none of %s", p.Kind, api.JoinKinds(api.Kinds))
	case strings.ContainsFunc(p.Type+p.Region, func(r rune) bool { return r < ' ' || r > '~' }) ||
		strings.TrimSpace(p.Type)+strings.TrimSpace(p.Region) != p.Type+p.Region:
		return fmt.Errorf("type or region: %+q has a space around it, or a character that is not ASCII", p.Type+p.Region)
	case p.PerMonth == nil && p.PerGiB == nil:
		return errors.New("perMonth: it or perGiB is required; write 0 for what is free")
	case isNegative(p.PerMonth) || isNegative(p.PerGiB):
		return errors.New("perMonth: neither it nor perGiB may be negative")
	}
	return nil
}

func (p Price) isFor(other Price) bool {
	return p.Provider == other.Provider && p.Kind == other.Kind && strings.EqualFold(p.Type, other.Type) &&
		strings.EqualFold(p.Region, other.Region)
}

// costOf is nil if the price is unknown.
func (t Table) costOf(provider string, finding api.Finding) *float64 {
	for _, wanted := range []Price{{Type: finding.Type, Region: finding.Region}, {Type: finding.Type}, {Region: finding.Region}, {}} {
		wanted.Provider, wanted.Kind = provider, finding.Kind
		i := slices.IndexFunc(t.Prices, wanted.isFor)
		if i < 0 {
			continue
		}
		var dollars float64
		if price := t.Prices[i].PerMonth; price != nil {
			dollars = *price
		}
		if price := t.Prices[i].PerGiB; price != nil && finding.Size == 0 {
			return nil
		} else if price != nil {
			dollars += *price * float64(finding.Size)
		}
		return new(api.Cents(dollars))
	}
	return nil
}

// AddCosts prices a report's resources, and sums up its clusters. A shared resource counts for its first cluster.
func (t Table) AddCosts(provider string, report *api.Report) {
	for _, findings := range [][]api.Finding{report.Resources, report.Platform, report.Unattributed} {
		for i := range findings {
			findings[i].MonthlyCost = t.costOf(provider, findings[i])
		}
	}
	clusters := map[string]*api.Cluster{}
	for i := range report.Clusters {
		clusters[report.Clusters[i].ID] = &report.Clusters[i]
	}
	if len(report.Clusters) == 1 {
		clusters[""] = &report.Clusters[0]
	}
	for _, finding := range report.Resources {
		if first, _, _ := strings.Cut(finding.ClusterID, ","); clusters[first] != nil {
			clusters[first].Add(finding)
		}
	}
	report.Prices = t.Source + phrase.Optional(" (%s)", t.Date)
}
