package compat

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestTheGoldenFilesHaveATeardownInEachPhase(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		for _, phase := range []v1alpha1.Phase{
			v1alpha1.PhaseArmed, v1alpha1.PhaseRunning, v1alpha1.PhaseBlocked,
			v1alpha1.PhaseSucceeded, v1alpha1.PhaseIncomplete, v1alpha1.PhaseAbandoned,
		} {
			NewWithT(t).Expect(storedTeardowns(t, dir)).To(ContainElement(HaveField("Status.Phase", phase)))
		}
	})
}

func TestTheGoldenFilesHaveAFinishedCloudStep(t *testing.T) {
	status := storedTeardowns(t, golden)["cloud-succeeded"].Status
	NewWithT(t).Expect(status.Steps).To(ContainElement(HaveField("Record.Cloud.Resources",
		ContainElements(HaveField("State", "Deleted"), HaveField("State", "Kept")))))
}

func TestStoredObjectsDecodeStrictlyAndEncodeWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		for kind, plural := range resources {
			for _, item := range stored(t, dir, plural+".yaml", kind) {
				t.Run(kind+" "+item.GetName(), func(t *testing.T) {
					g := NewWithT(t)
					released := parse[map[string]any](t, encode(t, item.Object))
					// The API server adds this default again.
					if overrides := asSchema(released["spec"])["overrides"]; len(asList(overrides)) == 0 {
						unstructured.RemoveNestedField(released, "spec", "overrides")
					}

					decoded, _, err := strictDecoder.Decode(encode(t, item.Object), nil, nil)

					g.Expect(err).NotTo(HaveOccurred())
					g.Expect(changedValues("", released, parse[any](t, encode(t, decoded)))).To(BeEmpty())
				})
			}
		}
	})
}

// newFiller makes only values that JSON can hold. With nilChance 0, it leaves no field empty.
func newFiller(seed int64, nilChance float64) *randfill.Filler {
	return randfill.NewWithSeed(seed).NilChance(nilChance).NumElements(1, 2).Funcs(
		func(value *bool, c randfill.Continue) { *value = c.Float64() >= nilChance },
		func(value *metav1.TypeMeta, _ randfill.Continue) { *value = metav1.TypeMeta{} },
		func(value *metav1.FieldsV1, _ randfill.Continue) { value.SetRawString("{}") },
		func(value *metav1.Time, c randfill.Continue) { value.Time = time.Unix(c.Int63n(1<<32), 0) },
		func(value *metav1.MicroTime, c randfill.Continue) { value.Time = time.UnixMicro(c.Int63n(1 << 52)) },
		func(value *runtime.RawExtension, c randfill.Continue) {
			value.Raw = fmt.Appendf(nil, `{"n":%d}`, c.Int31())
		},
	)
}

// The stored objects do not have every field of a status, but the released CRDs do.
func TestTheGoTypesHaveEveryReleasedField(t *testing.T) {
	for kind := range resources {
		t.Run(kind, func(t *testing.T) {
			g := NewWithT(t)
			_, version := loadCRD(t, releasedCRDs, kind)
			unseen := map[string]bool{}
			for _, part := range []string{"spec", "status"} {
				addFieldPaths(unseen, "."+part, asSchema(asSchema(schemaOf(t, version)["properties"])[part]))
			}
			// A random string may be empty, so one object is not enough.
			for seed := range int64(8) {
				object, err := scheme.New(v1alpha1.SchemeGroupVersion.WithKind(kind))
				g.Expect(err).NotTo(HaveOccurred())
				newFiller(seed, 0).NumElements(1, 1).Fill(object)
				deleteFieldPaths(unseen, "", parse[any](t, encode(t, object)))
			}
			g.Expect(unseen).To(BeEmpty(), "no Go field has these JSON names")
		})
	}
}

func addFieldPaths(paths map[string]bool, path string, s schema) {
	paths[path] = true
	for name, property := range asSchema(s["properties"]) {
		addFieldPaths(paths, path+"."+name, asSchema(property))
	}
	if items := asSchema(s["items"]); items != nil {
		addFieldPaths(paths, path+"[]", items)
	}
}

