package logarchive

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const secretType corev1.SecretType = v1alpha1.GroupName + "/logs"

// Save writes an archive and returns its size. If it exists, the longer version of each log stays: an
// attempt that is resumed may find less than it had already saved.
func Save(ctx context.Context, c client.Client, meta metav1.ObjectMeta, logs []Log) (int64, error) {
	data, err := encode(logs)
	if err != nil {
		return 0, err
	}
	err = c.Create(ctx, &corev1.Secret{ObjectMeta: meta, Type: secretType, Data: data})
	if !apierrors.IsAlreadyExists(err) {
		return size(data), err
	}
	secret := &corev1.Secret{}
	if err := c.Get(ctx, client.ObjectKey{Namespace: meta.Namespace, Name: meta.Name}, secret); err != nil {
		return 0, err
	}
	merged, _ := Decode(secret.Data) // what cannot be read cannot be kept
	for _, log := range logs {
		switch i := slices.IndexFunc(merged, func(saved Log) bool { return saved.Source == log.Source }); {
		case i < 0:
			merged = append(merged, log)
		case log.TotalBytes > merged[i].TotalBytes:
			merged[i] = log
		}
	}
	if secret.Data, err = encode(merged); err != nil {
		return 0, err
	}
	return size(secret.Data), c.Update(ctx, secret)
}

// Delete removes the selected archives, and no other Secret.
func Delete(ctx context.Context, c client.Client, namespace string, selector labels.Selector) error {
	return c.DeleteAllOf(ctx, &corev1.Secret{}, client.InNamespace(namespace),
		client.MatchingLabelsSelector{Selector: selector}, client.MatchingFields{"type": string(secretType)})
}

func size(data map[string][]byte) (total int64) {
	for _, value := range data {
		total += int64(len(value))
	}
	return total
}
