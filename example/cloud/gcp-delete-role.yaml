# What teardown-cloud needs to delete, beside gcp-report-role.yaml.
#
#   gcloud iam roles create teardownDelete --project PROJECT --file gcp-delete-role.yaml
title: Teardown delete
stage: GA
includedPermissions:
- compute.addresses.delete
- compute.addresses.deleteInternal
- compute.backendServices.delete
- compute.disks.delete
- compute.firewalls.delete
- compute.forwardingRules.delete
- compute.globalAddresses.delete
- compute.globalForwardingRules.delete
- compute.globalOperations.get
- compute.healthChecks.delete
- compute.httpHealthChecks.delete
- compute.instanceGroups.delete
- compute.networkEndpointGroups.delete
- compute.networks.updatePolicy
- compute.regionBackendServices.delete
- compute.regionHealthChecks.delete
- compute.regionOperations.get
- compute.routes.delete
- compute.snapshots.delete
- compute.sslCertificates.delete
- compute.targetHttpProxies.delete
- compute.targetHttpsProxies.delete
- compute.targetPools.delete
- compute.urlMaps.delete
- compute.zoneOperations.get
- dns.changes.create
- dns.resourceRecordSets.create
- dns.resourceRecordSets.delete
- file.instances.delete
- file.operations.get
