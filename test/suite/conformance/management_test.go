package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/testcloud"
)

// management is a real node with the chart and Cluster API's core controller. It has no provider: the
// kinds of one exist, and nothing reconciles them.
type management struct {
	*site
	workload *site
	cloud    *testcloud.Cloud
}

func (m management) in(t *testing.T) *management {
	m.site, m.workload = m.site.in(t), m.workload.in(t)
	return &m
}

func startManagement(t *testing.T) *management {
	m := &management{site: start(t, localcluster.Management(root, os.Stdout))}
	m.workload = start(t, m.Dying())
	var err error
	m.cloud, err = testcloud.Start(m.ctx, kubernetes.NewForConfigOrDie(m.workload.config))
	m.Expect(err).NotTo(HaveOccurred())
	m.Expect(m.Tools.Ensure(m.ctx, programs.ClusterAPI)).To(Succeed())
	source, err := tools.ModuleDir(m.ctx, filepath.Join(root, "hack", "tools", "cluster-api"), "sigs.k8s.io/cluster-api")
	m.Expect(err).NotTo(HaveOccurred())
	m.kubectl("apply --server-side -f", filepath.Join(source, "core", "config", "crd", "bases"))
	m.apply(providerCRD("infrastructure", "TestCluster"), providerCRD("infrastructure", "TestClusterTemplate"),
		providerCRD("infrastructure", "TestMachine"), providerCRD("infrastructure", "TestMachineTemplate"),
		providerCRD("controlplane", "TestControlPlane"), providerCRD("controlplane", "TestControlPlaneTemplate"))
	m.kubectl("wait --for=condition=Established crd --all")
	m.Values = []string{
		"triggers.clusterAPI.enabled=true", "triggers.clusterAPI.holdWithoutTopology=true",
		"backoff.delay=2s", "backoff.maxDelay=5s",
	}
	m.Expect(m.Install(m.ctx)).To(Succeed())
	m.keepLogs(localcluster.Namespace)
	m.startClusterAPI()
	return m
}

func providerCRD(group, kind string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: %[1]s.%[2]s, labels: {cluster.x-k8s.io/v1beta2: v1}},
  spec: {group: %[2]s, scope: Namespaced, names: {kind: %[3]s, plural: %[1]s}, versions: [{name: v1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, strings.ToLower(kind)+"s", group+".cluster.x-k8s.io", kind)
}

// hookAddress stands in for DNS and kube-proxy, which the node lacks.
func (m *management) hookAddress() (address string) {
	m.Eventually(func() string {
		address = m.kubectl(
			"get endpointslices -n " + localcluster.Namespace + " -o jsonpath={.items[*].endpoints[?(@.conditions.ready)].addresses[0]}",
		)
		return address
	}).ShouldNot(BeEmpty())
	return address
}

// startClusterAPI leaves its admission webhooks unregistered. Its server wants a certificate all the same.
func (m *management) startClusterAPI() {
	image, err := m.LoadBusybox(m.ctx, "cluster-api")
	m.Expect(err).NotTo(HaveOccurred())
	m.kubectl("create namespace capi-system")
	m.kubectl("create serviceaccount -n capi-system capi-manager")
	m.kubectl("create clusterrolebinding capi --clusterrole=cluster-admin --serviceaccount=capi-system:capi-manager")
	m.kubectl("create secret tls -n capi-system unused", "--cert="+filepath.Join(m.Node.Dir, "server.crt"),
		"--key="+filepath.Join(m.Node.Dir, "server.key"))
	m.apply(
		fmt.Sprintf(
			`{apiVersion: v1, kind: Pod, metadata: {namespace: capi-system, name: core}, spec: {serviceAccountName: capi-manager,
  hostAliases: [{ip: %s, hostnames: [%s.%s.svc]}], volumes: [{name: certificate, secret: {secretName: unused}}],
  containers: [{name: core, image: %s, volumeMounts: [{name: certificate, mountPath: /certificate}],
    command: [cluster-api, --webhook-cert-dir=/certificate, '--feature-gates=ClusterTopology=true,RuntimeSDK=true']}]}}`,
			m.hookAddress(),
			localcluster.Release,
			localcluster.Namespace,
			image,
		),
	)
	m.keepLogs("capi-system")
	m.kubectl("wait --timeout=3m --for=condition=Discovered extensionconfig/" + localcluster.Release)
	m.kubectl("apply -f test/suite/conformance/testdata/clusterclass.yaml")
}
