package conformance

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	gardenletconfig "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	resourcemanagerconfig "github.com/gardener/gardener/pkg/apis/config/resourcemanager/v1alpha1"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	gardenerclient "github.com/gardener/gardener/pkg/client/kubernetes"
	"github.com/gardener/gardener/pkg/controller/tokenrequestor"
	"github.com/gardener/gardener/pkg/gardenlet/controller/controllerinstallation/controllerinstallation"
	"github.com/gardener/gardener/pkg/resourcemanager/controller/health/health"
	"github.com/gardener/gardener/pkg/resourcemanager/controller/managedresource"
	resourcemanagerpredicate "github.com/gardener/gardener/pkg/resourcemanager/predicate"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// landscape is the parts of Gardener that the extension meets: the garden's API server with all of its
// admission plugins, and on a real node gardenlet's installer and the resource manager.
type landscape struct {
	*site
	garden       client.Client
	gardenServer *envtest.Environment
	// gardenKubeconfig is a file.
	gardenKubeconfig string
	// shoots is the cluster that every Shoot's kubeconfig leads to.
	shoots    *site
	installer *controllerinstallation.Reconciler
	health    *health.Reconciler
}

func (l landscape) in(t *testing.T) *landscape {
	l.site, l.shoots = l.site.in(t), l.shoots.in(t)
	return &l
}

func startLandscape(t *testing.T) *landscape {
	l := &landscape{site: start(t, localcluster.Seed(root, os.Stdout))}
	l.shoots = start(t, l.Dying())
	l.Expect(l.LoadBusybox(l.ctx, "kubectl")).NotTo(BeEmpty())
	gardener, err := tools.ModuleDir(l.ctx, root, "github.com/gardener/gardener")
	l.Expect(err).NotTo(HaveOccurred())
	l.startGarden(gardener)
	var crds []string
	for _, crd := range []string{
		"resources.gardener.cloud_managedresources", "autoscaling.k8s.io_verticalpodautoscalers",
		"monitoring.coreos.com_prometheusrules", "monitoring.coreos.com_servicemonitors",
	} {
		crds = append(crds, "-f", filepath.Join(gardener, "example", "seed-crds", "10-crd-"+crd+".yaml"))
	}
	l.kubectl("apply --server-side", crds...)
	l.kubectl("wait --for=condition=Established", crds...)
	l.kubectl("apply -f test/suite/conformance/testdata/seed.yaml")
	l.startSeed()
	return l
}

func (l *landscape) startSeed() {
	mgr, err := manager.New(l.config, manager.Options{Scheme: scheme, Metrics: metricsserver.Options{BindAddress: "0"}})
	l.Expect(err).NotTo(HaveOccurred())
	l.Expect((&managedresource.Reconciler{
		Config:      resourcemanagerconfig.ManagedResourceControllerConfig{SyncPeriod: &metav1.Duration{Duration: time.Minute}, ManagedByLabelValue: new("gardener")},
		ClassFilter: resourcemanagerpredicate.NewClassFilter(v1beta1constants.SeedResourceManagerClass),
		ClusterID:   "local", SourceClient: l.client, TargetClient: l.client, RequeueAfterOnDeletionPending: new(time.Second),
	}).AddToManager(mgr, mgr, mgr)).To(Succeed())
	l.health = &health.Reconciler{
		Config:       resourcemanagerconfig.HealthControllerConfig{SyncPeriod: &metav1.Duration{Duration: time.Minute}},
		ClassFilter:  resourcemanagerpredicate.NewClassFilter(v1beta1constants.SeedResourceManagerClass),
		SourceClient: l.client, TargetClient: l.client,
	}
	l.Expect(l.health.AddToManager(mgr, mgr, mgr, "local")).To(Succeed())
	l.Expect((&tokenrequestor.Reconciler{
		TargetClient: l.shoots.client, CAData: l.shoots.config.CAData, Classes: []string{resourcesv1alpha1.ResourceManagerClassShoot},
	}).AddToManager(mgr, mgr, nil)).To(Succeed())
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(ctx) }()
	l.t.Cleanup(func() {
		stop()
		l.Expect(<-stopped).To(Succeed())
	})

	seed, err := gardenerclient.NewWithConfig(gardenerclient.WithRESTConfig(l.config),
		gardenerclient.WithRuntimeClient(l.client), gardenerclient.WithDisabledCachedClient())
	l.Expect(err).NotTo(HaveOccurred())
	l.installer = &controllerinstallation.Reconciler{
		GardenClient:  l.garden,
		GardenConfig:  l.exposeGarden(),
		SeedClientSet: seed,
		Clock:         clock.RealClock{},
		Config:        gardenletconfig.GardenletConfiguration{},
		Identity: &gardencorev1beta1.Gardener{
			Version: "v1.155.2",
		},
		GardenClusterIdentity: "garden",
		GardenNamespace:       v1beta1constants.GardenNamespace,
	}
}

func (l *landscape) registration() *gardencorev1beta1.ControllerRegistration {
	registration := &gardencorev1beta1.ControllerRegistration{}
	l.Expect(l.garden.Get(l.ctx, client.ObjectKey{Name: "teardown"}, registration)).To(Succeed())
	return registration
}

// install does what gardener-controller-manager does for a seed's first Shoot with the extension.
func (l *landscape) install(name string) *gardencorev1beta1.ControllerInstallation {
	registration := l.registration()
	installation := &gardencorev1beta1.ControllerInstallation{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: registration.Annotations},
		Spec: gardencorev1beta1.ControllerInstallationSpec{
			RegistrationRef: corev1.ObjectReference{Name: registration.Name}, SeedRef: &corev1.ObjectReference{Name: "local"},
			DeploymentRef: &corev1.ObjectReference{Name: registration.Spec.Deployment.DeploymentRefs[0].Name},
		},
	}
	l.Expect(l.garden.Create(l.ctx, installation)).To(Succeed())
	l.settle(installation)
	l.kubectl("wait -n garden --timeout=3m --for=condition=ResourcesApplied managedresource/" + name)
	l.kubectl("rollout status --timeout=3m -n extension-" + name + " deployment/" + localcluster.Release)
	return installation
}

// settle has gardenlet's reconciler run until it has nothing left to wait for.
func (l *landscape) settle(installation *gardencorev1beta1.ControllerInstallation) {
	l.t.Helper()
	l.Eventually(l.installer.Reconcile).
		WithArguments(l.ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(installation)}).
		Should(BeZero())
}

// read takes a path from the checkout's root, or an absolute one.
func (l *landscape) read(file string) (objects []*unstructured.Unstructured) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(root, file)
	}
	source, err := os.Open(file)
	l.Expect(err).NotTo(HaveOccurred())
	defer source.Close()
	for documents := utilyaml.NewYAMLReader(bufio.NewReader(source)); ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects
		}
		object := &unstructured.Unstructured{}
		l.Expect(errors.Join(err, yaml.UnmarshalStrict(document, object))).To(Succeed())
		if object.Object != nil { // a document may have only comments
			objects = append(objects, object)
		}
	}
}

// createInGarden tries again, because admission plugins learn of new objects through informers.
func (l *landscape) createInGarden(objects []*unstructured.Unstructured) {
	l.t.Helper()
	for _, object := range objects {
		l.Eventually(func() error {
			return l.garden.Create(l.ctx, object, client.FieldValidation(metav1.FieldValidationStrict))
		}).WithTimeout(20 * time.Second).Should(Succeed())
	}
}

func merge(patch string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(patch)) }
