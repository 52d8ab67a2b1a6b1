// Package testcloud is a cloud in memory, whose load balancers and disks can be counted. Kubernetes'
// own service controller drives its load balancers. Its disks have a stand-in for a CSI provisioner.
package testcloud

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/cloud-provider/controllers/service"
	"k8s.io/component-base/featuregate"
	controllermetrics "k8s.io/component-base/metrics/prometheus/controllers"
)

// workers outnumber the deletions that the tests stall at once.
const workers = 20

// Cloud is safe for concurrent use. It keeps things by the namespace that they were made for.
type Cloud struct {
	client kubernetes.Interface

	mu            sync.Mutex
	made          int
	loadBalancers map[string]thing
	disks         map[string]thing
	stalled       map[string]chan struct{}
	refusals      map[string]error
}

type thing struct{ namespace, id string }

// Start runs the cloud's controllers against a cluster, until the context ends.
func Start(ctx context.Context, client kubernetes.Interface) (*Cloud, error) {
	cloud := &Cloud{
		client:        client,
		loadBalancers: map[string]thing{},
		disks:         map[string]thing{},
		stalled:       map[string]chan struct{}{},
	}
	cloud.refusals = map[string]error{}
	factory := informers.NewSharedInformerFactory(client, 0)
	core := factory.Core().V1()
	controller, err := service.New(provider{cloud: cloud}, client, core.Services(), core.Nodes(), "dying",
		featuregate.NewFeatureGate())
	if err != nil {
		return nil, err
	}
	if err := cloud.reclaim(ctx, core.PersistentVolumes().Informer()); err != nil {
		return nil, err
	}
	factory.Start(ctx.Done())
	go controller.Run(ctx, workers, controllermetrics.NewControllerManagerMetrics("testcloud"))
	return cloud, nil
}

// LoadBalancers gives the addresses of those that exist.
func (c *Cloud) LoadBalancers(namespace string) []string { return c.list(c.loadBalancers, namespace) }

// Disks gives the handles of those that exist.
func (c *Cloud) Disks(namespace string) []string { return c.list(c.disks, namespace) }

func (c *Cloud) list(things map[string]thing, namespace string) (ids []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, key := range slices.Sorted(maps.Keys(things)) {
		if things[key].namespace == namespace {
			ids = append(ids, things[key].id)
		}
	}
	return ids
}

// Stall makes the deletion of a namespace's things take until resume is called.
func (c *Cloud) Stall(namespace string) (resume func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	stall := make(chan struct{})
	c.stalled[namespace] = stall
	return sync.OnceFunc(func() { close(stall) })
}

// Refuse makes every deletion of a namespace's things fail with a message.
func (c *Cloud) Refuse(namespace, message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refusals[namespace] = errors.New(message)
}

func (c *Cloud) remove(ctx context.Context, things map[string]thing, key string) error {
	c.mu.Lock()
	stall, refusal := c.stalled[things[key].namespace], c.refusals[things[key].namespace]
	c.mu.Unlock()
	if refusal != nil {
		return refusal
	}
	if stall != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-stall:
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(things, key)
	return nil
}
