package cloud

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

const maxListBytes = 4 << 20

var (
	comment = regexp.MustCompile(`(^|\s)#[^\r\n]*`)
	// quoted is how jq and spreadsheets write an item.
	quoted = regexp.MustCompile(`^"([^"]*)"$`)
)

// readList reads a flag that can be repeated. Each value is a list with commas, or @FILE. A space separates nothing:
// each word of a note would name a cluster. So would each cell of a table.
func readList(values []string) (items []string, err error) {
	for _, list := range values {
		file, isFile := strings.CutPrefix(list, "@")
		if isFile {
			if list, err = userfile.ReadFile(file, maxListBytes); err != nil {
				return nil, err
			}
			list = comment.ReplaceAllString(list, "$1")
		}
		rows := splitRows(list)
		wide := slices.IndexFunc(rows, func(row []string) bool { return len(row) > 1 })
		switch {
		case isFile && len(rows) == 0: // that is what a failed export leaves
			return nil, fmt.Errorf("%s has no ID", file)
		case len(rows) > 1 && wide >= 0:
			return nil, fmt.Errorf("the line %q seems to be a table's row; write one item on each line",
				strings.Join(rows[wide], ","))
		}
		items = append(items, slices.Concat(rows...)...)
	}
	if i := slices.IndexFunc(items, func(item string) bool { return strings.HasPrefix(item, "@") }); i >= 0 {
		return nil, fmt.Errorf("%s is part of a list; give a file with a flag of its own", items[i])
	}
	return slices.Compact(slices.Sorted(slices.Values(items))), nil
}

// splitRows leaves out empty items and lines.
func splitRows(list string) (rows [][]string) {
	for line := range strings.Lines(list) {
		var row []string
		for item := range strings.SplitSeq(line, ",") {
			if item = quoted.ReplaceAllString(strings.TrimSpace(item), "$1"); item != "" {
				row = append(row, item)
			}
		}
		if len(row) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func readClusterIDs(values []string) ([]string, error) {
	ids, err := readList(values)
	if err != nil {
		return nil, err
	} else if len(ids) == 0 || slices.Contains(values, "") {
		return nil, errors.New("it is empty")
	}
	for _, id := range ids {
		if err := api.ValidateID(id); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// single is a flag that says where to look, and takes one value. If the last one won, the report would be silent about
// a place that was asked for.
type single struct {
	value *string
	isSet bool
}

func (s *single) Set(value string) error {
	if s.isSet && value != *s.value {
		return errors.New("it can be given only once")
	}
	*s.value, s.isSet = value, true
	return nil
}

func (s *single) String() string { return *s.value }

func (*single) Type() string { return "string" }
