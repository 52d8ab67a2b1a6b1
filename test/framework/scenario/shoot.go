package scenario

import (
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
)

// Shoot has gardenlet's code deploy a Shoot's Extension, and waits until it is armed.
func (s *Scenario) Shoot(changes ...func(*gardenlet.Shoot)) (*gardenlet.Shoot, *Cluster) {
	s.T.Helper()
	shoot := gardenlet.NewShoot(s.Env.Client, s.Name, s.Labels())
	for _, change := range changes {
		change(shoot)
	}
	s.Expect(shoot.Reconcile(s.Ctx)).To(Succeed())
	return shoot, s.Track(shoot.UID, ExtensionOf(shoot))
}

// ExtensionOf names the Extension that holds a Shoot.
func ExtensionOf(shoot *gardenlet.Shoot) *extensionsv1alpha1.Extension {
	return &extensionsv1alpha1.Extension{
		ObjectMeta: metav1.ObjectMeta{Namespace: shoot.Status.TechnicalID, Name: v1alpha1.ExtensionType},
	}
}

// ClusterResourceOf names the seed's copy of a Shoot.
func ClusterResourceOf(shoot *gardenlet.Shoot) *extensionsv1alpha1.Cluster {
	return &extensionsv1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: shoot.Status.TechnicalID}}
}

// Complaint is what gardenlet puts on the Shoot when one of its waits runs out.
func (s *Scenario) Complaint(shoot *gardenlet.Shoot, substrings ...string) (err error) {
	s.T.Helper()
	impatient := *shoot
	impatient.Patience = time.Second
	s.Eventually(func() error {
		err = impatient.AwaitRelease(s.Ctx)
		return err
	}).Should(MatchError(ContainAll(substrings...)))
	return err
}

// BeginDeletion is the start of gardenlet's flow, long before it comes to the Extension.
func (v *Cluster) BeginDeletion(shoot *gardenlet.Shoot) {
	shoot.DeletionTimestamp = new(metav1.Now())
	v.Expect(shoot.Sync(v.Ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateProcessing)).
		To(Succeed())
	v.Eventually(v.Inventory).Should(HaveField("WatchedSince", Not(BeNil())))
	v.Expect(v.Teardown().Started()).To(BeFalse())
}

// ShootWithAPIServer puts in the control plane what gardenlet would.
func (p *Pair) ShootWithAPIServer(kubeconfig []byte, changes ...func(*gardenlet.Shoot)) (*gardenlet.Shoot, *Cluster) {
	shoot, v := p.Shoot(changes...)
	namespace := shoot.Status.TechnicalID
	p.Kubectl("create", "deployment", "-n", namespace, v1beta1constants.DeploymentNameKubeAPIServer,
		"--image=localhost/none", "--replicas=0")
	p.Create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: v1beta1constants.SecretNameGardenerInternal},
		Data:       map[string][]byte{"kubeconfig": kubeconfig},
	})
	return shoot, v
}
