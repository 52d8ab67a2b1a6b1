package conformance

import (
	"context"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
)

// shoot is a real object in the garden. The test calls gardenlet's code for it, in gardenlet's order.
type shoot struct {
	subject
	landscape *landscape
	flows     *gardenlet.Shoot
}

// newShoot creates the example Shoot with the labels that choose these policies, and gives it to gardenlet.
func (l *landscape) newShoot(labels ...string) *shoot {
	objects, chosen := l.read("example/gardener/shoot.yaml"), map[string]string{}
	for _, label := range labels {
		chosen[label] = "managed"
	}
	objects[0].SetName("s" + rand.String(6))
	objects[0].SetLabels(chosen)
	return l.adopt(objects)
}

// adopt creates a Shoot in the garden, and gives it to gardenlet.
func (l *landscape) adopt(objects []*unstructured.Unstructured) *shoot {
	l.createInGarden(objects)
	s := &shoot{
		subject:   l.follow(objects[0].GetUID()),
		landscape: l,
		flows:     gardenlet.NewShoot(l.client, objects[0].GetName(), nil),
	}
	technicalID := s.flows.Status.TechnicalID
	s.patch(`{"metadata":{"finalizers":["gardener"]}}`)
	s.patchStatus(`{"status":{"technicalID":"` + technicalID + `"}}`)
	lifecycles := map[string]*gardencorev1beta1.ControllerResourceLifecycle{}
	for _, resource := range l.registration().Spec.Resources {
		lifecycles[resource.Type] = resource.Lifecycle
	}
	s.flows.Lifecycle, s.flows.FinalLifecycle = lifecycles[v1alpha1.ExtensionType], lifecycles[v1alpha1.ExtensionTypeFinal]
	return s
}

// reconcile lets Gardener's own code say which extensions the registration switches on.
func (s *shoot) reconcile() {
	s.t.Helper()
	registrations := &gardencorev1beta1.ControllerRegistrationList{
		Items: []gardencorev1beta1.ControllerRegistration{*s.landscape.registration()},
	}
	s.flows.AutoEnabled = gardenerutils.ComputeEnabledTypesForKindExtensionShoot(&s.flows.Shoot, registrations).
		UnsortedList()
	s.Expect(s.flows.Reconcile(s.ctx)).To(Succeed())
}

func (l *landscape) armedShoot(labels ...string) *shoot {
	s := l.newShoot(labels...)
	s.Expect(s.flows.Reconcile(s.ctx)).To(Succeed())
	s.await(v1alpha1.PhaseArmed, "")
	return s
}

// shootWithBothHolds is armed, and has an Extension of each type.
func (l *landscape) shootWithBothHolds(labels ...string) *shoot {
	s := l.newShoot(labels...)
	s.patch(`{"spec":{"extensions":[{"type":"teardown"},{"type":"teardown-final"}]}}`)
	s.Expect(s.flows.Reconcile(s.ctx)).To(Succeed())
	s.await(v1alpha1.PhaseArmed, "")
	return s
}

// extension is the first one.
func (s *shoot) extension() *extensionsv1alpha1.Extension {
	extension := &extensionsv1alpha1.Extension{}
	key := client.ObjectKey{Namespace: s.flows.Status.TechnicalID, Name: v1alpha1.ExtensionType}
	s.Expect(s.client.Get(s.ctx, key, extension)).To(Succeed())
	return extension
}

func (s *shoot) object() *gardencorev1beta1.Shoot {
	return &gardencorev1beta1.Shoot{ObjectMeta: metav1.ObjectMeta{Namespace: s.flows.Namespace, Name: s.flows.Name}}
}

func (s *shoot) refresh() {
	s.t.Helper()
	fresh := s.object()
	s.Expect(s.landscape.garden.Get(s.ctx, client.ObjectKeyFromObject(fresh), fresh)).To(Succeed())
	s.flows.Shoot = *fresh
}

func (s *shoot) tryPatch(patch string) error {
	return s.landscape.garden.Patch(s.ctx, s.object(), merge(patch))
}

func (s *shoot) patch(patch string) {
	s.t.Helper()
	s.Expect(s.tryPatch(patch)).To(Succeed())
	s.refresh()
}

func (s *shoot) patchStatus(patch string) {
	s.t.Helper()
	s.Expect(s.landscape.garden.Status().Patch(s.ctx, s.object(), merge(patch))).To(Succeed())
	s.refresh()
}

// delete is the owner's request, and gardenlet's flow up to the wait for the extension.
func (s *shoot) delete() {
	s.t.Helper()
	s.patch(`{"metadata":{"annotations":{"` + v1beta1constants.ConfirmationDeletion + `":"true"}}}`)
	s.Eventually(func() error { return s.landscape.garden.Delete(s.ctx, s.object()) }).Should(Succeed())
	s.refresh()
	s.Expect(s.flows.DeletionTimestamp).NotTo(BeNil())
	s.Expect(s.flows.Delete(s.ctx)).To(Succeed())
}

// finish is the rest of gardenlet's flow.
func (s *shoot) finish(phase v1alpha1.Phase) {
	s.t.Helper()
	s.Expect(s.flows.AwaitRelease(s.ctx)).To(Succeed())
	s.await(phase, "")
	s.Eventually(s.pods).Should(BeEmpty())
	s.Expect(s.flows.RemoveFromSeed(s.ctx)).To(Succeed())
	s.Expect(s.tryPatch(`{"metadata":{"finalizers":null}}`)).To(Succeed())
	s.Expect(s.landscape.garden.Get(s.ctx, client.ObjectKeyFromObject(s.object()), s.object())).
		To(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

// briefly cuts one of gardenlet's waits from three minutes to a few of its polls.
func (s *shoot) briefly(flow func(context.Context) error) func() error {
	return func() error {
		ctx, cancel := context.WithTimeout(s.ctx, 8*time.Second)
		defer cancel()
		return flow(ctx)
	}
}

// giveAPIServer puts in the control plane what gardenlet would.
func (s *shoot) giveAPIServer() {
	const generic = "generic-token-kubeconfig-1a2b3c"
	namespace, admin := s.flows.Status.TechnicalID, s.bridgeTo(s.landscape.shoots)
	config, err := clientcmd.Load(admin)
	s.Expect(err).NotTo(HaveOccurred())
	for name := range config.AuthInfos {
		config.AuthInfos[name] = &clientcmdapi.AuthInfo{TokenFile: gardenerutils.PathShootToken}
	}
	tokenless, err := clientcmd.Write(*config)
	s.Expect(err).NotTo(HaveOccurred())
	for name, kubeconfig := range map[string][]byte{v1beta1constants.SecretNameGardenerInternal: admin, generic: tokenless} {
		s.Expect(s.client.Create(s.ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: map[string][]byte{"kubeconfig": kubeconfig}})).
			To(Succeed())
	}
	s.kubectl("create deployment kube-apiserver --replicas=0 --image=localhost/none -n " + namespace)
	s.kubectl(
		"annotate cluster " + namespace + " " + v1beta1constants.AnnotationKeyGenericTokenKubeconfigSecretName + "=" + generic,
	)
}
