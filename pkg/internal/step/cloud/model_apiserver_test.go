package cloud

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var kindOfResource = map[string][2]string{
	"services": {"v1", "Service"}, "events": {"v1", "Event"}, "ingresses": {"networking.k8s.io/v1", "Ingress"},
	"persistentvolumes": {"v1", "PersistentVolume"}, "persistentvolumeclaims": {"v1", "PersistentVolumeClaim"},
	"volumesnapshots":        {"snapshot.storage.k8s.io/v1", "VolumeSnapshot"},
	"volumesnapshotcontents": {"snapshot.storage.k8s.io/v1", "VolumeSnapshotContent"},
}

// apiServer lists and watches in memory, so that it runs on synctest's clock. Its only label selector is "has any label".
type apiServer struct {
	uid string

	mutex         sync.Mutex
	objects       map[string]map[string]revision
	history       []revision
	down, wasDown bool
	// changed is closed and replaced with each change.
	changed chan struct{}
	// forbidden is a resource that may not be read.
	forbidden string
}

type revision struct {
	resource                       string
	whole, metadata                []byte
	removed, labelled, wasLabelled bool
}

func newAPIServer(uid string) *apiServer {
	return &apiServer{uid: uid, objects: map[string]map[string]revision{}, changed: make(chan struct{})}
}

func (s *apiServer) change(do func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	do()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *apiServer) setDown(down bool) {
	s.change(func() { s.down, s.wasDown = down, s.wasDown || down })
}

func (s *apiServer) hasBeenDown() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.wasDown
}

func (s *apiServer) write(resource string, object client.Object, removed bool) {
	s.change(func() {
		object.SetResourceVersion(strconv.Itoa(len(s.history) + 2))
		encoded, _ := json.Marshal(object)
		kind := kindOfResource[resource]
		partial := metav1.PartialObjectMetadata{}
		_ = json.Unmarshal(encoded, &partial)
		partial.APIVersion, partial.Kind = "meta.k8s.io/v1", "PartialObjectMetadata"
		next := revision{
			resource:    resource,
			removed:     removed,
			whole:       fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,%s`, kind[0], kind[1], encoded[1:]),
			labelled:    len(object.GetLabels()) > 0,
			wasLabelled: s.objects[resource][object.GetName()].labelled,
		}
		next.metadata, _ = json.Marshal(partial)
		if s.history = append(s.history, next); s.objects[resource] == nil {
			s.objects[resource] = map[string]revision{}
		}
		if s.objects[resource][object.GetName()] = next; removed {
			delete(s.objects[resource], object.GetName())
		}
	})
}

func (*apiServer) CloseIdleConnections() {}

func respond(status int, body string) *http.Response {
	return &http.Response{
		StatusCode: status,
		Header:     http.Header{"Content-Type": {"application/json"}},
		Body:       io.NopCloser(strings.NewReader(body)),
	}
}

func (s *apiServer) RoundTrip(request *http.Request) (*http.Response, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	resource, query := path.Base(request.URL.Path), request.URL.Query()
	kind, isResource := kindOfResource[resource]
	asMetadata, labelledOnly := strings.Contains(
		request.Header.Get("Accept"),
		"PartialObjectMetadata",
	), query.Has(
		"labelSelector",
	)
	switch {
	case s.down:
		return nil, errors.New("no route to host")
	case resource == "kube-system":
		return respond(200, `{"apiVersion":"v1","kind":"Namespace","metadata":{"uid":"`+s.uid+`"}}`), nil
	case resource == "snapshot.storage.k8s.io":
		return respond(
			200,
			`{"apiVersion":"v1","kind":"APIGroup","versions":[{"groupVersion":"snapshot.storage.k8s.io/v1","version":"v1"}]}`,
		), nil
	case resource == "v1":
		return respond(
			200,
			`{"apiVersion":"v1","kind":"APIResourceList","resources":[{"name":"volumesnapshotcontents"}]}`,
		), nil
	case !isResource:
		return respond(404, ""), nil
	case resource == s.forbidden:
		return respond(403, ""), nil
	case query.Has("watch"):
		response := respond(200, "")
		reader, writer := io.Pipe()
		since, _ := strconv.Atoi(query.Get("resourceVersion"))
		response.Body = reader
		go s.watch(request.Context(), writer, resource, since-1, asMetadata, labelledOnly)
		return response, nil
	case asMetadata:
		kind = [2]string{"meta.k8s.io/v1", "PartialObjectMetadata"}
	}
	var items [][]byte
	for _, name := range slices.Sorted(maps.Keys(s.objects[resource])) {
		if object := s.objects[resource][name]; (object.labelled || !labelledOnly) && query.Get("limit") != "1" {
			items = append(items, object.encoded(asMetadata))
		}
	}
	return respond(200, fmt.Sprintf(`{"apiVersion":%q,"kind":"%sList","metadata":{"resourceVersion":"%d"},"items":[%s]}`,
		kind[0], kind[1], len(s.history)+1, bytes.Join(items, []byte(",")))), nil
}

func (r revision) encoded(asMetadata bool) []byte {
	if asMetadata {
		return r.metadata
	}
	return r.whole
}

func (s *apiServer) watch(
	ctx context.Context,
	out *io.PipeWriter,
	resource string,
	next int,
	asMetadata, labelledOnly bool,
) {
	defer out.Close()
	for timeout := time.After(25 * time.Second); ; {
		s.mutex.Lock()
		news, down, changed := s.history[next:], s.down, s.changed
		s.mutex.Unlock()
		if next += len(news); down {
			return
		}
		for _, object := range news {
			change := "MODIFIED"
			if object.removed || labelledOnly && !object.labelled {
				change = "DELETED"
			}
			if object.resource == resource && (!labelledOnly || object.labelled || object.wasLabelled) {
				fmt.Fprintf(out, `{"type":%q,"object":%s}`, change, object.encoded(asMetadata))
			}
		}
		select {
		case <-changed:
		case <-timeout:
			return
		case <-ctx.Done():
			return
		}
	}
}
