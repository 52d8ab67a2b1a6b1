// Package sweep is the step that deletes objects by label, and waits until they are gone.
package sweep

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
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
	record := s.Session.Record
	remarks := []string{text.Count(int(record.Removed), "object") + " removed, and none is left"}
	if len(record.Stripped) > 0 {
		var names []string
		for _, thing := range record.Stripped {
			names = append(names, thing.String()+" ("+thing.Note+")")
		}
		remarks = append(remarks, "finalizers were stripped from "+text.List(names))
	}
	if len(s.absent) > 0 {
		remarks = append(remarks, "the cluster does not serve "+text.List(s.absent))
	}
	return s.Done(remarks...)
}

func work(ctx context.Context, session *builtin.Session) (builtin.Done, error) {
	s := &sweep{
		settings:    *session.Definition.Sweep,
		inspected:   map[types.UID]time.Time{},
		stripFailed: map[types.UID]time.Time{},
	}
	s.Deleter = deletion.Deleter{Session: session, Settings: s.settings.Removal, Look: s.look, Attend: s.handleStuck}
	var err error
	if s.selectors, err = selectorsOf(s.settings, session.Variables()); err != nil {
		return builtin.Done{}, step.Block(reason.InvalidStep, "nothing is swept: %v", err)
	}
	s.guard = guard{exclude: s.selectors.Exclude}
	if s.settings.Target == v1alpha1.SweepHost {
		s.guard.host = &host{ownNamespaces: session.OwnNamespaces(), holder: session.Teardown.Spec.Holder}
		s.Cluster, err = session.Host()
	} else {
		s.Cluster, err = session.Dying(ctx)
	}
	if err != nil {
		return builtin.Done{}, err
	}
	defer s.Cluster.Close()
	session.Waiting("looking for objects with "+s.selectors.Select.String(), nil)
	if err := s.Run(ctx); err != nil {
		return builtin.Done{}, err
	}
	return s.done(), nil
}
