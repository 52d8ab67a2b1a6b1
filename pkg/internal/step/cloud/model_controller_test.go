package cloud

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/apply"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/volume"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

func init() {
	step.Register(Kind)
	step.Register(volume.Kind)
}

// world runs the real inventory, step and tool on synctest's clock. It stands in for the API servers, the clouds, the
// kubelet and the engine.
type world struct {
	t *testing.T

	mutex     sync.Mutex
	resources []*resource
	clusters  []*cluster
	// failing makes the listings of kinds fail. The pod dies at the call that brings killAtCall to zero.
	failing    map[api.Kind]error
	killAtCall int
	podStart   time.Duration
	// controller ends with a crash.
	controller context.Context
	crash      func()

	moves   []string
	counts  map[string]int
	running sync.WaitGroup
}

func inWorld(t *testing.T, test func(w *world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, failing: map[api.Kind]error{}, counts: map[string]int{}, podStart: time.Second}
		w.controller, w.crash = context.WithCancel(t.Context())
		t.Cleanup(func() {
			w.running.Wait()
			time.Sleep(time.Minute) // the last watches end
		})
		test(w)
	})
}

func (w *world) failf(format string, args ...any) {
	w.t.Errorf("%s\nafter: %s", fmt.Sprintf(format, args...), strings.Join(w.moves, "\n"))
}

func (w *world) locked(do func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	do()
}

func (w *world) pass(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

// newCluster has a machine, and steps that are written in YAML. The first is the cloud step.
func (w *world) newCluster(id string, steps ...string) *cluster {
	c := &cluster{
		world:         w,
		id:            id,
		name:          fmt.Sprint(id, "-", len(w.clusters)),
		credentials:   home,
		stopInventory: func() {},
	}
	for i, written := range steps {
		c.steps = append(c.steps, v1alpha1.Step{Name: fmt.Sprint("step", i)})
		if err := yaml.UnmarshalStrict([]byte(written), &c.steps[i]); err != nil {
			w.t.Fatal(err)
		}
	}
	c.api, c.teardown = newAPIServer(
		c.name,
	), &v1alpha1.Teardown{
		ObjectMeta: metav1.ObjectMeta{Name: c.name, UID: types.UID(c.name)},
	}
	c.teardown.Spec.Cluster = v1alpha1.Cluster{
		Name: c.name, CreationTimestamp: new(cloudresource.Seconds(time.Now())),
		Shoot: &v1alpha1.Shoot{Provider: "openstack", Region: home.Region, TechnicalID: id},
	}
	c.teardown.Status.Inventory = &v1alpha1.Inventory{}
	w.locked(func() {
		c.plant(api.Machine, "machine-of-"+c.name)
		w.clusters = append(w.clusters, c)
	})
	return c
}

func (c *cluster) saved() (teardown *v1alpha1.Teardown) {
	c.locked(func() { teardown = c.teardown.DeepCopy() })
	return teardown
}

// keepInventory starts the inventory anew, as the controller does when a cluster's state changes.
func (c *cluster) keepInventory() {
	c.stopInventory()
	synctest.Wait()
	teardown := c.saved()
	if teardown.Status.Phase.Ended() || teardown.Spec.Cluster.Hibernated() {
		return
	}
	var ctx context.Context
	ctx, c.stopInventory = context.WithCancel(c.controller)
	c.running.Go(func() {
		_ = inventory.NewRecorder(c.routes(), 5*time.Minute).Keep(ctx, teardown, func(taken v1alpha1.Inventory) {
			c.locked(func() { c.teardown.Status.Inventory = taken.DeepCopy() })
		})
	})
	synctest.Wait()
}

func (c *cluster) beginDeletion() {
	c.locked(func() {
		now := new(cloudresource.Seconds(time.Now()))
		c.teardown.Spec.Cluster.DeletionTimestamp, c.teardown.Status.StartedAt = now, now
		c.teardown.Spec.Cluster.Shoot.Hibernated, c.teardown.Status.Phase = false, v1alpha1.PhaseRunning
		for _, definition := range c.steps {
			c.teardown.Status.Steps = append(c.teardown.Status.Steps, v1alpha1.StepStatus{Policy: "p", Name: definition.Name})
		}
	})
	c.keepInventory()
}

// runVolumesStep saves the record of a step that keeps every snapshot.
func (c *cluster) runVolumesStep() {
	listed, _ := inventory.ListNow(c.t.Context(), c.routes(), c.saved())
	listed.Assets = slices.DeleteFunc(
		listed.Assets,
		func(resource v1alpha1.Asset) bool { return resource.Kind != v1alpha1.AssetSnapshot },
	)
	for i := range listed.Assets {
		listed.Assets[i].State = v1alpha1.AssetKept
	}
	saved := cloudresource.NewSet(cloudresource.Rules{Deleting: true}, listed.Assets, "").Save()
	c.locked(func() {
		c.teardown.Status.Steps[1].Record = &v1alpha1.Record{Assets: saved.Assets, OmitsKept: saved.OmitsKept}
	})
}

// destroy is what the platform does once a hold is released.
func (c *cluster) destroy() {
	c.api.setDown(true)
	c.locked(func() {
		for _, r := range c.resources {
			r.gone = r.gone || r.owner == c && r.Kind == api.Machine
		}
		c.objects, c.destroyedAt = nil, cmp.Or(c.destroyedAt, time.Now())
	})
}

func (c *cluster) finishFirstStage() {
	c.locked(func() { c.teardown.Status.FirstStageFinishedAt = new(cloudresource.Seconds(time.Now())) })
	c.destroy()
	c.pass(time.Minute)
	c.locked(func() { c.teardown.Spec.SecondHold = &v1alpha1.SecondHold{InfrastructureGoneAt: new(metav1.Now())} })
}

func (c *cluster) release() {
	c.locked(func() { c.teardown.Status.Phase, c.ended = v1alpha1.PhaseIncomplete, true })
	c.destroy()
}

// restart loses all that is not saved. Pods go on.
func (w *world) restart() {
	w.locked(func() {
		w.crash()
		w.controller, w.crash = context.WithCancel(w.t.Context())
	})
	for _, c := range w.clusters {
		c.keepInventory()
	}
}

type route struct {
	clusteraccess.Off

	api *apiServer
}

func (r route) Config(context.Context, *v1alpha1.Teardown) (*rest.Config, error) {
	return &rest.Config{Host: "http://cluster.invalid", Transport: r.api}, nil
}

func (c *cluster) routes() clusteraccess.Routes { return clusteraccess.Routes{"": route{api: c.api}} }

// host has the Teardowns.
type host struct {
	client.Client

	*world
}

func (h host) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	h.locked(func() { h.named(key.Name).DeepCopyInto(into.(*v1alpha1.Teardown)) })
	return nil
}

