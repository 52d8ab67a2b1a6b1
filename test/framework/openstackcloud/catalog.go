package openstackcloud

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
)

// catalogEntry is a service that Keystone's own catalog lacks.
type catalogEntry struct {
	service              Service
	catalogType, version string
}

var (
	novaEntry   = catalogEntry{Nova, "compute", "/v2.1"}
	manilaEntry = catalogEntry{Manila, "sharev2", "/v2"}
)

// OfferManila adds Manila to the catalog of later logins.
func (p *Proxy) OfferManila() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.offersManila = true
}

// additions gives no servers unless Nova is simulated.
func (p *Proxy) additions() (entries []catalogEntry, servers []Simulated) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.offersManila {
		entries = append(entries, manilaEntry)
	}
	if p.servers != nil {
		entries = append(entries, novaEntry)
	}
	return entries, p.servers
}

// serveLogin adds the entries to Keystone's answer.
func (p *Proxy) serveLogin(w http.ResponseWriter, r *http.Request, entries []catalogEntry) {
	answer := httptest.NewRecorder()
	p.forward.ServeHTTP(answer, r)
	body := answer.Body.Bytes()
	var login map[string]map[string]any
	_ = json.Unmarshal(body, &login) // an answer without a catalog is passed on
	if catalog, found := login["token"]["catalog"].([]any); found {
		for _, entry := range entries {
			catalog = append(catalog, map[string]any{
				"id": entry.service, "name": entry.service, "type": entry.catalogType,
				"endpoints": []map[string]string{{
					"id": string(entry.service), "interface": "public", "region": Region, "region_id": Region,
					"url": originOf(r) + "/" + string(entry.service) + entry.version,
				}},
			})
		}
		login["token"]["catalog"] = catalog
		body = []byte(encode(login))
	}
	writeAnswer(w, r, answer.Code, answer.Header().Get(newTokenHeader), body)
}
