package compat

import (
	"net/http"
	"net/http/httptest"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// newAPIServer serves the stored Teardowns and Secrets for reading. The caller may add to the mux.
func newAPIServer(t *testing.T) (url string, mux *http.ServeMux) {
	const group, groupVersion = "teardown.extensions.gardener.cloud", "teardown.extensions.gardener.cloud/v1alpha1"
	mux = http.NewServeMux()
	serve := func(path string, body any) { mux.Handle("GET "+path, respond(t, http.StatusOK, body)) }
	serve("/api", metav1.APIVersions{Versions: []string{"v1"}})
	serve("/api/v1", metav1.APIResourceList{
		GroupVersion: "v1", APIResources: []metav1.APIResource{{Name: "secrets", Kind: "Secret", Namespaced: true}},
	})
	serve("/apis", metav1.APIGroupList{Groups: []metav1.APIGroup{
		{Name: group, Versions: []metav1.GroupVersionForDiscovery{{GroupVersion: groupVersion, Version: "v1alpha1"}}},
	}})
	serve("/apis/"+groupVersion, metav1.APIResourceList{
		GroupVersion: groupVersion, APIResources: []metav1.APIResource{{Name: "teardowns", Kind: "Teardown"}},
	})

	teardowns := stored(t, "teardowns.yaml", "Teardown")
	serve("/apis/"+groupVersion+"/teardowns",
		map[string]any{"apiVersion": groupVersion, "kind": "TeardownList", "items": teardowns})
	for _, teardown := range teardowns {
		serve("/apis/"+groupVersion+"/teardowns/"+teardown.GetName(), teardown.Object)
	}
	for _, secret := range stored(t, "derived.yaml", "Secret") {
		serve("/api/v1/namespaces/"+secret.GetNamespace()+"/secrets/"+secret.GetName(), secret.Object)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, mux
}

func respond(t *testing.T, code int, body any) http.HandlerFunc {
	encoded := encode(t, body)
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_, _ = w.Write(encoded)
	}
}
