package testcloud

import (
	"fmt"
	"maps"
	"net/http"
)

// API is the cloud's own, for the things of one namespace. What it deletes is never stalled.
func (c *Cloud) API(namespace, token string) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /loadbalancers", func(w http.ResponseWriter, _ *http.Request) {
		for _, address := range c.LoadBalancers(namespace) {
			fmt.Fprintln(w, address)
		}
	})
	routes.HandleFunc("POST /loadbalancers/{id}/delete", func(_ http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		maps.DeleteFunc(c.loadBalancers,
			func(_ string, found thing) bool { return found == thing{namespace: namespace, id: r.PathValue("id")} })
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	})
}
