//go:build !openstack

package openstackcloud

const realServers, parallelTests = false, "64"
