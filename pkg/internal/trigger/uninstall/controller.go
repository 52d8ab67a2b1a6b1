package uninstall

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	stopTimeout    = 2 * time.Minute
	restartTimeout = 20 * time.Second
)

// stopController always gives the way back, which works after the context has ended too.
func (u Uninstaller) stopController(ctx context.Context) (restart func() error, _ error) {
	deployment := &appsv1.Deployment{}
	if err := u.Client.Get(ctx, u.Controller, deployment); err != nil {
		return func() error { return nil }, client.IgnoreNotFound(err)
	}
	replicas := ptr.Deref(deployment.Spec.Replicas, 1)
	selector := client.MatchingLabels(deployment.Spec.Selector.MatchLabels)
	scale := func(ctx context.Context, replicas int32) error {
		patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas))
		return u.Client.SubResource("scale").Patch(ctx, deployment, patch, client.WithSubResourceBody(&autoscalingv1.Scale{}))
	}
	restart = func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restartTimeout)
		defer cancel()
		return wait.PollUntilContextCancel(ctx, time.Second, true,
			func(ctx context.Context) (bool, error) { return scale(ctx, replicas) == nil, nil })
	}
	if err := scale(ctx, 0); err != nil {
		return restart, err
	}
	if err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, stopTimeout, true,
		func(ctx context.Context) (bool, error) {
			var pods corev1.PodList
			err := u.Client.List(ctx, &pods, client.InNamespace(u.Controller.Namespace), selector)
			return !slices.ContainsFunc(pods.Items, mayRun), err
		}); err != nil {
		return restart, fmt.Errorf("waiting for the controller's pods to stop: %w", err)
	}
	return restart, nil
}

func mayRun(pod corev1.Pod) bool {
	return pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
}
