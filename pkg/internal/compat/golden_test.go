// Package compat checks the checkout against golden files that the release has made. Adding is free; changing or
// removing fails. docs/reference/compatibility.md has the promise.
//
// Only internal_test.go imports internal packages.
package compat

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const (
	golden   = "testdata/e4b27c4/"
	checkout = "../../../"
	chart    = checkout + "charts/gardener-extension-teardown/"

	workNamespace = "teardown-work"
)

var (
	scheme        = newScheme()
	strictDecoder = serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
)

// forEachRelease is for tests of stored data. Of an earlier release, nothing else is kept.
func forEachRelease(t *testing.T, test func(t *testing.T, dir string)) {
	for _, dir := range []string{"testdata/9b020fb/", golden} {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

func newScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	return scheme
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	content, err := os.ReadFile(file)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return content
}

// load reads YAML or JSON.
func load[T any](t *testing.T, file string) T {
	t.Helper()
	return parse[T](t, read(t, file))
}

func parse[T any](t *testing.T, content []byte) (value T) {
	t.Helper()
	NewWithT(t).Expect(yaml.Unmarshal(content, &value)).To(Succeed())
	return value
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	encoded, err := json.Marshal(value)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return encoded
}

func goldenFiles(t *testing.T, dir, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(dir + pattern)
	NewWithT(t).Expect(files, err).NotTo(BeEmpty(), pattern)
	return files
}

// stored gives the objects of one kind, as the release has left them in the API server.
func stored(t *testing.T, dir, file, kind string) []unstructured.Unstructured {
	t.Helper()
	items := load[unstructured.UnstructuredList](t, dir+"objects/"+file).Items
	items = slices.DeleteFunc(items, func(item unstructured.Unstructured) bool { return item.GetKind() != kind })
	NewWithT(t).Expect(items).NotTo(BeEmpty(), "%s has no %s", file, kind)
	return items
}

// storedAs decodes them strictly into today's type.
func storedAs[T runtime.Object](t *testing.T, dir, file, kind string) (objects []T) {
	t.Helper()
	for _, item := range stored(t, dir, file, kind) {
		object, _, err := strictDecoder.Decode(encode(t, item.Object), nil, nil)
		NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s %s", kind, item.GetName())
		objects = append(objects, object.(T))
	}
	return objects
}

func storedPolicies(t *testing.T, dir string) []*v1alpha1.TeardownPolicy {
	t.Helper()
	return storedAs[*v1alpha1.TeardownPolicy](t, dir, "teardownpolicies.yaml", "TeardownPolicy")
}

// storedTeardowns go by the name of their cluster.
func storedTeardowns(t *testing.T, dir string) map[string]*v1alpha1.Teardown {
	t.Helper()
	teardowns := map[string]*v1alpha1.Teardown{}
	for _, teardown := range storedAs[*v1alpha1.Teardown](t, dir, "teardowns.yaml", "Teardown") {
		teardowns[teardown.Spec.Cluster.Name] = teardown
	}
	return teardowns
}

// changedValues names what a released JSON document has, and today's lacks or has changed. New keys are free.
func changedValues(path string, released, today any) (changes []string) {
	switch released := released.(type) {
	case map[string]any:
		if today, ok := today.(map[string]any); ok {
			for _, key := range slices.Sorted(maps.Keys(released)) {
				changes = append(changes, changedValues(path+"."+key, released[key], today[key])...)
			}
			return changes
		}
	case []any:
		if today, ok := today.([]any); ok && len(today) == len(released) {
			for i := range released {
				changes = append(changes, changedValues(fmt.Sprintf("%s[%d]", path, i), released[i], today[i])...)
			}
			return changes
		}
	default:
		if released == today || isSameDuration(released, today) {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %v, and is %v", path, released, today)}
}

// isSameDuration lets 90s be written as 1m30s.
func isSameDuration(a, b any) bool {
	first, firstErr := time.ParseDuration(fmt.Sprint(a))
	second, secondErr := time.ParseDuration(fmt.Sprint(b))
	return firstErr == nil && secondErr == nil && first == second && first != 0
}

func TestOnlyNewKeysAreFreeInADocument(t *testing.T) {
	const released = `{a: 1, list: [{b: x}]}`
	for today, want := range map[string][]string{
		`{a: 1, new: 2, list: [{b: x, new: 2}]}`: nil,
		`{a: "2", list: [{b: x}]}`:               {".a was 1, and is 2"},
		`{a: 1, list: [{renamed: x}]}`:           {".list[0].b was x, and is <nil>"},
		`{a: 1, list: []}`:                       {".list was [map[b:x]], and is []"},
	} {
		got := changedValues("", parse[any](t, []byte(released)), parse[any](t, []byte(today)))
		NewWithT(t).Expect(got).To(Equal(want), today)
	}
}
