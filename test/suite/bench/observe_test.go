package bench

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/controlplane"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// observed is a seed whose Shoots all have one API server, and one account in the mock of AWS.
type observed struct {
	*bench

	inside        client.Client
	kubeconfig    []byte
	shootRequests atomic.Int64
	account       *awscloud.Account
	policy        *v1alpha1.TeardownPolicy
}

func newObserved(b *testing.B) *observed {
	o := &observed{bench: newBench(b)}
	plane, err := controlplane.Start(o.ctx, o.Tools)
	b.Cleanup(func() { o.Expect(plane.Stop()).To(Succeed()) })
	o.Expect(errors.Join(err, o.LoadCloudTool(o.ctx))).To(Succeed())
	config, err := plane.Config()
	o.Expect(err).NotTo(HaveOccurred())
	o.inside, err = localcluster.NewClient(config)
	o.Expect(err).NotTo(HaveOccurred())
	o.countRequestsTo(config)
	mock, err := awscloud.Start(o.ctx, io.Discard)
	o.Expect(err).NotTo(HaveOccurred())
	b.Cleanup(mock.Stop)
	bridge, err := o.Bridge(strings.TrimPrefix(mock.Endpoint, "http://"))
	o.Expect(err).NotTo(HaveOccurred())
	b.Cleanup(func() { bridge.Close() })
	o.account, o.policy = mock.NewAccount(func(err error) { b.Error(err) }), fleet.Policy("observe", corev1.PodSpec{})
	o.policy.Spec.Mode, o.policy.Spec.Steps = v1alpha1.ModeObserve, []v1alpha1.Step{
		{Name: "cloud", Cloud: &v1alpha1.CloudStep{Endpoint: strings.Replace(bridge.URL(), "https", "http", 1)}},
	}
	return o
}

func (o *observed) countRequestsTo(config *rest.Config) {
	target, _ := url.Parse(config.Host)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, _ = rest.TransportFor(config)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		o.shootRequests.Add(1)
		proxy.ServeHTTP(w, request)
	}))
	o.b.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	file := filepath.Join(o.b.TempDir(), "kubeconfig")
	o.Expect(localcluster.WriteKubeconfig(&rest.Config{Host: server.URL, TLSClientConfig: rest.TLSClientConfig{
		CAData: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
	}}, file)).To(Succeed())
	o.kubeconfig, _ = os.ReadFile(file)
}

func (o *observed) create(name, policy string) (*fleet.Member, error) {
	member := o.Member(fleet.Gardener, name, policy)
	member.Shoot.Spec.Provider.Type, member.Shoot.Spec.Region = "aws", awscloud.Region
	addWorkersAndStatus(member.Shoot)
	meta := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: member.Holder.GetNamespace(), Name: name}
	}
	pod := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"a": "b"}},
		Spec:       fleet.Shell("true"),
	}
	pod.Spec.RestartPolicy = ""
	return member, errors.Join(
		member.Create(o.ctx),
		o.Client.Create(o.ctx, &corev1.Secret{ObjectMeta: meta("cloudprovider"), StringData: o.account.Credentials()}),
		o.Client.Create(
			o.ctx,
			&corev1.Secret{ObjectMeta: meta("gardener-internal"), Data: map[string][]byte{"kubeconfig": o.kubeconfig}},
		),
		o.Client.Create(o.ctx, &appsv1.Deployment{ObjectMeta: meta("kube-apiserver"), Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: pod.Labels}, Template: pod,
		}}),
	)
}

