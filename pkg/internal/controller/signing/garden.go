package signing

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
)

const (
	expiryInterval = 6 * time.Hour
	requestTimeout = 30 * time.Second
	pageSize       = 500
)

// Garden is the archive of all seeds. It is a manager.Runnable, which removes this seed's old receipts.
type Garden struct {
	// Kubeconfig is a file. It need not work, or even exist, when the controller starts.
	Kubeconfig string
	// Namespace holds the operators' copies.
	Namespace string
	MaxAge    time.Duration
	Seed      string
}

// connect reads the files each time, because gardenlet renews the token and the certificates.
func (g *Garden) connect() (client.Client, error) {
	loader := &clientcmd.ClientConfigLoadingRules{ExplicitPath: g.Kubeconfig}
	kubeconfig, err := loader.Load()
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*kubeconfig, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	config.Timeout = requestTimeout
	scheme := runtime.NewScheme()
	if err := errors.Join(v1alpha1.AddToScheme(scheme), metav1.AddMetaToScheme(scheme)); err != nil {
		return nil, err
	}
	return client.New(config, client.Options{Scheme: scheme})
}

// publish only creates. Nothing that a seed has published can be changed.
func (g *Garden) publish(
	ctx context.Context, receipt *v1alpha1.TeardownReceipt, cluster v1alpha1.Cluster, key signed.Key,
) error {
	garden, err := g.connect()
	if err != nil {
		return err
	}
	create := func(namespace string, envelope v1alpha1.Envelope) error {
		return client.IgnoreAlreadyExists(garden.Create(ctx, &v1alpha1.TeardownReceipt{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: receipt.Name, Labels: map[string]string{
				v1alpha1.LabelClusterUID: string(cluster.UID), v1alpha1.LabelSeed: g.Seed,
			}},
			Spec: v1alpha1.TeardownReceiptSpec{Cluster: receipt.Spec.Cluster, Phase: receipt.Spec.Phase, Envelope: envelope},
		}))
	}
	if err := client.IgnoreAlreadyExists(garden.Create(ctx, key.Object(g.Seed))); err != nil {
		return fmt.Errorf("publishing the key: %w", err)
	}
	if err := create(g.Namespace, receipt.Spec.Envelope); err != nil || receipt.Spec.OwnerEnvelope == nil {
		return err
	}
	// The project may have been deleted along with its Shoots.
	err = create(cluster.Namespace, *receipt.Spec.OwnerEnvelope)
	if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil
	}
	return client.IgnoreNotFound(err)
}

// Start removes old receipts until the context ends.
func (g *Garden) Start(ctx context.Context) error {
	log := logf.Log.WithName("publishing")
	wait.JitterUntilWithContext(ctx, func(ctx context.Context) {
		if err := g.expire(ctx, time.Now()); err != nil && ctx.Err() == nil {
			log.Error(err, "Cannot remove old receipts from the garden")
		}
	}, expiryInterval, 0.1, true)
	return nil
}

func (g *Garden) expire(ctx context.Context, now time.Time) error {
	garden, err := g.connect()
	if err != nil {
		return err
	}
	for next := ""; ; {
		var page metav1.PartialObjectMetadataList
		page.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("TeardownReceiptList"))
		if err := garden.List(ctx, &page, client.MatchingLabels{v1alpha1.LabelSeed: g.Seed},
			client.Limit(pageSize), client.Continue(next)); err != nil {
			return err
		}
		for _, item := range page.Items {
			if now.Sub(item.CreationTimestamp.Time) <= g.MaxAge {
				continue
			}
			if err := garden.Delete(
				ctx,
				&v1alpha1.TeardownReceipt{ObjectMeta: item.ObjectMeta},
			); client.IgnoreNotFound(
				err,
			) != nil {
				return err
			}
		}
		if next = page.Continue; next == "" {
			return nil
		}
	}
}
