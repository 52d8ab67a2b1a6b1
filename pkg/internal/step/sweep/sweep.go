// Package sweep is the step that deletes objects by label, and waits until they are gone.
package sweep

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

type sweep struct {
	deletion.Deleter

	settings  v1alpha1.SweepStep
	selectors labelSelectors
	guard     guard
	// served and absent are from the latest look. absent holds the names that stand for nothing.
	served []*clusteraccess.Resource
	absent []string
	// found are the objects of the latest look. unseen are those of the record that it may have missed.
	found  []*deletion.Object
	unseen sets.Set[string]
	// inspected holds when each terminating namespace was last looked into.
	inspected map[types.UID]time.Time
	// stripFailed holds when stripping an object last failed.
	stripFailed map[types.UID]time.Time
}

func (s *sweep) done() builtin.Done {
	var stripped []string
	for _, resource := range s.Record.Stripped {
		stripped = append(stripped, fmt.Sprintf("%s (%s)", resource, resource.Note))
	}
	return s.Done(phrase.Count(int(s.Record.Removed), "object")+" removed, and none is left",
		phrase.Optional("finalizers were stripped from %s", phrase.List(stripped)),
		phrase.Optional("the cluster does not serve %s", phrase.List(s.absent)))
}

func work(ctx context.Context, session *builtin.Session) (builtin.Done, error) {
	s := &sweep{
		settings:    *session.Definition.Sweep,
		inspected:   map[types.UID]time.Time{},
		stripFailed: map[types.UID]time.Time{},
	}
	s.Deleter = deletion.Deleter{Session: session, Settings: s.settings.Removal, Look: s.look, Attend: s.handleStuck}
	s.Namespace = s.settings.Namespace
	var err error
	if s.selectors, err = selectorsOf(s.settings, session.Variables()); err != nil {
		return builtin.Done{}, step.Block(reason.InvalidStep, "nothing is swept: %v", err)
	}
	s.guard.exclude = s.selectors.Exclude
	if environment := s.Environment; s.settings.Target == v1alpha1.SweepHost {
		s.guard.host = &host{
			ownNamespaces:      []string{environment.WorkNamespace, environment.ControllerNamespace},
			platformNamespaces: environment.PlatformNamespaces,
			holder:             s.Teardown.Spec.Holder,
		}
		err = s.ConnectHost()
	} else {
		err = s.ConnectDying(ctx)
	}
	if err != nil {
		return builtin.Done{}, err
	}

	s.Waiting("looking for objects with "+s.selectors.Select.String(), nil)
	err = s.Run(ctx)
	return s.done(), err
}
