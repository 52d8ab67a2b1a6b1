# The least role with which teardown-cloud can list. Without --dns-zone it needs no permission of dns.
# Without those of file and container, the report says that Filestore and GKE were not asked.
#
#   gcloud iam roles create teardownReport --project PROJECT --file gcp-report-role.yaml
title: Teardown report
stage: GA
includedPermissions:
- compute.addresses.list
- compute.backendServices.list
- compute.disks.list
- compute.firewalls.list
- compute.forwardingRules.list
- compute.globalAddresses.list
- compute.globalForwardingRules.list
- compute.healthChecks.list
- compute.httpHealthChecks.list
- compute.images.list
- compute.instanceGroups.list
- compute.instances.list
- compute.instantSnapshots.list
- compute.networkEndpointGroups.get
- compute.networkEndpointGroups.list
- compute.networks.list
- compute.projects.get
- compute.regionBackendServices.list
- compute.regionHealthChecks.list
- compute.regionSslCertificates.list
- compute.regionTargetHttpProxies.list
- compute.regionTargetHttpsProxies.list
- compute.regionUrlMaps.list
- compute.routes.list
- compute.snapshots.list
- compute.sslCertificates.list
- compute.subnetworks.list
- compute.targetHttpProxies.list
- compute.targetHttpsProxies.list
- compute.targetPools.list
- compute.urlMaps.list
- container.clusters.list
- dns.managedZones.list
- dns.resourceRecordSets.list
- file.backups.list
- file.instances.list
