package http

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
)

func TestARequestGoesThroughTheProxyOfTheEnvironment(t *testing.T) {
	asked := make(chan string, 2)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Method + " " + r.Host
		w.WriteHeader(http.StatusBadGateway)
		_, _ = io.WriteString(w, "no way out")
	}))
	defer proxy.Close()
	for name, value := range map[string]string{"HTTP_PROXY": proxy.URL, "HTTPS_PROXY": proxy.URL, "NO_PROXY": "other.test"} {
		t.Setenv(name, value)
	}
	g := NewWithT(t)

	for url, want := range map[string]string{"https://cmdb.test/": "CONNECT cmdb.test:443", "http://cmdb.test/": "GET cmdb.test"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		g.Expect(err).NotTo(HaveOccurred())
		roundTrip(request, nil, false)
		g.Expect(asked).To(Receive(Equal(want)))
	}
}