func deleteFieldPaths(paths map[string]bool, path string, value any) {
	delete(paths, path)
	for name, field := range asSchema(value) {
		deleteFieldPaths(paths, path+"."+name, field)
	}
	for _, item := range asList(value) {
		deleteFieldPaths(paths, path+"[]", item)
	}
}

func TestRandomObjectsSurviveJSON(t *testing.T) {
	for kind := range resources {
		for seed := range int64(20) {
			g, gvk := NewWithT(t), v1alpha1.SchemeGroupVersion.WithKind(kind)
			original, err := scheme.New(gvk)
			g.Expect(err).NotTo(HaveOccurred())
			newFiller(seed, 0.2).Fill(original)
			original.GetObjectKind().SetGroupVersionKind(gvk)

			decoded, _, err := strictDecoder.Decode(encode(t, original), nil, nil)

			g.Expect(decoded, err).To(BeComparableTo(original), "%s, seed %d", kind, seed)
		}
	}
}

func TestDeepCopiesAreEqualAndShareNoMemory(t *testing.T) {
	types := map[reflect.Type]bool{}
	for _, root := range []any{v1alpha1.TeardownList{}, v1alpha1.TeardownPolicyList{}, v1alpha1.TeardownConfig{}} {
		addAPITypes(types, reflect.TypeOf(root))
	}
	for apiType := range types {
		t.Run(apiType.Name(), func(t *testing.T) {
			g := NewWithT(t)
			// A slice has its DeepCopy on the value, and a struct on the pointer.
			deepCopy := func(pointer reflect.Value) reflect.Value {
				return reflect.Indirect(pointer.MethodByName("DeepCopy").Call(nil)[0])
			}
			for seed, nilChance := range []float64{0, 0.2, 0.5, 1} {
				original := reflect.New(apiType)
				newFiller(int64(seed), nilChance).Fill(original.Interface())

				copies := []reflect.Value{deepCopy(original)}
				if object, ok := original.Interface().(runtime.Object); ok {
					copies = append(copies, reflect.ValueOf(object.DeepCopyObject()).Elem())
				}

				for _, copied := range copies {
					g.Expect(copied.Interface()).To(Equal(original.Elem().Interface()), "seed %d", seed)
					g.Expect(sharedMemory("", original.Elem(), copied)).To(BeEmpty(), "seed %d", seed)
				}
			}
			if apiType.Kind() == reflect.Struct {
				g.Expect(deepCopy(reflect.Zero(reflect.PointerTo(apiType))).IsValid()).To(BeFalse(), "a copy of nil")
			}
		})
	}
}

// addAPITypes adds the types of package v1alpha1 that a type is made of, except for strings.
func addAPITypes(types map[reflect.Type]bool, t reflect.Type) {
	ours := t.PkgPath() == reflect.TypeFor[v1alpha1.Teardown]().PkgPath()
	if ours && t.Kind() != reflect.String {
		types[t] = true
	}
	switch kind := t.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map:
		addAPITypes(types, t.Elem())
	case kind == reflect.Struct && ours:
		for i := range t.NumField() {
			addAPITypes(types, t.Field(i).Type)
		}
	}
}

// sharedMemory names the pointers, slices and maps that two equal values have in common.
func sharedMemory(path string, a, b reflect.Value) (shared []string) {
	kind := a.Kind()
	// All values without a size have one address.
	isReference := kind == reflect.Pointer && a.Type().Elem().Size() > 0 || kind == reflect.Slice || kind == reflect.Map
	if isReference && !a.IsNil() && a.Pointer() == b.Pointer() {
		return []string{path}
	}
	switch {
	case kind == reflect.Pointer && !a.IsNil():
		return sharedMemory(path, a.Elem(), b.Elem())
	case kind == reflect.Slice:
		for i := range a.Len() {
			shared = append(shared, sharedMemory(path+"[]", a.Index(i), b.Index(i))...)
		}
	case kind == reflect.Map:
		for _, key := range a.MapKeys() {
			shared = append(shared, sharedMemory(path+".*", a.MapIndex(key), b.MapIndex(key))...)
		}
	case kind == reflect.Struct:
		for i := range a.NumField() {
			if field := a.Type().Field(i); field.IsExported() {
				shared = append(shared, sharedMemory(path+"."+field.Name, a.Field(i), b.Field(i))...)
			}
		}
	}
	return shared
}
