package inputs

import (
	"bytes"
	"context"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Object is a Secret or a ConfigMap.
type Object struct {
	Kind string
	Key  client.ObjectKey
	Data map[string][]byte

	labels  map[string]string
	version string
}

// Value is without what an editor puts around it.
func (o Object) Value(key string) string {
	return strings.TrimSpace(strings.TrimPrefix(string(o.Data[key]), "\ufeff"))
}

func (o Object) isEmpty() bool {
	for _, value := range o.Data {
		if len(bytes.TrimSpace(value)) > 0 {
			return false
		}
	}
	return true
}

// build leaves out the original's type and labels. With them, Gardener would take a copy of a workload
// identity for one that it has to renew.
func build(kind string, meta metav1.ObjectMeta, data map[string][]byte) client.Object {
	if kind == plan.KindSecret {
		return &corev1.Secret{ObjectMeta: meta, Data: data}
	}
	return &corev1.ConfigMap{ObjectMeta: meta, BinaryData: data}
}

func (s Store) read(ctx context.Context, kind string, key client.ObjectKey) (Object, error) {
	stored := build(kind, metav1.ObjectMeta{}, nil)
	if err := s.APIReader.Get(ctx, key, stored); err != nil {
		return Object{}, err
	}
	object := Object{
		Kind:    kind,
		Key:     key,
		Data:    map[string][]byte{},
		labels:  stored.GetLabels(),
		version: string(stored.GetUID()) + stored.GetResourceVersion(),
	}
	switch stored := stored.(type) {
	case *corev1.Secret:
		maps.Copy(object.Data, stored.Data)
	case *corev1.ConfigMap:
		maps.Copy(object.Data, stored.BinaryData)
		for key, value := range stored.Data {
			object.Data[key] = []byte(value)
		}
	}
	return object, nil
}

// Copy makes an object with the same data, or brings it up to date.
func (s Store) Copy(ctx context.Context, from Object, to metav1.ObjectMeta) error {
	existing, err := s.read(ctx, from.Kind, client.ObjectKey{Namespace: to.Namespace, Name: to.Name})
	switch {
	case apierrors.IsNotFound(err):
		return s.Client.Create(ctx, build(from.Kind, to, from.Data))
	case err != nil || maps.EqualFunc(existing.Data, from.Data, bytes.Equal):
		return err
	}
	return s.Client.Update(ctx, build(from.Kind, to, from.Data))
}

// Remove deletes a copy, if it exists.
func (s Store) Remove(ctx context.Context, kind string, key client.ObjectKey) error {
	object := build(kind, metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}, nil)
	return client.IgnoreNotFound(s.Client.Delete(ctx, object))
}
