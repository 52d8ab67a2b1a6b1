package gcpcloud

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// page cuts sorted keys down to the request's page, and begins the answer. The token is the last key, so that a
// deletion between two pages skips nothing.
func (p *Project) page(req request, keys []string) (onPage []string, answer object) {
	size := p.pageSize
	if asked, _ := strconv.Atoi(cmp.Or(req.Query.Get("maxResults"), req.Query.Get("pageSize"))); asked > 0 {
		size = min(size, asked)
	}
	last, _ := base64.URLEncoding.DecodeString(req.Query.Get("pageToken"))
	keys = slices.DeleteFunc(keys, func(key string) bool { return key <= string(last) })
	if len(keys) <= size {
		return keys, object{}
	}
	return keys[:size], object{"nextPageToken": base64.URLEncoding.EncodeToString([]byte(keys[size-1]))}
}

// selectPaths gives the resources of the request's collection that are in its scope.
func (p *Project) selectPaths(req request) []string {
	everywhere := req.scope == "aggregated" || req.scope == "locations/-"
	return slices.DeleteFunc(p.paths(), func(resource string) bool {
		return serviceOf(resource) != req.service || collectionOf(resource) != req.Collection ||
			!everywhere && scopeOf(resource) != cmp.Or(req.scope, ".")
	})
}

func (p *Project) views(resources []string) (items []object) {
	for _, resource := range resources {
		items = append(items, p.view(resource))
	}
	return items
}

var filterTerm = regexp.MustCompile(`^(\w+) (eq|ne) (.+)$`)

// parseFilter reads the form of Compute Engine's filters that the makers use: (field eq regexp) (field ne regexp).
func parseFilter(filter string) (matches func(object) bool, err error) {
	if filter == "" {
		return func(object) bool { return true }, nil
	}
	if strings.HasPrefix(filter, "(") {
		filter = strings.TrimSuffix(filter[1:], ")")
	}
	var terms []func(object) bool
	for term := range strings.SplitSeq(filter, ") (") {
		parts := filterTerm.FindStringSubmatch(term)
		if parts == nil {
			return nil, fmt.Errorf("unknown filter %q", term)
		}
		pattern, err := regexp.Compile("^(?:" + parts[3] + ")$")
		if err != nil {
			return nil, err
		}
		terms = append(terms, func(o object) bool { return pattern.MatchString(text(o, parts[1])) == (parts[2] == "eq") })
	}
	return func(o object) bool {
		return !slices.ContainsFunc(terms, func(term func(object) bool) bool { return !term(o) })
	}, nil
}
