package faults

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// offboarding is what a teardown with every feature needs: a cloud, a receiver of notifications, somebody who
// approves, and the platform between the stages. The clusters with two stages have such a teardown.
type offboarding struct {
	*trial

	account  *awscloud.Account
	endpoint string
	// disks holds the ID of each cluster's leaked disk, by the cluster's name.
	disks sync.Map
	// told holds each notification that has arrived.
	told sync.Map
}

type notification struct{ cluster, event string }

// newOffboarding comes before any controller is launched.
func (tr *trial) newOffboarding() *offboarding {
	mock, err := awscloud.Start(tr.ctx, io.Discard)
	tr.Expect(errors.Join(err, host.LoadCloudTool(tr.ctx))).To(Succeed())
	tr.t.Cleanup(mock.Stop)
	listener, err := host.Node.Listen()
	tr.Expect(err).NotTo(HaveOccurred())
	bridge := localcluster.NewBridge(listener, strings.TrimPrefix(mock.Endpoint, "http://"))
	tr.t.Cleanup(func() { bridge.Close() })
	o := &offboarding{
		trial: tr, account: mock.NewAccount(func(err error) { tr.t.Error(err) }),
		endpoint: "http://" + listener.Addr().String(),
	}

	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		o.told.Store(notification{path.Base(r.Header.Get("Ce-Subject")), path.Ext(r.Header.Get("Ce-Type"))[1:]}, true)
	}))
	tr.t.Cleanup(receiver.Close)
	name := strings.ToLower(tr.t.Name())
	tr.Expect(host.Client.Create(tr.ctx, secret("teardown-work", name, map[string]string{"url": receiver.URL}))).
		To(Succeed())
	tr.flags = append(tr.flags, fmt.Sprintf(
		`--notify={"name": %q, "secret": %[1]q, "format": "CloudEvents", "events": ["WaitingForApproval", "Succeeded"]}`,
		name))
	return o
}

func secret(namespace, name string, data map[string]string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, StringData: data}
}

// createPolicy has the call log's steps. With two stages, it first waits for approval, cleans the cloud after the
// first of them, and runs the last after the infrastructure.
func (o *offboarding) createPolicy(name string, stages int) {
	policy := fleet.Policy(name, fleet.Shell(o.callLog.script()), steps...)
	if stages == 2 {
		policy.Spec.Steps[len(steps)-1].Stage = v1alpha1.StageAfterInfrastructure
		policy.Spec.Steps = append(policy.Spec.Steps,
			v1alpha1.Step{Name: "sign-off", Approval: &v1alpha1.ApprovalStep{}},
			v1alpha1.Step{Name: "leaks", DependsOn: steps[:1], Cloud: &v1alpha1.CloudStep{
				Action: v1alpha1.CloudDelete, Provider: "aws", Region: awscloud.Region, Endpoint: o.endpoint,
				ClusterID: "${cluster.name}", Credentials: &v1alpha1.CloudCredentials{Secret: "${cluster.name}-cloud"},
				Kinds: []string{"Volume"}, Disks: v1alpha1.CloudDisksAll,
			}})
	}
	o.Expect(host.Client.Create(o.ctx, policy)).To(Succeed())
}

func (o *offboarding) member(trigger fleet.Trigger, name, policy string, stages int) *fleet.Member {
	member := host.Member(trigger, name, policy)
	if member.Shoot != nil {
		member.Shoot.Patience = patience
	}
	if stages == 2 {
		o.callLog.noteInfrastructure(member.WithInfrastructure(), true)
		o.callLog.noteApproval(member, false)
	}
	return member
}

// plantDisk comes after the member's creation, because a disk that is older than its cluster is spared.
func (o *offboarding) plantDisk(member *fleet.Member) {
	o.disks.Store(member.Name, o.account.PlantVolume(member.Name, "data"))
}

func (o *offboarding) hasDisk(member *fleet.Member) bool {
	disk, _ := o.disks.Load(member.Name)
	return o.account.Exists(disk.(string))
}

