package main

import (
	"io"
	"log"
	"path/filepath"
	"slices"
	"strings"
)

// inWords says what the templates' expressions stand for.
var inWords = strings.NewReplacer(
	`{{ include "teardown.name" . }}`, "gardener-extension-teardown",
	`{{ quote .group }}`, "its group",
	`{{ quote .resource }}`, "the kind of cluster",
	`{{ printf "%s.%s" .resource .group | quote }}`, "after that kind",
	`{{ toJson . }}`, "in `inputs.namespaces`",
	`{{ toJson .apiGroups }}`, "their groups",
	`{{ toJson .resources }}`, "the resources in the rules",
	`{{ if $.Values.hostSweep.stripFinalizers }}, patch{{ end }}`, ", patch",
	`[""]`, "", "[", "", "]", "",
)

// printPermissions prints every RBAC rule of the chart and of the registration, with its comment as the reason.
func printPermissions(out io.Writer) {
	const first = chart + "templates/rbac.yaml"
	others := slices.DeleteFunc(must(filepath.Glob(chart+"templates/*")), func(file string) bool { return file == first })
	for _, file := range slices.Concat([]string{first}, others, must(filepath.Glob("hack/registration/templates/*"))) {
		var reason string
		var rule map[string]string
		for _, line := range commentedLines(file) {
			key, value, _ := strings.Cut(line.text, ": ")
			switch {
			case line.isHeading:
				printHeading(out, line, "Resources", "API group", "Verbs", "Why")
			case key == "- apiGroups":
				reason, rule = strings.Join(line.comment, " "), map[string]string{"group": inWords.Replace(value)}
			case rule != nil:
				rule[strings.TrimSpace(key)] = inWords.Replace(value)
			}
			if rule["verbs"] != "" {
				printRule(out, file, rule, reason)
				rule = nil
			}
		}
	}
}

func printRule(out io.Writer, file string, rule map[string]string, reason string) {
	resources := rule["resources"]
	if names := rule["resourceNames"]; names != "" {
		resources += " named " + names
	}
	if reason == "" || strings.Contains(resources+rule["group"]+rule["verbs"], "{{") {
		log.Fatalf(
			"Error: %s: the rule for %s needs a comment, and each of its expressions an entry in inWords",
			file,
			resources,
		)
	}
	printRow(out, resources, rule["group"], rule["verbs"], reason)
}
