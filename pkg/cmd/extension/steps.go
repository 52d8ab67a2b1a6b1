package extension

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/fence"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/http"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/job"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/loadbalancer"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/pod"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/sweep"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/volume"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/gardener"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

func newSteps(ctx context.Context, mgr manager.Manager, o *options, environment workload.Environment) (step.Kinds, error) {
	routes := reach.Routes{}
	if o.gardenerTrigger {
		gardener.Route(routes, mgr.GetClient(), mgr.GetAPIReader())
	}
	for _, kind := range o.kinds {
		kind.Route(routes, environment.Inputs)
	}
	builtIn := builtin.Environment{Archive: environment.Archive, Inputs: environment.Inputs, Dying: routes.Config, Host: mgr.GetConfig()}
	jobs, err := job.New(ctx, environment, mgr.GetCache())
	return step.Kinds{
		plan.Pod:           pod.New(environment),
		plan.Job:           jobs,
		plan.Fence:         builtIn.Step(fence.Work),
		plan.Sweep:         builtIn.Step(sweep.New(o.workNamespace, o.manager.LeaderElectionNamespace)),
		plan.LoadBalancers: builtIn.Step(loadbalancer.Work),
		plan.Volumes:       builtIn.Step(volume.Work),
		plan.HTTP:          builtIn.Step(http.Work),
	}, err
}

func newEnvironment(ctx context.Context, mgr manager.Manager, o *options) (workload.Environment, error) {
	clientset, err := kubernetes.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return workload.Environment{}, err
	}
	pods, err := mgr.GetCache().GetInformer(ctx, &corev1.Pod{})
	if err != nil {
		return workload.Environment{}, err
	}
	runner, err := podrunner.New(clientset, pods)
	return workload.Environment{
		Runner:        runner,
		Client:        mgr.GetClient(),
		APIReader:     mgr.GetAPIReader(),
		Inputs:        inputs.Store{Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Namespace: o.workNamespace},
		Archive:       step.Archive{Client: mgr.GetClient(), Namespace: o.workNamespace},
		WorkNamespace: o.workNamespace,
	}, err
}
