package aws

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	profileRegionTag = "topology.kubernetes.io/region"
	// maxPassAge keeps a region from joining a listing of IAM that is no longer fresh.
	maxPassAge = 30 * time.Second
)

// accountProfiles lets the regions of an account share their calls to IAM, which is global.
type accountProfiles struct {
	connected sync.Once
	iam       *iam.Client

	mutex  sync.Mutex
	latest *profilePass
}

// profilePass is one listing of IAM. Each region uses it at most once.
type profilePass struct {
	startedAt time.Time
	users     map[*region]bool
	list      func() ([]instanceProfile, error)
}

// instanceProfile is one of any owner. IAM's listing has no tags, so describe makes a call, once.
type instanceProfile struct {
	name, path string
	// describe gives nil for a profile that has gone since it was listed.
	describe func() (*iamtypes.InstanceProfile, error)
}

func (p *accountProfiles) connect(config sdk.Config) {
	p.connected.Do(func() { p.iam = iam.NewFromConfig(paced(config, "iam", iamRate)) })
}

// passFor starts a new pass when a region asks for the second time.
func (p *accountProfiles) passFor(ctx context.Context, user *region) *profilePass {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.latest == nil || p.latest.users[user] || time.Since(p.latest.startedAt) > maxPassAge {
		p.latest = &profilePass{
			startedAt: time.Now(), users: map[*region]bool{},
			list: sync.OnceValues(func() ([]instanceProfile, error) { return p.list(ctx) }),
		}
	}
	p.latest.users[user] = true
	return p.latest
}

func (p *accountProfiles) list(ctx context.Context) (profiles []instanceProfile, _ error) {
	err := visit(ctx, "iam:ListInstanceProfiles",
		iam.NewListInstanceProfilesPaginator(p.iam, &iam.ListInstanceProfilesInput{MaxItems: new(int32(1000))}),
		func(page *iam.ListInstanceProfilesOutput) []iamtypes.InstanceProfile { return page.InstanceProfiles },
		func(found iamtypes.InstanceProfile) {
			name := sdk.ToString(found.InstanceProfileName)
			profiles = append(profiles, instanceProfile{
				name: name, path: sdk.ToString(found.Path),
				describe: sync.OnceValues(func() (*iamtypes.InstanceProfile, error) { return p.describe(ctx, name) }),
			})
		})
	return profiles, err
}

func (p *accountProfiles) describe(ctx context.Context, name string) (*iamtypes.InstanceProfile, error) {
	answer, err := p.iam.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &name})
	switch {
	case hasCode(err, notFoundCodes...):
		return nil, nil
	case err != nil:
		return nil, err
	case answer.InstanceProfile == nil:
		return nil, callError{"iam:GetInstanceProfile", errNoList}
	}
	return answer.InstanceProfile, nil
}

// delete takes the role out first, as Karpenter does. The role itself stays.
func (p *accountProfiles) delete(ctx context.Context, name string) error {
	profile, err := p.describe(ctx, name)
	if profile == nil {
		return err
	}
	for _, role := range profile.Roles {
		_, err := p.iam.RemoveRoleFromInstanceProfile(ctx,
			&iam.RemoveRoleFromInstanceProfileInput{InstanceProfileName: &name, RoleName: role.RoleName})
		if err != nil && !hasCode(err, notFoundCodes...) {
			return err
		}
	}
	return errorOf(p.iam.DeleteInstanceProfile(ctx, &iam.DeleteInstanceProfileInput{InstanceProfileName: &name}))
}

// Karpenter names a profile ID_HASH. Newer versions also give it the path /karpenter/REGION/ID/UID/.
var karpenterProfileName = regexp.MustCompile(`^(.+)_[0-9]+$`)

// mayBeWanted saves the call for the tags of every other profile.
func (l *look) mayBeWanted(profile instanceProfile) bool {
	isWanted := func(id string) bool { return len(l.query.ClusterIDs) == 0 || slices.Contains(l.query.ClusterIDs, id) }
	if rest, found := strings.CutPrefix(profile.path, "/karpenter/"+l.location.Region+"/"); found {
		id, _, _ := strings.Cut(rest, "/")
		return isWanted(id)
	}
	name := karpenterProfileName.FindStringSubmatch(profile.name)
	return name != nil && isWanted(name[1])
}

// listInstanceProfiles gives those that have this region's tag. A cluster of the same name may live in another region.
func (l *look) listInstanceProfiles(ctx context.Context) ([]provider.Resource, error) {
	all, err := l.profiles.passFor(ctx, l.region).list()
	if err != nil {
		return nil, err
	}
	candidates := slices.DeleteFunc(slices.Clone(all), func(p instanceProfile) bool { return !l.mayBeWanted(p) })
	resources := make([]provider.Resource, len(candidates))
	err = forEach(ctx, candidates, func(_ context.Context, i int, candidate instanceProfile) error {
		profile, err := candidate.describe()
		if profile != nil {
			resources[i], err = l.profileOf(*profile)
		}
		return err
	})
	return slices.DeleteFunc(resources, func(resource provider.Resource) bool { return !l.isWanted(resource) }), err
}

// profileOf gives an empty resource for another region's.
func (l *look) profileOf(profile iamtypes.InstanceProfile) (provider.Resource, error) {
	tags := tagsOf(profile.Tags, func(tag iamtypes.Tag) (key, value *string) { return tag.Key, tag.Value })
	if tags[profileRegionTag] != l.location.Region {
		return provider.Resource{}, nil
	}
	resource := item{
		kind: api.InstanceProfile, id: sdk.ToString(profile.Arn), name: sdk.ToString(profile.InstanceProfileName), tags: tags,
	}.describe()
	resource.CreatedAt = sdk.ToTime(profile.CreateDate)
	// IAM deletes a profile that a machine still has, and the machine loses its permissions.
	machines, err := l.machines()
	for _, machine := range machines {
		if machine.profile == resource.ID {
			resource.UsedBy = append(resource.UsedBy, machine.ID)
		}
	}
	return resource, err
}
