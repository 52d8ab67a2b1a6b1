package compat

import (
	"regexp"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheChartAcceptsTheReleasedValues(t *testing.T) {
	released, today := load[schema](t, golden+"chart/values.schema.json"), load[schema](t, chart+"values.schema.json")
	// Helm adds the chart's defaults before it validates, so a new value that has a default may be required.
	dropRequiredWithDefault(today, load[map[string]any](t, chart+"values.yaml"), released)

	NewWithT(t).Expect(schemaBreaks(released, today)).To(BeEmpty())
}

func dropRequiredWithDefault(today schema, defaults map[string]any, released schema) {
	if today["properties"] == nil {
		return
	}
	releasedProperties := asSchema(released["properties"])
	today["required"] = slices.DeleteFunc(asList(today["required"]), func(name any) bool {
		return defaults[name.(string)] != nil && releasedProperties[name.(string)] == nil
	})
	for name, property := range asSchema(today["properties"]) {
		dropRequiredWithDefault(asSchema(property), asSchema(defaults[name]), asSchema(releasedProperties[name]))
	}
}

func TestTheChartKeepsItsDefaults(t *testing.T) {
	released, today := load[any](t, golden+"chart/values.yaml"), load[any](t, chart+"values.yaml")
	// The changelog has the upgrade step for each.
	NewWithT(t).Expect(changedValues("", released, today)).To(ConsistOf(".replicaCount was 1, and is auto"))
}

func TestTheAlertsKeepTheirNames(t *testing.T) {
	names := func(file string) []string {
		return regexp.MustCompile(`alert: \w+`).FindAllString(string(read(t, file)), -1)
	}
	g, released := NewWithT(t), names(golden+"chart/alerts.yaml")
	g.Expect(released).NotTo(BeEmpty())
	g.Expect(names(chart + "files/monitoring/alerts.yaml")).To(ContainElements(released))
}
