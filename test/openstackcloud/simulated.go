package openstackcloud

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
)

// These services have no real server. A Proxy simulates one listing of each, and nothing of them is recorded.
const (
	Nova   Service = "nova"
	Manila Service = "manila"
)

// Simulated is a server of Nova or a share of Manila. An empty ID or Status gets a default.
type Simulated struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Status      string   `json:"status"`
	Metadata    Metadata `json:"metadata"`
}

// standIn describes a simulated service.
type standIn struct {
	catalogType, version, collection string
	idFormat, defaultStatus          string
	// paged is set if a limit cuts the listing, and a marker continues it.
	paged bool
}

var standIns = map[Service]standIn{
	Nova:   {"compute", "/v2.1", "servers", "aaaaaaaa-0000-4000-8000-%012d", "ACTIVE", true},
	Manila: {"sharev2", "/v2", "shares", "bbbbbbbb-0000-4000-8000-%012d", "available", false},
}

var keystoneID = regexp.MustCompile(`/[0-9a-f]{32}\b`)

// Simulate adds Nova or Manila to the catalog of later logins, and answers GET servers/detail or GET shares/detail with
// these items, for any token and whatever the filters are. Calling it again, also during a run, replaces the items.
func (p *Proxy) Simulate(service Service, items ...Simulated) {
	s, known := standIns[service]
	if !known {
		panic("there is no stand-in for " + service)
	}
	complete := []Simulated{}
	for i, item := range items {
		item.ID, item.Status = cmp.Or(item.ID, fmt.Sprintf(s.idFormat, i+1)), cmp.Or(item.Status, s.defaultStatus)
		metadata := Metadata{}
		maps.Copy(metadata, item.Metadata)
		item.Metadata = metadata
		complete = append(complete, item)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.simulated == nil {
		p.simulated = map[Service][]Simulated{}
	}
	p.simulated[service] = complete
}

func (p *Proxy) simulatedNow() map[Service][]Simulated {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return maps.Clone(p.simulated)
}

// serveLogin adds the simulated services to Keystone's answer.
func (p *Proxy) serveLogin(w http.ResponseWriter, r *http.Request, simulated map[Service][]Simulated) {
	answer := httptest.NewRecorder()
	p.forward.ServeHTTP(answer, r)
	body := answer.Body.Bytes()
	var login map[string]map[string]any
	_ = json.Unmarshal(body, &login) // an answer without a catalog is passed on
	if catalog, found := login["token"]["catalog"].([]any); found {
		for _, service := range slices.Sorted(maps.Keys(simulated)) {
			s := standIns[service]
			catalog = append(catalog, map[string]any{
				"id": service, "name": service, "type": s.catalogType,
				"endpoints": []map[string]string{{
					"id": string(service), "interface": "public", "region": Region, "region_id": Region,
					"url": originOf(r) + "/" + string(service) + s.version,
				}},
			})
		}
		login["token"]["catalog"] = catalog
		body = []byte(encode(login))
	}
	writeAnswer(w, r, answer.Code, answer.Header().Get(newTokenHeader), body)
}

func (s standIn) serve(w http.ResponseWriter, r *http.Request, items []Simulated) {
	if r.Header.Get(tokenHeader) == "" {
		http.Error(w, "no token", http.StatusUnauthorized)
		return
	}
	// A catalog may have the project's ID after the version, so a client may put it there.
	path := keystoneID.ReplaceAllString(callOf(r).Path, "")
	if r.Method != http.MethodGet || path != s.version+"/"+s.collection+"/detail" {
		// No client repeats a call with this status, or takes it for an absence.
		http.Error(w, "not simulated", http.StatusTeapot)
		return
	}
	query, answer := r.URL.Query(), map[string]any{}
	if s.paged {
		if marker := query.Get("marker"); marker != "" {
			last := slices.IndexFunc(items, func(item Simulated) bool { return item.ID == marker })
			if last < 0 {
				http.Error(w, "marker not found", http.StatusBadRequest)
				return
			}
			items = items[last+1:]
		}
		if limit, err := strconv.Atoi(query.Get("limit")); err == nil && limit > 0 && limit <= len(items) {
			items = items[:limit]
			query.Set("marker", items[limit-1].ID)
			next := originOf(r) + r.URL.Path + "?" + query.Encode()
			answer[s.collection+"_links"] = []map[string]string{{"rel": "next", "href": next}}
		}
	} else if offset, err := strconv.Atoi(query.Get("offset")); err == nil && offset > 0 {
		items = items[min(offset, len(items)):]
	}
	answer[s.collection] = items
	writeAnswer(w, r, http.StatusOK, "", []byte(encode(answer)))
}
