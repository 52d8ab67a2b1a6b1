package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/organizations"
	organizationtypes "github.com/aws/aws-sdk-go-v2/service/organizations/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

const (
	// loginRegion is for the calls that belong to no region, if the credentials name none.
	loginRegion = "us-east-1"
	sessionName = "teardown-cloud"
)

// regionPattern keeps a region from changing the host name that it becomes part of.
var regionPattern = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+){1,3}-[0-9]{1,2}$`)

// account is one login.
type account struct {
	id, partition string
	// config has the region of the credentials, or none.
	config sdk.Config

	profiles accountProfiles
}

// LogIn is a provider.LogInFunc.
func LogIn(ctx context.Context, connection provider.Connection) (provider.Account, error) {
	if err := checkRegion(connection.Region); err != nil {
		return nil, err
	}
	load := configFromSecret
	if connection.Ambient {
		load = ambientConfig
	}
	config, err := load(ctx, connection)
	if err != nil {
		return nil, invalidCredentials(err)
	}
	return identify(ctx, config)
}

func checkRegion(name string) error {
	if name != "" && !regionPattern.MatchString(name) {
		return api.Failure{Reason: reason.InvalidStep, Message: fmt.Sprintf("region %q is not spelled like eu-west-1", name)}
	}
	return nil
}

func global(config sdk.Config, service string) sdk.Config {
	config.Region = cmp.Or(config.Region, loginRegion)
	return paced(config, service, usualRate)
}

func identify(ctx context.Context, config sdk.Config) (provider.Account, error) {
	// The SDK's chain has had its own retries, and its error says how to log in.
	if _, err := config.Credentials.Retrieve(ctx); isFromTokenExchange(err) || ctx.Err() != nil {
		return nil, explain(cmp.Or(err, ctx.Err()))
	} else if err != nil {
		return nil, invalidCredentials(err)
	}
	identity, err := sts.NewFromConfig(global(config, "sts")).GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, explain(err)
	} else if sdk.ToString(identity.Account) == "" {
		return nil, errors.New("sts:GetCallerIdentity failed: the answer names no account")
	}
	caller, _ := arn.Parse(sdk.ToString(identity.Arn)) // only the partition is of use
	return &account{id: *identity.Account, partition: cmp.Or(caller.Partition, "aws"), config: config}, nil
}

func (a *account) ID() string { return a.id }

func (a *account) In(name string) (provider.Provider, error) {
	if name = cmp.Or(name, a.config.Region); name == "" {
		return nil, api.Failure{
			Reason:  reason.InvalidStep,
			Message: "no region is given, and the credentials have no key region",
		}
	} else if err := checkRegion(name); err != nil {
		return nil, err
	}
	return newRegion(a.config, api.Location{Account: a.id, Region: name}, &a.profiles), nil
}

func (a *account) Regions(ctx context.Context) (names []string, _ error) {
	answer, err := ec2.NewFromConfig(global(a.config, "ec2")).DescribeRegions(ctx, nil)
	if err != nil {
		return nil, explain(err)
	} else if len(answer.Regions) == 0 {
		return nil, callError{"ec2:DescribeRegions", errNoList}
	}
	for _, region := range answer.Regions {
		if sdk.ToString(region.OptInStatus) != "not-opted-in" {
			names = append(names, sdk.ToString(region.RegionName))
		}
	}
	return names, nil
}

// Members uses the login itself for its own account, because a management account has no role for its members.
func (a *account) Members(ctx context.Context, role string) (members []provider.Member, _ error) {
	exchange := sts.NewFromConfig(global(a.config, "sts"))
	pages := organizations.NewListAccountsPaginator(organizations.NewFromConfig(global(a.config, "organizations")), nil)
	err := visit(ctx, "organizations:ListAccounts", pages,
		func(page *organizations.ListAccountsOutput) []organizationtypes.Account { return page.Accounts },
		func(member organizationtypes.Account) {
			id, config := sdk.ToString(member.Id), a.config
			if member.State == organizationtypes.AccountStateSuspended || member.State == organizationtypes.AccountStateClosed {
				return
			}
			roleARN := arn.ARN{Partition: a.partition, Service: "iam", AccountID: id, Resource: "role/" + role}
			config.Credentials = renewed(stscreds.NewAssumeRoleProvider(exchange, roleARN.String(),
				func(options *stscreds.AssumeRoleOptions) { options.RoleSessionName = sessionName }))
			members = append(members, provider.Member{ID: id, LogIn: func(ctx context.Context) (provider.Account, error) {
				if id == a.id {
					return a, nil
				}
				return identify(ctx, config)
			}})
		})
	return members, explain(err)
}
