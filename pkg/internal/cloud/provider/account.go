package provider

import (
	"context"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
)

// Connection is all that a login may use.
type Connection struct {
	Credentials Credentials
	// Ambient asks to find the credentials as the cloud's own command line does. Without it, a provider must not look for
	// credentials or settings anywhere but in Credentials.
	Ambient bool
	// Profile names one of the ambient logins. It is empty for the default one.
	Profile string
	// Region is where to log in. It and Endpoint may be empty.
	Region, Endpoint string
}

// LogInFunc fails unless the cloud has said which account the credentials are for.
type LogInFunc func(ctx context.Context, connection Connection) (Account, error)

// Account is one login. It is safe for concurrent use.
type Account interface {
	ID() string
	// Regions gives those that are enabled.
	Regions(ctx context.Context) ([]string, error)
	// In takes an empty region for that of the credentials.
	In(region string) (Provider, error)
}

// Organization is an Account that can reach others.
type Organization interface {
	// Members gives all active accounts, itself too. The others are reached through a role of that name.
	Members(ctx context.Context, role string) ([]Member, error)
}

// GlobalAccount is an Account whose resources are not bounded by regions, so that it is one place.
type GlobalAccount interface {
	// RegionOf gives the one name under which In takes all of these regions.
	RegionOf(regions []string) string
}

// Member is an account that has yet to be logged in to.
type Member struct {
	ID    string
	LogIn func(ctx context.Context) (Account, error)
}

// Place is one account in one region, or else why that cannot be asked.
type Place struct {
	// Location has the parts that are known.
	api.Location

	Provider Provider
	Err      error
}

// PlaceOf is that of a provider.
func PlaceOf(found Provider) Place { return Place{Location: found.Location(), Provider: found} }