func (o *offboarding) wasTold(member *fleet.Member, event string) bool {
	_, told := o.told.Load(notification{member.Name, event})
	return told
}

// retry outlasts an API server that restarts.
func (tr *trial) retry(do func(context.Context) error) (last error) {
	if wait.PollUntilContextTimeout(tr.ctx, time.Second, patience, true, func(ctx context.Context) (bool, error) {
		last = do(ctx)
		return last == nil, nil
	}) == nil {
		return nil
	}
	return errors.Join(last, tr.ctx.Err())
}

func (tr *trial) await(member *fleet.Member, what string, reached func(v1alpha1.Teardown) bool) error {
	return tr.retry(func(ctx context.Context) error {
		teardown, err := member.Teardown(ctx)
		if err == nil && !reached(teardown) {
			return fmt.Errorf("waiting for %s: %s", what, teardown.Status.Message)
		}
		return err
	})
}

// escort does all that a deleted cluster with two stages waits for.
func (o *offboarding) escort(member *fleet.Member) error {
	if !member.Staged {
		return nil
	}
	isTold := func(v1alpha1.Teardown) bool { return o.wasTold(member, "waitingforapproval") }
	if err := o.await(member, "a notification", isTold); err != nil {
		return err
	}
	if err := o.retry(func(ctx context.Context) error { return o.approve(ctx, member) }); err != nil {
		return err
	}
	if err := o.await(member, "the first release", func(v1alpha1.Teardown) bool {
		gone, err := member.FirstHoldIsGone(o.ctx)
		return gone && err == nil
	}); err != nil {
		return err
	}
	if o.callLog.judgeRelease(member.Name, steps[0]); o.hasDisk(member) {
		return errors.New("early release, with a disk")
	}
	isBetweenStages := func(teardown v1alpha1.Teardown) bool { return teardown.Spec.SecondHold.WaitingFor != "" }
	if err := o.await(member, "the second hold", isBetweenStages); err != nil {
		return err
	}
	o.callLog.noteInfrastructure(member, false)
	return o.retry(member.DeleteInfrastructure)
}

// approve brings the cloud's credentials only now. Earlier, a readiness check would run a pod in some lives only.
func (o *offboarding) approve(ctx context.Context, member *fleet.Member) error {
	credentials := secret(member.Holder.GetNamespace(), member.Name+"-cloud", o.account.Credentials())
	teardown, err := member.Teardown(ctx)
	if err := errors.Join(err, client.IgnoreAlreadyExists(host.Client.Create(ctx, credentials))); err != nil ||
		len(teardown.Spec.Overrides) > 0 {
		return err
	}
	o.callLog.noteApproval(member, true)
	return tools.Run(host.Command(ctx, "kubectl-teardown", "approve", teardown.Name, "--reason=planned", "--yes"))
}

// inBackground does something for each member. The function that it returns waits for all.
func (tr *trial) inBackground(members []*fleet.Member, do func(*fleet.Member) error) (wait func()) {
	var running sync.WaitGroup
	for _, member := range members {
		running.Go(func() {
			if err := do(member); err != nil && tr.ctx.Err() == nil {
				tr.t.Errorf("%s: %v", member.Name, err)
			}
		})
	}
	tr.t.Cleanup(running.Wait)
	return running.Wait
}

// expectOffboarded is for members that have been released.
func (o *offboarding) expectOffboarded(members ...*fleet.Member) {
	o.Expect(o.callLog.verdict(members...)).To(BeEmpty())
	for _, member := range members {
		o.Expect(o.hasDisk(member)).To(Equal(!member.Staged), "the disk of "+member.Name)
	}
	o.Eventually(func() []*fleet.Member {
		return slices.DeleteFunc(slices.Clone(members), func(m *fleet.Member) bool { return o.wasTold(m, "succeeded") })
	}).Should(BeEmpty(), "without a notification")
}
