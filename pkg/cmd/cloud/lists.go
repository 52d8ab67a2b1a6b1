package cloud

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const maxListBytes = 4 << 20

var comment = regexp.MustCompile(`(^|\s)#[^\r\n]*`)

// readList reads a flag that can be repeated. Each value is a list with commas, or @FILE. A space separates nothing:
// each word of a note or of a table's row would name a cluster.
func readList(values []string) (items []string, err error) {
	for _, list := range values {
		file, isFile := strings.CutPrefix(list, "@")
		if isFile {
			if list, err = text.ReadFile(file, maxListBytes); err != nil {
				return nil, err
			}
			list = comment.ReplaceAllString(list, "$1")
		}
		before := len(items)
		for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }) {
			if item = strings.TrimSpace(item); strings.HasPrefix(item, "@") {
				return nil, fmt.Errorf("%s is part of a list; give a file with a flag of its own", item)
			} else if item != "" {
				items = append(items, item)
			}
		}
		// That is what a failed export leaves.
		if isFile && len(items) == before {
			return nil, fmt.Errorf("%s has no ID", file)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(items))), nil
}

func readClusterIDs(values []string) ([]string, error) {
	ids, err := readList(values)
	if err == nil && (len(ids) == 0 || slices.Contains(values, "")) {
		err = errors.New("it is empty")
	}
	for _, id := range ids {
		if err == nil {
			err = api.ValidateID(id)
		}
	}
	return ids, err
}

func readLiving(values []string) ([]string, error) {
	ids, err := readList(values)
	if err != nil {
		return nil, fmt.Errorf("%w. If no cluster exists, write --living ''", err)
	}
	// One name too many only hides an orphan.
	ids = strings.Fields(strings.Join(ids, " "))
	// A living cluster whose ID is misread would be shown as dead.
	if i := slices.IndexFunc(ids, func(id string) bool { return strings.ContainsAny(id, `*?%[]{}\"';@`) }); i >= 0 {
		return nil, fmt.Errorf("%q is no cluster ID: give each ID whole, with no wildcard or quotes", ids[i])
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
