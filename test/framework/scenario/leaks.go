package scenario

import (
	"context"
	"errors"
	"fmt"
	"strings"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// end comes after the scenario's tracked clusters have been removed.
func (s *Scenario) end() {
	s.Ctx = context.WithoutCancel(s.Ctx)
	s.stopController()
	defer s.deletePolicies()
	for _, v := range s.Leaks() {
		s.T.Errorf("%s; give its cluster to Track", describeLeak(v.Teardown()))
		v.Remove()
	}
}

func (s *Scenario) stopController() {
	if s.Env.StopController != nil {
		s.Expect(s.Env.StopController()).To(Succeed())
	}
}

func (s *Scenario) deletePolicies() {
	var policies v1alpha1.TeardownPolicyList
	s.Expect(s.Env.Client.List(s.Ctx, &policies)).To(Succeed())
	for _, policy := range policies.Items {
		if strings.HasPrefix(policy.Name, s.Name) || policy.Spec.Selector.MatchLabels["test"] == s.Name {
			s.Expect(client.IgnoreNotFound(s.Env.Client.Delete(s.Ctx, &policy))).To(Succeed())
		}
	}
}

// Leaks gives the scenario's clusters that are not tracked, and whose Teardown has not ended.
func (s *Scenario) Leaks() (leaks []*Cluster) {
	// A package has hundreds of Teardowns, which are too many to read whole after each test.
	all := &metav1.PartialObjectMetadataList{}
	all.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("TeardownList"))
	s.Expect(s.Env.Client.List(s.Ctx, all)).To(Succeed())
	for _, item := range all.Items {
		if _, tracked := s.Env.tracked.Load(item.Labels[v1alpha1.LabelClusterUID]); tracked {
			continue
		}
		teardown := &v1alpha1.Teardown{ObjectMeta: metav1.ObjectMeta{Name: item.Name}}
		err := s.Get(teardown)()
		s.Expect(client.IgnoreNotFound(err)).To(Succeed())
		if err == nil && !teardown.Status.Phase.Ended() && s.owns(teardown.Spec.Holder) {
			leaks = append(leaks, s.clusterOf(teardown.Spec))
		}
	}
	return leaks
}

// owns goes by the namespace, which for a Shoot ends in the scenario's name. A test that has its turn owns all.
func (s *Scenario) owns(holder v1alpha1.Holder) bool {
	return s.Env.StopController != nil || strings.Contains(holder.Namespace, s.Name)
}

func (s *Scenario) clusterOf(spec v1alpha1.TeardownSpec) *Cluster {
	mapping, err := s.Env.Client.RESTMapper().RESTMapping(schema.ParseGroupKind(spec.Holder.Kind))
	s.Expect(err).NotTo(HaveOccurred())
	holder := &unstructured.Unstructured{}
	holder.SetGroupVersionKind(mapping.GroupVersionKind)
	holder.SetNamespace(spec.Holder.Namespace)
	holder.SetName(spec.Holder.Name)
	return &Cluster{Scenario: s, UID: spec.Cluster.UID, Holder: holder}
}

// CheckAllEnded is for the end of a package. It finds a leak outside the namespace of any scenario.
func (e *Environment) CheckAllEnded(ctx context.Context) error {
	var teardowns v1alpha1.TeardownList
	errs := []error{e.Client.List(ctx, &teardowns)}
	for _, teardown := range teardowns.Items {
		if !teardown.Status.Phase.Ended() {
			errs = append(errs, errors.New(describeLeak(&teardown)))
		}
	}
	return errors.Join(errs...)
}

func describeLeak(teardown *v1alpha1.Teardown) string {
	holder, status := teardown.Spec.Holder, teardown.Status
	return fmt.Sprintf("Teardown %s of %s %s/%s is left behind (%s: %s)",
		teardown.Name, holder.Kind, holder.Namespace, holder.Name, status.Phase, status.Message)
}

// Remove waits until the holder is gone, and the Teardown too unless it has ended. The controller would otherwise
// go on with it during the other tests.
func (v *Cluster) Remove() {
	v.stopController()
	v.remove(v.Holder)
	kind, err := v.Env.Client.GroupVersionKindFor(v.Holder)
	v.Expect(err).NotTo(HaveOccurred())
	if kind.Kind == extensionsv1alpha1.ExtensionResource {
		v.remove(&extensionsv1alpha1.Extension{
			ObjectMeta: metav1.ObjectMeta{Namespace: v.Holder.GetNamespace(), Name: v1alpha1.ExtensionTypeFinal},
		})
	}
	// A trigger that still sees the holder makes a missing Teardown again.
	if v.controllerRuns() {
		v.Eventually(v.Teardown).Should(Satisfy(hasLostItsHolder))
	}
	if teardown := v.Teardown(); teardown.Name != "" && !teardown.Status.Phase.Ended() {
		v.remove(teardown)
	}
}

// remove takes the finalizers first, because a holder that is deleted with them starts its teardown.
func (s *Scenario) remove(object client.Object) {
	object = object.DeepCopyObject().(client.Object)
	s.Eventually(func() error {
		err := s.Env.Client.Patch(s.Ctx, object, client.RawPatch(types.MergePatchType, []byte(StripFinalizers)))
		if err == nil {
			err = s.Env.Client.Delete(s.Ctx, object, client.Preconditions{ResourceVersion: new(object.GetResourceVersion())})
		}
		if err == nil {
			err = s.Get(object)()
		}
		return err
	}).Should(MatchError(apierrors.IsNotFound, "IsNotFound"), "%s is not gone", object.GetName())
}

// controllerRuns is false at the end of a turn, and after an uninstall.
func (s *Scenario) controllerRuns() bool {
	err := s.Get(&appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: localcluster.Namespace, Name: localcluster.Release},
	})()
	s.Expect(client.IgnoreNotFound(err)).To(Succeed())
	return err == nil && s.Env.StopController == nil
}

// hasLostItsHolder reports whether the trigger has recorded all that it will about a holder that is gone.
func hasLostItsHolder(teardown *v1alpha1.Teardown) bool {
	spec, status := teardown.Spec, teardown.Status
	switch {
	case teardown.Name == "", status.Phase.Ended(), spec.Holder.Released, spec.Abandon != nil:
		return true
	case spec.Doubt != nil && (spec.Doubt.Reason == "ClusterVanished" || spec.Doubt.Reason == "ClusterReplaced"):
		return true
	}
	hold := spec.SecondHold
	return status.FirstStageFinishedAt != nil && hold != nil && (hold.Missing != "" || hold.InfrastructureGoneAt != nil)
}
