package main

import (
	"fmt"
	"io"
	"log"
	"regexp"
	"strings"
)

var (
	valueLine = regexp.MustCompile(`^( *)(\w+):(?: (.+))?$`)
	pagePath  = regexp.MustCompile(`docs/([\w/-]+\.md(?:#[\w-]+)?)`)
)

// printValues prints a table for each section of values.yaml, and then the examples of its comments.
func printValues(out io.Writer) {
	var path []string
	var examples strings.Builder
	for _, line := range commentedLines(chart + "values.yaml") {
		if line.isHeading {
			printHeading(out, line, "Value", "Default", "Meaning")
		}
		match := valueLine.FindStringSubmatch(line.text)
		if match == nil {
			continue
		}
		path = append(path[:len(match[1])/2], match[2])
		name, value := code(strings.Join(path, ".")), match[3]
		meaning, example := splitExample(line.comment)
		if example != "" {
			meaning += " It has [an example](#examples)."
			fmt.Fprintf(&examples, "\n%s:\n\n```yaml\n%s```\n", name, example)
		}
		switch {
		case meaning == "" && value != "":
			log.Fatalf("Error: the value %s has no comment", name)
		case value != "":
			printRow(out, name, code(value), meaning)
		case meaning != "":
			printRow(out, name, "", meaning)
		}
	}
	fmt.Fprintf(out, "\n## Examples\n%s", &examples)
}

// splitExample takes the indented lines of a comment for an example. It links each page that the other lines name.
func splitExample(comment []string) (meaning, example string) {
	for _, line := range comment {
		if indented, isExample := strings.CutPrefix(line, "  "); isExample {
			example += indented + "\n"
		} else {
			meaning += " " + line
		}
	}
	return pagePath.ReplaceAllString(meaning, "[$1](../$1)"), example
}
