package conformance

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"time"

	gardenletconfig "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/gardenlet/controller/controllerinstallation/care"
	"github.com/gardener/gardener/pkg/resourcemanager/controller/health/progressing"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	kuberneteshealth "github.com/gardener/gardener/pkg/utils/kubernetes/health"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
)

func testOutage(l *landscape, installation *gardencorev1beta1.ControllerInstallation) {
	living, deleted, unready := l.shootWithBothHolds("dns"), l.shootWithBothHolds("dns"), l.armedShoot("mistyped")
	withOneHold := l.armedShoot("dns")
	l.Eventually(unready.extension).Should(HaveField("Status.Conditions", HaveLen(1)))
	reported := unready.extension()

	restore := l.takeControllerDown("extension-" + installation.Name)

	l.Eventually(l.requiredExtensionsReady).WithArguments(installation).WithTimeout(20 * time.Second).Should(Succeed())
	living.reconcileByRunbook()
	withOneHold.reconcileByRunbook()
	deleted.deleteByRunbook()
	withOneHold.deleteByRunbook()

	restore()

	deleted.await(v1alpha1.PhaseArmed, "someone removed the finalizer")
	l.Expect(living.teardown().Alive()).To(BeTrue())
	l.Expect(living.extension().Finalizers).To(HaveLen(1))
	l.Expect(deleted.pods()).To(BeEmpty())
	l.Expect(unready.extension()).To(Equal(reported), "a restart does not report readiness again")
}

// takeControllerDown leaves its Deployment with a pod that cannot be scheduled.
func (l *landscape) takeControllerDown(namespace string) (restore func()) {
	node := strings.TrimSpace(l.kubectl("get nodes -o name"))
	l.kubectl("cordon " + node)
	l.t.Cleanup(func() { l.kubectl("uncordon " + node) })
	l.kubectl("delete pods --all -n " + namespace)
	l.kubectl("wait --for=condition=Available=false --timeout=3m -n " + namespace + " deployment/" + localcluster.Release)
	return func() { l.kubectl("uncordon " + node) }
}

// requiredExtensionsReady is the check with which gardenlet begins each flow. It first runs the three controllers
// whose conditions that check reads.
func (l *landscape) requiredExtensionsReady(installation *gardencorev1beta1.ControllerInstallation) error {
	managed := reconcile.Request{
		NamespacedName: client.ObjectKey{Namespace: v1beta1constants.GardenNamespace, Name: installation.Name},
	}
	_, healthErr := l.health.Reconcile(l.ctx, managed)
	_, progressErr := (&progressing.Reconciler{
		SourceClient: l.client, TargetClient: l.client, Clock: clock.RealClock{},
		Config: l.health.Config, ClassFilter: l.health.ClassFilter,
	}).Reconcile(l.ctx, managed)
	_, careErr := (&care.Reconciler{
		GardenClient: l.garden, SeedClient: l.client, Clock: clock.RealClock{}, ManagedResourceNamespace: managed.Namespace,
		Config: gardenletconfig.ControllerInstallationCareControllerConfiguration{SyncPeriod: l.health.Config.SyncPeriod},
	}).Reconcile(l.ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(installation)})
	seed := &gardencorev1beta1.Seed{ObjectMeta: metav1.ObjectMeta{Name: installation.Spec.SeedRef.Name}}
	return errors.Join(healthErr, progressErr, careErr, gardenerutils.RequiredExtensionsReady(l.ctx, l.garden, seed, nil,
		sets.New(gardenerutils.ExtensionsID(extensionsv1alpha1.ExtensionResource, v1alpha1.ExtensionType),
			gardenerutils.ExtensionsID(extensionsv1alpha1.ExtensionResource, v1alpha1.ExtensionTypeFinal))))
}

func (s *shoot) reconcileByRunbook() {
	s.t.Helper()
	extensions := s.flows.Extensions()
	s.Expect(extensions.DeployBeforeKubeAPIServer(s.ctx)).To(Succeed())
	s.Expect(kuberneteshealth.CheckExtensionObject(s.extension())).To(MatchError(ContainSubstring("not yet picked up")))

	s.followRunbook("Confirmed by hand", s.Kubeconfig)

	s.Expect(extensions.WaitBeforeKubeAPIServer(s.ctx)).To(Succeed())
}

// deleteByRunbook begins with a deletion that gardenlet has given up.
func (s *shoot) deleteByRunbook() {
	s.t.Helper()
	s.delete()
	s.Expect(s.extension().DeletionTimestamp).NotTo(BeNil())
	s.patchStatus(`{"status":{"lastOperation":{"type":"Delete","state":"Failed"}}}`)
	failed := s.flows.Generation

	s.followRunbook(`"finalizers":null`, s.Kubeconfig)
	s.followRunbook("operation=retry", s.landscape.gardenKubeconfig)

	s.refresh()
	s.Expect(s.flows.Generation).
		To(BeNumerically(">", failed), "gardenlet takes up a failed Shoot only in a new generation")
	s.Expect(s.flows.Delete(s.ctx)).To(Succeed())
	s.Expect(s.flows.DeleteControlPlane(s.ctx)).To(Succeed())
	s.Expect(s.flows.AwaitRelease(s.ctx)).To(Succeed())
	s.Expect(s.flows.RemoveFromSeed(s.ctx)).To(Succeed())
}

// followRunbook runs the block of commands that has a text. It only fills in the placeholders.
func (s *shoot) followRunbook(containing, kubeconfig string) {
	s.t.Helper()
	blocks := manual.Commands(s.t, "docs/operations.md")
	i := slices.IndexFunc(blocks, func(block manual.Block) bool { return strings.Contains(block.Content, containing) })
	s.Expect(i).NotTo(Equal(-1), "the runbook has no commands with %q", containing)
	script := strings.NewReplacer("TECHNICAL_ID", s.flows.Status.TechnicalID, "PROJECT_NAMESPACE", s.flows.Namespace,
		"NAME", s.flows.Name).Replace(blocks[i].Content)
	shell := exec.CommandContext(s.ctx, "/bin/sh", "-ec", script)
	shell.Env = []string{"KUBECONFIG=" + kubeconfig, "HOME=" + s.Home, "PATH=" + s.Tools.Bin()}
	output, err := shell.CombinedOutput()
	s.Expect(err).NotTo(HaveOccurred(), "%s\n%s", script, output)
}
