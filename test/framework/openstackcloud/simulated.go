package openstackcloud

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
)

// Nova has no real server. A Proxy simulates one listing, and nothing of it is recorded.
const Nova Service = "nova"

// Simulated is a server of Nova. An empty ID or Status gets a default.
type Simulated struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Status   string   `json:"status"`
	Metadata Metadata `json:"metadata"`
}

// SimulateNova adds Nova to the catalog of later logins, and answers GET servers/detail with these servers, for any token
// and whatever the filters are. Calling it again, also during a run, replaces the servers.
func (p *Proxy) SimulateNova(servers ...Simulated) {
	complete := []Simulated{}
	for i, server := range servers {
		server.ID = cmp.Or(server.ID, fmt.Sprintf("aaaaaaaa-0000-4000-8000-%012d", i+1))
		server.Status = cmp.Or(server.Status, "ACTIVE")
		metadata := Metadata{}
		maps.Copy(metadata, server.Metadata)
		server.Metadata = metadata
		complete = append(complete, server)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.servers = complete
}

func serveNova(w http.ResponseWriter, r *http.Request, servers []Simulated) {
	if r.Header.Get(tokenHeader) == "" {
		http.Error(w, "no token", http.StatusUnauthorized)
		return
	}
	if r.Method != http.MethodGet || callOf(r).Path != novaEntry.version+"/servers/detail" {
		// No client repeats a call with this status, or takes it for an absence.
		http.Error(w, "not simulated", http.StatusTeapot)
		return
	}
	query, answer := r.URL.Query(), map[string]any{}
	if marker := query.Get("marker"); marker != "" {
		last := slices.IndexFunc(servers, func(server Simulated) bool { return server.ID == marker })
		if last < 0 {
			http.Error(w, "marker not found", http.StatusBadRequest)
			return
		}
		servers = servers[last+1:]
	}
	if limit, err := strconv.Atoi(query.Get("limit")); err == nil && limit > 0 && limit <= len(servers) {
		servers = servers[:limit]
		query.Set("marker", servers[limit-1].ID)
		next := originOf(r) + r.URL.Path + "?" + query.Encode()
		answer["servers_links"] = []map[string]string{{"rel": "next", "href": next}}
	}
	answer["servers"] = servers
	writeAnswer(w, r, http.StatusOK, "", []byte(encode(answer)))
}
