package extension

import (
	"context"
	"fmt"

	"github.com/gardener/gardener/pkg/utils/imagevector"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/cloud"
	_ "github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/kinds" // it registers them
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

func newStepEnvironment(
	ctx context.Context, mgr manager.Manager, o *options, triggers trigger.Environment,
) (step.Environment, error) {
	clientset, err := kubernetes.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return step.Environment{}, err
	}
	pods, err := mgr.GetCache().GetInformer(ctx, &corev1.Pod{})
	if err != nil {
		return step.Environment{}, err
	}
	images := imagevector.ImageVector{{Name: cloud.Image, Ref: &o.cloudImage}}
	images, _, err = imagevector.WithEnvOverride(images, nil, imagevector.OverrideEnv)
	if err != nil {
		return step.Environment{}, fmt.Errorf("%s: %w", imagevector.OverrideEnv, err)
	}
	runner, err := podrunner.New(clientset, pods)
	return step.Environment{
		Pods:                runner,
		Informers:           mgr.GetCache(),
		Host:                mgr.GetConfig(),
		ControllerNamespace: o.manager.LeaderElectionNamespace,
		Client:              mgr.GetClient(),
		APIReader:           mgr.GetAPIReader(),
		Inputs:              triggers.Inputs,
		Plan:                triggers.PolicyStore.Plan,
		Archive:             step.Archive{Client: mgr.GetClient(), Namespace: o.workNamespace},
		WorkNamespace:       o.workNamespace,
		Routes:              newRoutes(o.triggers, triggers),
		PriorityClass:       o.podPriorityClass,
		PullSecrets:         o.podPullSecrets,
		Images:              images,
	}, err
}