func (h host) named(name string) *v1alpha1.Teardown {
	return h.clusters[slices.IndexFunc(h.clusters, func(c *cluster) bool { return c.name == name })].teardown
}

func (h host) List(_ context.Context, into client.ObjectList, _ ...client.ListOption) error {
	list := into.(*v1alpha1.TeardownList)
	h.locked(func() {
		for _, c := range h.clusters {
			list.Items = append(list.Items, *c.teardown.DeepCopy())
		}
	})
	return nil
}

func (h host) Status() client.SubResourceWriter { return hostStatus{host: h} }

type hostStatus struct {
	client.SubResourceWriter

	host host
}

func (s hostStatus) Update(_ context.Context, object client.Object, _ ...client.SubResourceUpdateOption) error {
	s.host.locked(func() {
		s.host.named(object.GetName()).Status.CloudAccounts = object.(*v1alpha1.Teardown).DeepCopy().Status.CloudAccounts
	})
	return nil
}

// attempt is the journal and the pods of one attempt.
type attempt struct {
	step.Journal

	cluster *cluster
	scope   step.Scope
	index   int
	saved   v1alpha1.Attempt
	pods    map[string]*pod
	// report is the last one that a pod has given.
	report api.Report
}

type pod struct {
	request api.Request
	cancel  func()
	done    chan struct{}
	answer  answer
}

func (a *attempt) Save(_ context.Context, record v1alpha1.Record) error {
	a.cluster.locked(func() { a.cluster.teardown.Status.Steps[a.index].Record = &record })
	return nil
}

func (a *attempt) startedWith(_ context.Context, suffix string) (*api.Request, error) {
	if p := a.pods[suffix]; p != nil {
		return &p.request, nil
	}
	return nil, nil
}

