package openstack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// collection is where a service keeps one kind of resource.
type collection struct {
	service *service
	path    string
	// key is the name of the list in an answer.
	key string
	// fields, if set, keep a large listing small.
	fields       []string
	microversion string
}

var (
	namedFields = []string{"id", "project_id", "name", "description", "created_at", "tags"}

	loadBalancers  = collection{service: octavia, path: "/lbaas/loadbalancers", key: "loadbalancers"}
	floatingIPs    = collection{service: neutron, path: "/floatingips", key: "floatingips"}
	securityGroups = collection{service: neutron, path: "/security-groups", key: "security_groups", fields: namedFields}
	networks       = collection{service: neutron, path: "/networks", key: "networks", fields: namedFields}
	routers        = collection{service: neutron, path: "/routers", key: "routers", fields: namedFields}
	ports          = collection{
		service: neutron, path: "/ports", key: "ports",
		fields: []string{"id", "project_id", "security_groups", "fixed_ips", "device_id"},
	}
	volumes   = collection{service: cinder, path: "/volumes", key: "volumes"}
	snapshots = collection{service: cinder, path: "/snapshots", key: "snapshots"}
	// An earlier version does not give a backup's metadata.
	backups = collection{service: cinder, path: "/backups", key: "backups", microversion: "volume 3.43"}
	servers = collection{service: nova, path: "/servers", key: "servers"}
	shares  = collection{service: manila, path: "/shares", key: "shares"}
)

func membersOf(poolID string) collection {
	return collection{service: octavia, path: "/lbaas/pools/" + url.PathEscape(poolID) + "/members", key: "members"}
}

// target is a URL in a collection. The query is empty or begins with "?".
type target struct {
	collection

	suffix, query string
}

func (c collection) item(id, query string) target { return target{c, "/" + url.PathEscape(id), query} }

func (t target) name(method string) string {
	return t.service.name + ": " + method + " " + t.service.version + t.path + t.suffix
}

// has reports whether the region has a service, also if the credentials' interface does not lead to it.
func (p *project) has(s *service) bool {
	_, found := p.endpoints[s]
	return found
}

func (p *project) call(ctx context.Context, method string, t target, result *answer) error {
	if !p.has(t.service) {
		return api.Failure{Reason: reason.CloudNotChecked, Message: fmt.Sprintf(
			"the catalog has no %s in region %s; to go on without it, set --kinds or the step's kinds",
			t.service.name, p.location.Region)}
	} else if p.endpoints[t.service] == "" {
		return api.Failure{Reason: reason.CloudNotChecked, Message: fmt.Sprintf(
			"the catalog has no %s endpoint of %s in region %s; set another interface in %s",
			p.client.settings.endpointInterface, t.service.name, p.location.Region, cloudsKey)}
	}
	err := p.client.call(ctx, p.pacer, method, p.endpoints[t.service], t, result)
	if statusOf(err) == http.StatusForbidden {
		return provider.DeniedError{Permission: t.name(method), Err: err}
	}
	return err
}

// common are the fields that every listed resource has.
type common struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	Description string    `json:"description"`
	CreatedAt   timestamp `json:"created_at"`
	// ProjectID is empty in Cinder and Nova, which list other projects only when they are asked to.
	ProjectID string `json:"project_id"`
	// A service has either of these.
	Tags     []string          `json:"tags"`
	Metadata map[string]string `json:"metadata"`
}

func (c common) fields() common { return c }

type listed interface{ fields() common }

// timestamp fails on a form that it does not know, because an unknown age would pass for a young one.
type timestamp struct{ time.Time }

func (t *timestamp) UnmarshalJSON(encoded []byte) (err error) {
	var value string
	if err := json.Unmarshal(encoded, &value); err != nil || value == "" {
		return err
	}
	// A time without a zone is in UTC.
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
		if t.Time, err = time.Parse(layout, value); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%q is no time", value)
}

var errEndless = errors.New("the pages do not end")

// list gives all of the project's resources in a collection, or an error.
func list[T listed](ctx context.Context, p *project, c collection) (items []T, err error) {
	// If a page's last item is deleted before the next page is read, a server refuses the call or begins again.
	const tries = 4
	for range tries {
		var pages int
		items, pages, err = listPages[T](ctx, p, c)
		refused := statusOf(err) == http.StatusBadRequest || statusOf(err) == http.StatusNotFound
		if pages == 0 || !refused && !errors.Is(err, errEndless) {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item.fields().ID]
		seen[item.fields().ID] = true
		// An admin is shown every project's resources by a server that ignores the filter.
		return repeated || cmp.Or(item.fields().ProjectID, p.location.Account) != p.location.Account
	}), nil
}

// listPages takes only the position from a link. Octavia's links lose the filter for the project, and a server
// behind a proxy may name a host that should not get the token.
func listPages[T listed](ctx context.Context, p *project, c collection) (items []T, pages int, _ error) {
	page, query := target{collection: c, suffix: "/detail"}, url.Values{}
	if c.service == octavia || c.service == neutron {
		page.suffix, query = "", url.Values{"project_id": {p.location.Account}, "fields": c.fields}
	}
	for positions := map[string]bool{}; ; pages++ {
		if encoded := query.Encode(); encoded != "" {
			page.query = "?" + encoded
		}
		var body answer
		if err := p.call(ctx, http.MethodGet, page, &body); err != nil {
			return nil, pages, onPage(pages, err)
		}
		found, next, err := parsePage[T](body, c.key)
		position := next.Get("marker")
		// Manila cuts a listing at its limit and gives no link, so only an empty page ends it.
		if c.service == manila {
			if next = nil; len(found) > 0 {
				position, next = found[0].fields().ID, url.Values{"offset": {strconv.Itoa(len(items) + len(found))}}
			}
		}
		if err == nil && positions[position] {
			err = errEndless
		}
		if err != nil {
			return nil, pages, onPage(pages, fmt.Errorf("%s: %w", page.name(http.MethodGet), err))
		}
		if items = append(items, found...); next == nil {
			return items, pages, nil
		}
		positions[position] = true
		maps.Copy(query, next)
	}
}

func onPage(pagesRead int, err error) error {
	if pagesRead == 0 {
		return err
	}
	return fmt.Errorf("page %d of %w", pagesRead+1, err)
}

// parsePage gives no position after the last page.
func parsePage[T listed](body answer, key string) (items []T, next url.Values, _ error) {
	if !strings.HasPrefix(string(body[key]), "[") {
		return nil, nil, fmt.Errorf("the answer has no list of %s", key)
	}
	var links []struct{ Rel, Href string }
	err := json.Unmarshal(body[key], &items)
	if encoded := body[key+"_links"]; err == nil && encoded != nil {
		err = json.Unmarshal(encoded, &links)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the answer cannot be read: %w", err)
	}
	if slices.ContainsFunc(items, func(item T) bool { return item.fields().ID == "" }) {
		return nil, nil, errors.New("an item has no ID")
	}
	for _, link := range links {
		if link.Rel != "next" {
			continue
		}
		parsed, err := url.Parse(link.Href)
		if err != nil || parsed.Query().Get("marker") == "" {
			return nil, nil, errors.New("the link to the next page has no marker")
		}
		next = url.Values{"marker": parsed.Query()["marker"], "limit": parsed.Query()["limit"]}
	}
	return items, next, nil
}
