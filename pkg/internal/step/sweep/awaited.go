package sweep

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

const (
	// maxRemembered and uidPrefix keep the list within a status.
	maxRemembered, uidPrefix = 5000, 8
)

func shortUID(uid types.UID) string { return string(uid[:min(len(uid), uidPrefix)]) }

// remember puts in the record the objects that may be slow to go, so that a label's removal does not hide them
// from a later look or attempt.
func (s *sweep) remember() {
	uids := s.unseen.Clone()
	for _, object := range s.found {
		slow := len(object.Finalizers) > 0 || object.Terminating() || isContainer(object.Resource) ||
			object.Resource.GroupResource() == pods
		if slow && !object.Gone && object.UID != "" && uids.Len() < maxRemembered {
			uids.Insert(shortUID(object.UID))
		}
	}
	s.Session.Record.Awaited = append([]string(nil), sets.List(uids)...)
}

// rememberFindings keeps what was remembered before, if the look may have missed it.
func (s *sweep) rememberFindings(findings deletion.Findings) {
	s.found, s.unseen = nil, sets.New[string]()
	if findings.Problem != nil {
		s.unseen.Insert(s.Session.Record.Awaited...)
	}
	for _, batch := range findings.Now {
		s.found = append(s.found, batch.Objects...)
	}
	for _, batch := range findings.Later {
		s.found = append(
			s.found,
			slices.DeleteFunc(slices.Clone(batch.Objects),
				func(object *deletion.Object) bool { return !object.Terminating() })...)
	}
	s.remember()
}
