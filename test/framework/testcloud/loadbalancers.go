package testcloud

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	cloudprovider "k8s.io/cloud-provider"
)

// NoAddress is an annotation. The load balancer of a Service that has it never gets an address.
const NoAddress = "testcloud.example.com/no-address"

// provider has load balancers and nothing else, which is all that the service controller asks for.
type provider struct {
	cloudprovider.Interface

	cloud *Cloud
}

func (provider) ProviderName() string { return "testcloud" }

func (p provider) LoadBalancer() (cloudprovider.LoadBalancer, bool) { return balancer{p.cloud}, true }

type balancer struct{ *Cloud }

func (balancer) GetLoadBalancerName(_ context.Context, _ string, service *corev1.Service) string {
	return string(service.UID)
}

func (b balancer) GetLoadBalancer(
	_ context.Context, _ string, service *corev1.Service,
) (*corev1.LoadBalancerStatus, bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	found, exists := b.loadBalancers[string(service.UID)]
	return statusOf(found), exists, nil
}

func (b balancer) EnsureLoadBalancer(
	_ context.Context, _ string, service *corev1.Service, _ []*corev1.Node,
) (*corev1.LoadBalancerStatus, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	key := string(service.UID)
	if _, exists := b.loadBalancers[key]; !exists {
		made := thing{namespace: service.Namespace}
		if b.made++; service.Annotations[NoAddress] == "" {
			made.id = fmt.Sprintf("lb-%d.testcloud.example.com", b.made)
		}
		b.loadBalancers[key] = made
	}
	return statusOf(b.loadBalancers[key]), nil
}

func (balancer) UpdateLoadBalancer(context.Context, string, *corev1.Service, []*corev1.Node) error {
	return nil
}

func (b balancer) EnsureLoadBalancerDeleted(ctx context.Context, _ string, service *corev1.Service) error {
	return b.remove(ctx, b.loadBalancers, string(service.UID))
}

func statusOf(loadBalancer thing) *corev1.LoadBalancerStatus {
	if loadBalancer.id == "" {
		return &corev1.LoadBalancerStatus{}
	}
	return &corev1.LoadBalancerStatus{Ingress: []corev1.LoadBalancerIngress{{Hostname: loadBalancer.id}}}
}
