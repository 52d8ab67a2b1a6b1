package conformance

import (
	"context"
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/component/garden/projectrbac"
	"github.com/gardener/gardener/pkg/component/garden/system/virtual"
	"github.com/gardener/gardener/pkg/controller/tokenrequestor"
	"github.com/gardener/gardener/pkg/controllermanager/controller/controllerregistration/extensionclusterrole"
	"github.com/gardener/gardener/pkg/utils/managedresources"
	gardenerenvtest "github.com/gardener/gardener/test/envtest"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

func (l *landscape) startGarden(gardener string) {
	environment := &gardenerenvtest.GardenerTestEnvironment{
		Environment: &envtest.Environment{
			BinaryAssetsDirectory:    l.Tools.Bin(),
			UseExistingCluster:       new(false),
			ControlPlaneStartTimeout: patience,
			ErrorIfCRDPathMissing:    true,
			CRDDirectoryPaths: []string{
				filepath.Join(gardener, "example", "operator", "10-crd-operator.gardener.cloud_extensions.yaml"),
			},
		},
		UseExistingGardener: new(false),
		GardenerAPIServer: &gardenerenvtest.GardenerAPIServer{
			Args: []string{"--log-level=error"}, StartTimeout: patience, StopTimeout: patience,
		},
	}
	config, err := environment.Start()
	l.t.Cleanup(func() { l.Expect(environment.Stop()).To(Succeed()) })
	l.Expect(err).NotTo(HaveOccurred())
	l.gardenServer = environment.Environment
	l.garden, err = client.New(config, client.Options{Scheme: scheme})
	l.Expect(err).NotTo(HaveOccurred())
	l.gardenKubeconfig = l.save(environment.KubeConfig)
	l.createInGarden(l.read("test/suite/conformance/testdata/garden.yaml"))
	seed := &gardencorev1beta1.Seed{ObjectMeta: metav1.ObjectMeta{Name: "local"}}
	l.Expect(l.garden.Status().Patch(l.ctx, seed, merge(`{"status":{"clusterIdentity":"local"}}`))).To(Succeed())
}

func (l *landscape) save(content []byte) (file string) {
	file = filepath.Join(l.t.TempDir(), "file")
	l.Expect(os.WriteFile(file, content, 0o600)).To(Succeed())
	return file
}

// exposeGarden gives the garden's address for the seed's pods. The garden's own certificate is only for loopback.
func (l *landscape) exposeGarden() *rest.Config {
	listener, err := l.Node.Listen()
	l.Expect(err).NotTo(HaveOccurred())
	host, _, _ := net.SplitHostPort(listener.Addr().String())
	certificate, key, certificateErr := cert.GenerateSelfSignedCertKey(host, nil, nil)
	pair, pairErr := tls.X509KeyPair(certificate, key)
	target, urlErr := url.Parse(l.gardenServer.Config.Host)
	transport, transportErr := rest.TransportFor(rest.AnonymousClientConfig(l.gardenServer.Config))
	l.Expect(errors.Join(certificateErr, pairErr, urlErr, transportErr)).To(Succeed())
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, proxy.ErrorLog = transport, log.New(l.t.Output(), "", 0)
	server := &httptest.Server{
		Listener: listener, TLS: &tls.Config{Certificates: []tls.Certificate{pair}},
		Config: &http.Server{Handler: proxy, ReadHeaderTimeout: patience},
	}
	server.StartTLS()
	l.t.Cleanup(server.Close)
	return &rest.Config{Host: server.URL, TLSClientConfig: rest.TLSClientConfig{CAData: certificate}}
}

// grantGardenAccess does what gardenlet's token requestor and gardener-controller-manager do for an installation.
func (l *landscape) grantGardenAccess(namespace string) {
	tokens := &tokenrequestor.Reconciler{
		SourceClient: l.client, TargetClient: l.garden, Clock: clock.RealClock{}, JitterFunc: wait.Jitter,
	}
	access := client.ObjectKey{Namespace: namespace, Name: "garden-access-teardown-receipts"}
	l.Expect(tokens.Reconcile(l.ctx, reconcile.Request{NamespacedName: access})).Error().NotTo(HaveOccurred())
	role := client.ObjectKey{Name: localcluster.Release + "-publish"}
	l.Expect((&extensionclusterrole.Reconciler{Client: l.garden}).Reconcile(l.ctx, reconcile.Request{NamespacedName: role})).
		Error().
		NotTo(HaveOccurred())
	// A change of a pod makes the kubelet update its volumes at once.
	l.kubectl("annotate pods --all --overwrite token=issued -n " + namespace)
}

// createProjectRoles gives the garden Gardener's own roles, and the controller that aggregates ours into them.
func (l *landscape) createProjectRoles() {
	rendered := fake.NewClientBuilder().WithScheme(scheme).Build()
	l.Expect(virtual.New(rendered, "garden", virtual.Values{}).Deploy(l.ctx)).To(Succeed())
	objects, err := managedresources.GetObjects(l.ctx, rendered, "garden", virtual.ManagedResourceName)
	l.Expect(err).NotTo(HaveOccurred())
	for _, object := range objects {
		if _, isRole := object.(*rbacv1.ClusterRole); isRole {
			l.Expect(l.garden.Create(l.ctx, object)).To(Succeed())
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	manager := l.Command(ctx, "kube-controller-manager", "--kubeconfig="+l.gardenKubeconfig, "--leader-elect=false",
		"--secure-port=0", "--controllers=clusterrole-aggregation")
	l.t.Cleanup(func() {
		stop()
		_ = manager.Wait() // it was killed
	})
	l.Expect(manager.Start()).To(Succeed())
}

// member gives the kubeconfig of a person who has a role in a project.
func (l *landscape) member(project, role string) (kubeconfig string) {
	name := role + "-of-" + project
	roles, err := projectrbac.New(l.garden, &gardencorev1beta1.Project{
		ObjectMeta: metav1.ObjectMeta{Name: project, UID: "project"},
		Spec: gardencorev1beta1.ProjectSpec{Namespace: new("garden-" + project), Members: []gardencorev1beta1.ProjectMember{
			{Subject: rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: name}, Role: role},
		}},
	})
	l.Expect(err).NotTo(HaveOccurred())
	l.Expect(roles.Deploy(l.ctx)).To(Succeed())
	user, err := l.gardenServer.AddUser(envtest.User{Name: name}, nil)
	l.Expect(err).NotTo(HaveOccurred())
	content, err := user.KubeConfig()
	l.Expect(err).NotTo(HaveOccurred())
	return l.save(content)
}