func BenchmarkObservedDeletion(b *testing.B) {
	o := newObserved(b)
	s, controller := o.newStopwatch(), o.launch()
	o.Expect(o.Client.Create(o.ctx, o.policy)).To(Succeed())
	taken := map[string]samples{}
	for i := range 5 {
		for _, policy := range []string{"observe", "none"} {
			o.account.PlantInfrastructure(fmt.Sprint("shoot--dev--", policy, i))
			member, err := o.create(fmt.Sprint(policy, i), policy)
			o.Expect(err).NotTo(HaveOccurred())
			if policy == "observe" {
				// The first check may have come before the Secret.
				o.Expect(o.Client.Patch(o.ctx, o.policy, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"maxConcurrent":%d}}`, 10+i)))).
					To(Succeed())
				o.Eventually(member.Teardown).WithArguments(o.ctx).Should(HaveField("Status.CloudAccounts", HaveLen(1)))
			}
			o.Expect(member.Mark(o.ctx)).To(Succeed())
			o.awaitQuiet(controller)
			taken[policy] = append(taken[policy], s.wave([]*fleet.Member{member}, o.delete))
			o.Expect(member.Teardown(o.ctx)).To(HaveField("Status.Phase", v1alpha1.PhaseSucceeded))
		}
	}
	added := (taken["observe"].median() - taken["none"].median()) / 1000
	judge("What observing adds to the deletion of a clean Shoot", "At most 10 s", added <= 10,
		"%.1f s; without a policy it takes %.0f ms", added, taken["none"].median())
}

// BenchmarkObservedFleet records each Shoot's account itself, so that no pod has to find it.
func BenchmarkObservedFleet(b *testing.B) {
	const count, volumes = 1000, 10
	o := newObserved(b)
	for i := range volumes {
		o.Expect(o.inside.Create(o.ctx, &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("pvc-", uuid.NewUUID())}, Spec: corev1.PersistentVolumeSpec{
			Capacity: corev1.ResourceList{
				"storage": resource.MustParse("1Gi"),
			},
			AccessModes: []corev1.PersistentVolumeAccessMode{"ReadWriteOnce"},
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: "ebs.csi.aws.com", VolumeHandle: fmt.Sprintf("vol-%017x", i)},
			},
		}})).
			To(Succeed())
	}
	controller, members := o.launch(), make([]*fleet.Member, count)
	o.each(count, func(i int) (err error) {
		members[i], err = o.create(fmt.Sprint("shoot", i), "observe")
		return err
	})
	asController, err := localcluster.NewClient(o.AsController)
	o.Expect(err).NotTo(HaveOccurred())
	o.Eventually(o.metric).WithArguments(controller, "teardown_teardowns", `phase="Armed"`).Should(BeEquivalentTo(count))
	o.awaitQuiet(controller)
	o.each(count, func(i int) error {
		teardown, err := members[i].Teardown(o.ctx)
		teardown.Status.CloudAccounts = []v1alpha1.CloudAccount{{
			Step: "observe/cloud", Account: o.account.ID, ClusterID: teardown.Spec.Cluster.TechnicalID(),
			Match: v1alpha1.CloudSeen, RecordedAt: metav1.Now(),
		}}
		return errors.Join(err, asController.Status().Update(o.ctx, &teardown))
	})
	o.Expect(o.Client.Create(o.ctx, o.policy)).To(Succeed())
	o.Eventually(func() ([]v1alpha1.Teardown, error) {
		var list v1alpha1.TeardownList
		err := o.Client.List(o.ctx, &list)
		return list.Items, err
	}).WithPolling(10 * time.Second).Should(HaveEach(HaveField("Status.Inventory", And(Not(BeNil()), HaveField("Assets", HaveLen(volumes))))))
	o.awaitQuiet(controller)
	arming, shootBefore, stored := o.peak(controller), o.shootRequests.Load(), o.storedWrites()
	perList := float64(shootBefore) / count

	// After this restart each Shoot is checked once, and listed once, as if its interval had passed.
	controller.Kill()
	controller = o.launch(
		"--inventory-interval=" + (time.Since(o.policy.CreationTimestamp.Time) + 20*time.Second).String(),
	)
	o.Eventually(o.shootRequests.Load).Should(BeNumerically(">=", 2*shootBefore))
	lists := float64(o.shootRequests.Load()-shootBefore) / perList

	peak, writes := max(arming, o.peak(controller)), o.storedWrites()-stored
	judge(
		fmt.Sprintf("%d observed Shoots with %d volumes each", count, volumes),
		"200 MiB, no writes",
		peak <= 200 && writes == 0,
		"Peak %.0f MiB; %.0f writes for a restart and %.0f lists",
		peak,
		writes,
		lists,
	)
	const listsPerHour = 6
	addRow(
		"Requests for one observed Shoot in an hour",
		fmt.Sprintf(
			"%.0f to the seed, %.0f to the Shoot, %d to the cloud",
			listsPerHour*(o.metric(controller, "rest_client_requests_total", `host="`+strings.TrimPrefix(o.AsController.Host, "https://")+`"`))/lists,
			listsPerHour*perList,
			len(o.account.Calls()),
		),
		"",
		"",
	)
}
