// Package aws is a provider.
package aws

import (
	"context"
	"errors"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

// Connect is a cloud.ConnectFunc.
func Connect(context.Context, cloud.Connection) (cloud.Provider, error) {
	return nil, errors.ErrUnsupported
}
