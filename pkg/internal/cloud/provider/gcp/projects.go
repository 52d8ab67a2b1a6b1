package gcp

import (
	"context"
	"errors"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const parallelLogins = 32

type projectInfo struct {
	// Name is projects/NUMBER.
	Name  string `json:"name"`
	ID    string `json:"projectId"`
	State string `json:"state"`
}

// Members gives the projects that the login can see. GCP has no role to assume: a login's roles apply as they are.
func (a account) Members(ctx context.Context, _ string) ([]provider.Member, error) {
	projects, err := readPages(
		ctx,
		a.client,
		listRequest("resourcemanager.projects.get", searchProjectsURL),
		plainItems[projectInfo],
	)
	members := make([]provider.Member, len(projects))
	var logins errgroup.Group
	logins.SetLimit(parallelLogins)
	for i, project := range projects {
		logins.Go(func() error {
			if project.State != "ACTIVE" {
				return nil
			}
			opened, err := openProject(ctx, a.http, project.ID)
			// A project without Compute has no cluster, and most organisations have many such projects.
			if refusal, _ := errors.AsType[refusal](err); path.Base(refusal.disabledIn) != path.Base(project.Name) {
				logIn := func(context.Context) (provider.Account, error) { return opened, err }
				members[i] = provider.Member{ID: project.ID, LogIn: logIn}
			}
			return nil
		})
	}
	_ = logins.Wait() // each member has its own error
	return slices.DeleteFunc(members, func(member provider.Member) bool { return member.ID == "" }), err
}
