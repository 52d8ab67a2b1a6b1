package extension

import (
	"context"
	"fmt"

	"github.com/gardener/gardener/pkg/utils/imagevector"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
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
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

func newSteps(ctx context.Context, mgr manager.Manager, o *options, environment workload.Environment) (step.Kinds, error) {
	builtIn := builtin.Environment{Archive: environment.Archive, Inputs: environment.Inputs, Routes: environment.Routes, Host: mgr.GetConfig()}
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
	images, _, err := imagevector.WithEnvOverride(nil, nil, imagevector.OverrideEnv)
	if err != nil {
		return workload.Environment{}, fmt.Errorf("%s: %w", imagevector.OverrideEnv, err)
	}
	store := inputs.Store{Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Namespace: o.workNamespace}
	runner, err := podrunner.New(clientset, pods)
	return workload.Environment{
		Runner:        runner,
		Client:        mgr.GetClient(),
		APIReader:     mgr.GetAPIReader(),
		Inputs:        store,
		Archive:       step.Archive{Client: mgr.GetClient(), Namespace: o.workNamespace},
		WorkNamespace: o.workNamespace,
		Routes:        newRoutes(mgr, o, store),
		PriorityClass: o.podPriorityClass,
		Images:        images,
	}, err
}
