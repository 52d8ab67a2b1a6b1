package gcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/transport"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
)

const (
	computeURL        = "https://compute.googleapis.com/compute/v1/"
	dnsURL            = "https://dns.googleapis.com/dns/v1/"
	filestoreURL      = "https://file.googleapis.com/v1/"
	gkeURL            = "https://container.googleapis.com/v1/"
	searchProjectsURL = "https://cloudresourcemanager.googleapis.com/v3/projects:search"

	maxAnswerBytes = 64 << 20
)

// client makes the calls for one project, which has quotas of its own.
type client struct {
	http  *http.Client
	pacer *transport.Pacer
}

func newClient(authorized *http.Client) *client {
	const callsPerSecond, burst = 40, 40
	return &client{http: authorized, pacer: transport.NewPacer(callsPerSecond, burst, classify)}
}

// request is a call. Its errors name its permission.
type request struct {
	permission, method, url string
	body                    []byte
}

func (c *client) get(ctx context.Context, permission, address string, answer any) error {
	return c.call(ctx, request{permission: permission, method: http.MethodGet, url: address}, answer)
}

// call decodes the answer as json.Unmarshal does.
func (c *client) call(ctx context.Context, r request, answer any) error {
	var body []byte
	err := c.pacer.Call(ctx, r.permission, func() (err error) {
		body, err = c.send(ctx, r)
		return err
	})
	if err == nil {
		err = json.Unmarshal(body, answer)
	}
	return explain(r.permission, err)
}

func (c *client) send(ctx context.Context, r request) ([]byte, error) {
	prepared, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	prepared.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(prepared)
	if failed, isURLs := errors.AsType[*url.Error](err); isURLs {
		return nil, failed.Err
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err == nil && response.StatusCode != http.StatusOK {
		err = readRefusal(response.StatusCode, body)
	}
	return body, err
}

// page has the fields of every list that is read. Each service has another name for its items.
type page[T any] struct {
	NextPageToken string `json:"nextPageToken"`
	// Items is an array or, in an aggregated list, an object with one entry for each scope.
	Items        json.RawMessage `json:"items"`
	Instances    []T             `json:"instances"`
	Backups      []T             `json:"backups"`
	Clusters     []T             `json:"clusters"`
	Projects     []T             `json:"projects"`
	ManagedZones []T             `json:"managedZones"`
	RecordSets   []T             `json:"rrsets"`

	Warning      warning  `json:"warning"`
	Unreachables []string `json:"unreachables"`
	Unreachable  []string `json:"unreachable"`
	MissingZones []string `json:"missingZones"`
}

type warning struct {
	Code string `json:"code"`
}

func (w warning) isPartial() bool { return w.Code == "UNREACHABLE" || w.Code == "PARTIAL_SUCCESS" }

// readPages gives nothing unless it has read every page, and none was partial.
func readPages[T any](
	ctx context.Context, c *client, r request, itemsOf func(page[T]) ([]T, error),
) (all []T, _ error) {
	for first, seen := r.url, map[string]bool{}; ; {
		var current page[T]
		if err := c.call(ctx, r, &current); err != nil {
			return nil, err
		}
		items, err := itemsOf(current)
		missing := slices.Concat(current.Unreachables, current.Unreachable, current.MissingZones)
		if len(missing) > 0 || current.Warning.isPartial() {
			err = partialListing(missing...)
		} else if seen[current.NextPageToken] {
			err = errors.New("the pages of the listing go round in a circle")
		}
		if err != nil {
			return nil, explain(r.permission, err)
		}
		if all = append(all, items...); current.NextPageToken == "" {
			return all, nil
		}
		seen[current.NextPageToken], r.url = true, first+"?pageToken="+url.QueryEscape(current.NextPageToken)
	}
}

func listRequest(permission, address string) request {
	return request{permission: permission, method: http.MethodGet, url: address}
}

// plainItems reads a list that is not aggregated.
func plainItems[T any](p page[T]) (items []T, err error) {
	if p.Items != nil {
		err = json.Unmarshal(p.Items, &items)
	}
	return slices.Concat(items, p.Instances, p.Backups, p.Clusters, p.Projects, p.ManagedZones, p.RecordSets), err
}

func partialListing(scopes ...string) error {
	return errors.New("the listing is partial" + phrase.Optional(", and lacks %s", phrase.List(scopes)))
}
