package policystore

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestAPolicyQueuesClustersWhenItComesChangesOrGoesButNotAtAStart(t *testing.T) {
	g, old := NewWithT(t), &v1alpha1.TeardownPolicy{}
	edited := &v1alpha1.TeardownPolicy{ObjectMeta: metav1.ObjectMeta{Generation: 1}}

	g.Expect(Changed.Create(event.CreateEvent{Object: old, IsInInitialList: true})).To(BeFalse())
	g.Expect(Changed.Update(event.UpdateEvent{ObjectOld: old, ObjectNew: old})).To(BeFalse())
	g.Expect(Changed.Create(event.CreateEvent{Object: old})).To(BeTrue())
	g.Expect(Changed.Update(event.UpdateEvent{ObjectOld: old, ObjectNew: edited})).To(BeTrue())
	g.Expect(Changed.Delete(event.DeleteEvent{Object: old})).To(BeTrue())
}
