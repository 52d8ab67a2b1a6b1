package signing

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
)

const keyField = "key.pem"

// KeyStore keeps the signing key in a Secret, and its public half in a TeardownKey. It removes no TeardownKey, so old
// receipts still verify. It is safe for concurrent use.
type KeyStore struct {
	Client    client.Client
	APIReader client.Reader
	// Secret is not in the work namespace, whose Secrets can be read by all who may read logs.
	Secret client.ObjectKey
	// IsGiven means that the operator provides the Secret.
	IsGiven bool
	Seed    string

	mu sync.Mutex
	// published is the ID of the latest key that is known to have its TeardownKey.
	published string
}

// Start publishes the key before the first receipt needs it.
func (s *KeyStore) Start(ctx context.Context) error {
	_ = wait.PollUntilContextCancel(ctx, 10*time.Second, true, func(ctx context.Context) (bool, error) {
		_, err := s.current(ctx)
		if err != nil && ctx.Err() == nil {
			logf.Log.WithName("signing").Error(err, "Cannot prepare the signing key, and will try again")
		}
		return err == nil, nil
	}) // it fails only when the controller stops
	return nil
}

// current reads the Secret each time, so that a key can be replaced without a restart.
func (s *KeyStore) current(ctx context.Context) (signed.Key, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	secret := &corev1.Secret{}
	err := s.APIReader.Get(ctx, s.Secret, secret)
	if apierrors.IsNotFound(err) && !s.IsGiven {
		secret, err = s.generate(ctx)
	}
	if err != nil {
		return signed.Key{}, fmt.Errorf("reading Secret %s: %w", s.Secret, err)
	}
	key, err := signed.ParsePrivateKey(inputs.Object{Data: secret.Data}.Value(keyField))
	if err != nil {
		return key, fmt.Errorf("%s in Secret %s: %w", keyField, s.Secret, err)
	}
	if s.published != key.ID {
		if err := s.publish(ctx, key); err != nil {
			return key, fmt.Errorf("saving the public key: %w", err)
		}
		s.published = key.ID
	}
	return key, nil
}

func (s *KeyStore) generate(ctx context.Context) (*corev1.Secret, error) {
	key, err := signed.GenerateKey()
	if err != nil {
		return nil, err
	}
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Secret.Namespace, Name: s.Secret.Name},
		Data:       map[string][]byte{keyField: key},
	}
	return secret, s.Client.Create(ctx, secret)
}

func (s *KeyStore) publish(ctx context.Context, key signed.Key) error {
	object := key.Object(s.Seed)
	if err := s.APIReader.Get(ctx, client.ObjectKeyFromObject(object), object); !apierrors.IsNotFound(err) {
		return err
	}
	return client.IgnoreAlreadyExists(s.Client.Create(ctx, object))
}
