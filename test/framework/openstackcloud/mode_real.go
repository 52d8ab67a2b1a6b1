//go:build openstack

package openstackcloud

// Each server answers one request at a time, so more tests would only queue.
const realServers, parallelTests = true, "12"
