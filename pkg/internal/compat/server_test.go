package compat

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// newAPIServer serves the stored Teardowns and Secrets for reading. The caller may add to the mux.
func newAPIServer(t *testing.T, dir string) (url string, mux *http.ServeMux) {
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

	teardowns := stored(t, dir, "teardowns.yaml", "Teardown")
	serve("/apis/"+groupVersion+"/teardowns",
		map[string]any{"apiVersion": groupVersion, "kind": "TeardownList", "items": teardowns})
	for _, teardown := range teardowns {
		serve("/apis/"+groupVersion+"/teardowns/"+teardown.GetName(), teardown.Object)
	}
	for _, secret := range stored(t, dir, "derived.yaml", "Secret") {
		serve("/api/v1/namespaces/"+secret.GetNamespace()+"/secrets/"+secret.GetName(), secret.Object)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, mux
}

// answerRehearsals serves what next does, and gives a Teardown's stored rehearsal as the answer to a new request.
func answerRehearsals(t *testing.T, next http.Handler, teardown *v1alpha1.Teardown) (url string) {
	var mutex sync.Mutex
	mux := http.NewServeMux()
	mux.Handle("/", next)
	path := "/apis/" + v1alpha1.SchemeGroupVersion.String() + "/teardowns/" + teardown.Name
	mux.HandleFunc(path, func(w http.ResponseWriter, request *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		if request.Method == http.MethodPatch {
			if err := json.NewDecoder(request.Body).Decode(teardown); err != nil {
				t.Error(err)
			}
			teardown.Status.Rehearsal.Request = teardown.Annotations[v1alpha1.AnnotationRehearse]
		}
		respond(t, http.StatusOK, teardown)(w, request)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func respond(t *testing.T, code int, body any) http.HandlerFunc {
	encoded := encode(t, body)
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_, _ = w.Write(encoded)
	}
}
