package release

import (
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

var cloudClusters = []string{"cloud-armed", "cloud-running", "cloud-succeeded"}

// leakyCloud is an account in the mock of AWS.
type leakyCloud struct {
	account *awscloud.Account
	// endpoint is where pods find it.
	endpoint string
	// leaks are volumes, by the name of their cluster.
	leaks map[string]string
	// The deletion of the leak of cloud-running is refused until it is allowed.
	refused, allowed *atomic.Bool
}

func (i installation) startCloud(t *testing.T) leakyCloud {
	mock, err := awscloud.Start(i.ctx, os.Stderr)
	i.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(mock.Stop)
	bridge, err := i.cluster.Bridge(strings.TrimPrefix(mock.Endpoint, "http://"))
	i.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { bridge.Close() })
	return leakyCloud{
		account:  mock.NewAccount(func(err error) { t.Error(err) }),
		endpoint: strings.Replace(bridge.URL(), "https://", "http://", 1),
		leaks:    map[string]string{}, refused: &atomic.Bool{}, allowed: &atomic.Bool{},
	}
}

// plantLeaks comes after the clusters are made, because a step spares what is older than its cluster.
func (up upgrade) plantLeaks() {
	c := up.cloud
	for _, cluster := range cloudClusters {
		c.leaks[cluster] = c.account.PlantVolume(cluster, "data")
	}
	// A call without an answer would time out, and an upgrade may take longer than that.
	c.account.Intercept(func(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
		if call.Name != "ec2:DeleteVolume" || call.Params.Get("VolumeId") != c.leaks["cloud-running"] || c.allowed.Load() {
			return pass()
		}
		c.refused.Store(true)
		return call.Refuse(http.StatusBadRequest, "VolumeInUse", "the upgrade has not ended")
	})

	// Of the clusters with a cloud step, only cloud-succeeded has a kubeconfig, and so an inventory with these objects.
	up.createVolume("data", c.leaks["cloud-succeeded"], corev1.PersistentVolumeReclaimDelete)
	up.createVolume("archive", c.account.PlantVolume("cloud-succeeded", "archive"), corev1.PersistentVolumeReclaimRetain)
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: "kept", Labels: map[string]string{v1alpha1.LabelNoCleanup: "true"},
		},
		Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 443}}},
	}
	up.Expect(up.client.Create(up.ctx, service)).To(Succeed())
	balancer := c.account.PlantNetworkLoadBalancer("cloud-succeeded", namespace+"/kept")
	service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{Hostname: balancer.DNSName}}
	up.Expect(up.client.Status().Update(up.ctx, service)).To(Succeed())

	up.Expect(up.client.Create(up.ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "aws"}, StringData: c.account.Credentials(),
	})).To(Succeed())
}

// createVolume binds a PersistentVolumeClaim too, because an inventory keeps a volume that has none.
func (i installation) createVolume(name, handle string, policy corev1.PersistentVolumeReclaimPolicy) {
	modes := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	size := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	i.Expect(i.client.Create(i.ctx, &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.PersistentVolumeSpec{
			AccessModes: modes, Capacity: size, PersistentVolumeReclaimPolicy: policy,
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: "ebs.csi.aws.com", VolumeHandle: handle},
			},
		},
	})).To(Succeed())
	i.Expect(i.client.Create(i.ctx, &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: size},
			VolumeName: name, StorageClassName: new(""),
		},
	})).To(Succeed())
	i.sh("kubectl -n " + namespace + " wait --timeout=2m --for=jsonpath='{.status.phase}'=Bound pvc/" + name)
}

func (up upgrade) cloudPods() []corev1.Pod {
	return up.pods(client.MatchingLabels{v1alpha1.LabelClusterUID: string(up.before["cloud-running"].Spec.Cluster.UID)})
}

func (up upgrade) expectCloudPodRunning() {
	defer up.cloud.allowed.Store(true)
	up.Expect(up.cloudPods()).To(ConsistOf(And(
		HaveField("UID", up.cloudPod.UID), HaveField("Status.Phase", corev1.PodRunning),
		HaveField("Spec.Containers", ConsistOf(HaveField("Image", HavePrefix(previousRegistry)))))))
	up.Expect(up.cloud.account.Exists(up.cloud.leaks["cloud-running"])).To(BeTrue())
}

func (up upgrade) expectCloudPodAdopted() {
	attempt := up.expectLeakDeleted("cloud-running")
	up.Expect(attempt.Objects).To(And(
		Equal(up.before["cloud-running"].Status.Steps[0].Attempts[0].Objects),
		ContainElement(HaveField("UID", up.cloudPod.UID))))
}

func (up upgrade) expectArmedCloudCleaned() {
	up.expectLeakDeleted("cloud-armed")
	up.Expect(up.teardown("cloud-armed").Status.CloudAccounts).
		To(ConsistOf(HaveField("RecordedAt", up.before["cloud-armed"].Status.CloudAccounts[0].RecordedAt)))
}

// expectLeakDeleted gives the step's only attempt.
func (up upgrade) expectLeakDeleted(cluster string) v1alpha1.Attempt {
	step, leak := up.awaitSameTeardown(cluster, v1alpha1.PhaseSucceeded).Status.Steps[0], up.cloud.leaks[cluster]
	up.Expect(up.cloud.account.Exists(leak)).To(BeFalse())
	up.Expect(step.Record.Cloud.Resources).To(ConsistOf(And(HaveField("ID", leak), HaveField("State", "Deleted"))))
	up.Expect(step.Attempts).To(HaveLen(1))
	return step.Attempts[0]
}
