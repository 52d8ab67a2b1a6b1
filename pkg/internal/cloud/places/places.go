// Package places logs in to the accounts and the regions that a request is for.
package places

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// AllRegions stands for those that an account has enabled.
const AllRegions = "all"

const parallelLogins = 32

// Where says how to find the places.
type Where struct {
	LogIn provider.LogInFunc
	// Connection lacks the profile and the region.
	Connection provider.Connection
	Profiles   []string
	// OrgRole reaches every account of the login's organisation.
	OrgRole string
	// Regions is empty for the region of each login.
	Regions []string
	// Only, if it is set, has all the places, and Regions is not used.
	Only []api.Location
}

// login is an account that may be asked for.
type login struct {
	provider.Member

	// name is what an error begins with.
	name string
}

// Find gives each place once, sorted by account. One that cannot be reached has its error, and stops no other.
func (w Where) Find(ctx context.Context) []provider.Place {
	logins, err := w.logins(ctx)
	if err != nil {
		return []provider.Place{{Err: err}}
	}
	found := make([][]provider.Place, len(logins))
	var group errgroup.Group
	group.SetLimit(parallelLogins)
	for i, login := range logins {
		group.Go(func() error {
			found[i] = w.placesOf(ctx, login)
			return nil
		})
	}
	_ = group.Wait() // each place has its own error
	var all []provider.Place
	seen := map[api.Location]bool{}
	for _, place := range slices.Concat(found...) {
		if place.Account == "" || !seen[place.Location] {
			all, seen[place.Location] = append(all, place), true
		}
	}
	for _, wanted := range w.Only {
		if !seen[wanted] && !seen[api.Location{Account: wanted.Account}] {
			all = append(all, provider.Place{Location: wanted, Err: api.Failure{
				Reason: reason.DifferentAccount, Message: "no credentials lead to account " + wanted.Account,
			}})
		}
	}
	slices.SortStableFunc(all, func(a, b provider.Place) int { return cmp.Compare(a.Account, b.Account) })
	return all
}

func (w Where) logins(ctx context.Context) (logins []login, _ error) {
	profiles, connection := w.Profiles, w.Connection
	if len(profiles) == 0 {
		profiles = []string{""}
	}
	if len(w.Only) > 0 {
		connection.Region = w.Only[0].Region
	} else if len(w.Regions) > 0 && !slices.Contains(w.Regions, AllRegions) {
		connection.Region = w.Regions[0]
	}
	for _, profile := range profiles {
		own := connection
		own.Profile = profile
		logins = append(logins, login{Member: provider.Member{
			LogIn: func(ctx context.Context) (provider.Account, error) { return w.LogIn(ctx, own) },
		}})
		if len(profiles) > 1 {
			logins[len(logins)-1].name = "profile " + profile
		}
	}
	if w.OrgRole == "" {
		return logins, nil
	}
	return w.members(ctx, logins[0])
}

func (w Where) members(ctx context.Context, first login) (logins []login, _ error) {
	account, err := first.LogIn(ctx)
	if err != nil {
		return nil, err
	}
	organization, isOne := account.(provider.Organization)
	if !isOne {
		return nil, api.Failure{
			Reason:  reason.InvalidStep,
			Message: "--org-role: this cloud has no organisations; use --profile",
		}
	}
	members, err := organization.Members(ctx, w.OrgRole)
	if err == nil && len(members) == 0 {
		err = errors.New("the organisation has no active account")
	}
	for _, member := range members {
		if w.Only == nil || len(w.regionsOf(member.ID)) > 0 {
			logins = append(logins, login{Member: member, name: "account " + member.ID})
		}
	}
	return logins, err
}

func (w Where) regionsOf(account string) (regions []string) {
	for _, location := range w.Only {
		if location.Account == account {
			regions = append(regions, location.Region)
		}
	}
	return regions
}

func (w Where) placesOf(ctx context.Context, login login) (found []provider.Place) {
	account, err := login.LogIn(ctx)
	regions, id := w.Regions, login.ID
	if err == nil {
		switch id = account.ID(); {
		case w.Only != nil:
			regions = w.regionsOf(id)
		case slices.Contains(regions, AllRegions):
			regions, err = account.Regions(ctx)
			slices.Sort(regions)
		case len(regions) == 0:
			regions = []string{""}
		}
	}
	if err != nil {
		if login.name != "" {
			err = fmt.Errorf("%s: %w", login.name, err)
		}
		return []provider.Place{{Location: api.Location{Account: id}, Err: err}}
	}
	if global, isGlobal := account.(provider.GlobalAccount); isGlobal && w.Only == nil {
		regions = []string{global.RegionOf(regions)}
	}
	for _, region := range regions {
		place := provider.Place{Location: api.Location{Account: id, Region: region}}
		if place.Provider, place.Err = account.In(region); place.Err == nil {
			place.Location = place.Provider.Location()
		}
		found = append(found, place)
	}
	return found
}
