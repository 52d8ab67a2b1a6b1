package sweep

import (
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

// maxRemembered and uidPrefix keep the list within a status.
const maxRemembered, uidPrefix = 5000, 8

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
	s.Record.Awaited = append([]string(nil), sets.List(uids)...)
}

// rememberFindings keeps what was remembered before, if the look may have missed it.
func (s *sweep) rememberFindings(findings deletion.Findings) {
	s.found, s.unseen = deletion.ObjectsOf(findings.Now), sets.New[string]()
	if findings.Problem != nil {
		s.unseen.Insert(s.Record.Awaited...)
	}
	for _, object := range deletion.ObjectsOf(findings.Later) {
		if object.Terminating() {
			s.found = append(s.found, object)
		}
	}
	s.remember()
}