func (a *attempt) ask(ctx context.Context, suffix string, request api.Request, stop <-chan struct{}) (answer, error) {
	if a.pods[suffix] == nil {
		a.pods[suffix] = a.cluster.startPod(throughJSON(request))
		a.saved.Objects = append(a.saved.Objects, v1alpha1.Object{Name: a.scope.Meta("", suffix).Name})
	}
	p := a.pods[suffix]
	select {
	case <-ctx.Done():
	case <-stop:
	case <-p.done:
	}
	if ctx.Err() != nil {
		return answer{}, ctx.Err()
	}
	p.cancel()
	<-p.done
	a.report = p.answer.report
	return p.answer, nil
}

func throughJSON[T any](sent T) (received T) {
	encoded, _ := json.Marshal(sent)
	_ = json.Unmarshal(encoded, &received)
	return received
}

func (c *cluster) startPod(request api.Request) *pod {
	ctx, cancel := context.WithCancel(c.t.Context())
	p, view := &pod{request: request, cancel: cancel, done: make(chan struct{})}, cloudView{world: c.world, cluster: c}
	p.answer.Outcome, p.answer.unreadable = podrunner.Interrupted, errors.New("the pod ended without a report")
	var delay time.Duration
	c.locked(func() { view.kill, view.location, delay = cancel, c.credentials, c.podStart })
	c.running.Go(func() {
		defer close(p.done)
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
		report, err := apply.Job{
			Request: request,
			Log:     func(string) {},
			Connect: func(context.Context) []provider.Place {
				if len(request.Regions) > 0 && request.Regions[0] != home.Region {
					view.location.Region = request.Regions[0]
				}
				return []provider.Place{provider.PlaceOf(view)}
			},
		}.Run(ctx)
		if ctx.Err() == nil {
			p.answer = answer{report: throughJSON(report.With(err))}
			p.answer.Outcome, p.answer.ExitCode = podrunner.Succeeded, new(int32(0))
		}
	})
	return p
}

func (c *cluster) newTask(index int, purpose step.Purpose, a *attempt) (runner, step.Attempt) {
	r := runner{Runner: workload.Runner{Environment: step.Environment{
		Client: host{world: c.world}, APIReader: host{world: c.world}, Routes: c.routes(),
		Plan: func(context.Context, *v1alpha1.Teardown) (work plan.Plan, _ error) {
			for _, definition := range c.steps {
				work.Steps = append(
					work.Steps,
					plan.Step{ID: plan.StepID{Policy: "p", Name: definition.Name}, Definition: definition},
				)
			}
			return work, nil
		},
	}}}
	r.execute = func(ctx context.Context, _ step.Attempt, work func(context.Context, tool) (answer, error)) (v1alpha1.Result, *answer, error) {
		said, err := work(ctx, a)
		return v1alpha1.Result{
			Outcome: v1alpha1.Outcome(said.Outcome),
			Message: said.Message,
			Details: &v1alpha1.Details{},
		}, &said, err
	}
	a.scope = step.Scope{Teardown: c.saved(), Step: plan.StepID{Policy: "p", Name: c.steps[index].Name}, Number: 1}
	made := step.Attempt{Definition: c.steps[index], Saved: a.saved, Journal: a, Purpose: purpose}
	if purpose != 0 {
		a.scope.Number = -1
	} else if record := a.scope.Teardown.Status.Steps[index].Record; record != nil {
		made.Record = *record
	}
	made.Scope = a.scope
	return r, made
}

func (c *cluster) newAttempt(index int) *attempt {
	return &attempt{Journal: step.UnsavedJournal(func(string) {}), cluster: c, index: index, pods: map[string]*pod{}}
}

func (c *cluster) checkReadiness(index int) v1alpha1.Result {
	r, attempt := c.newTask(index, step.ForReadiness, c.newAttempt(index))
	task, err := r.newTask(attempt)
	if err != nil {
		return step.Failed(err)
	}
	result, _ := task.rehearse(c.t.Context())
	return result
}

// runStep carries out one attempt, through any number of restarts, and holds its result to the truth.
func (c *cluster) runStep(index int) v1alpha1.Result {
	a := c.newAttempt(index)
	for c.t.Context().Err() == nil {
		var ctx context.Context
		c.locked(func() { ctx, c.cleared = c.controller, true })
		r, attempt := c.newTask(index, 0, a)
		if result, err := r.Run(ctx, attempt); err == nil && ctx.Err() == nil {
			c.locked(func() { c.checkResult(result, a.report) })
			return result
		}
		time.Sleep(time.Second)
	}
	return v1alpha1.Result{}
}
