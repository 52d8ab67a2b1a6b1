# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- body:
    fileShares:
    - capacityGb: "1024"
      name: vol1
    labels:
      k8s-cluster-name: shoot--shop--prod
      kubernetes_io_created-for_pv_name: pv--935fc56e-52be-03d6-9f5a-82054fca92d0
      kubernetes_io_created-for_pvc_name: files
      kubernetes_io_created-for_pvc_namespace: shop
      storage_gke_io_created-by: filestore_csi_storage_gke_io
    networks:
    - connectMode: DIRECT_PEERING
      modes:
      - MODE_IPV4
      network: shoot--shop--prod
    protocol: NFS_V3
    tier: BASIC_HDD
  request: POST /v1beta1/projects/{project}/locations/europe-west1-b/instances?instanceId=pv--935fc56e-52be-03d6-9f5a-82054fca92d0
- body:
    labels:
      k8s-cluster-name: shoot--shop--prod
      storage_gke_io_created-by: filestore_csi_storage_gke_io
      storage_gke_io_created-for_csi_snapshot_name: snapshot-54959dbb-196a-eeee-b1f9-66e35e071b2b
    sourceFileShare: vol1
    sourceInstance: projects/{project}/locations/europe-west1-b/instances/pv--935fc56e-52be-03d6-9f5a-82054fca92d0
  request: POST /v1beta1/projects/{project}/locations/europe-west1/backups?backupId=snapshot-54959dbb-196a-eeee-b1f9-66e35e071b2b
- body:
    fileShares:
    - capacityGb: "1024"
      name: vol1
    labels:
      k8s-cluster-name: shoot--shop--prod-2
      kubernetes_io_created-for_pv_name: pv--fe8abf37-e639-40a7-e92d-51054e083300
      kubernetes_io_created-for_pvc_name: files
      kubernetes_io_created-for_pvc_namespace: shop
      storage_gke_io_created-by: filestore_csi_storage_gke_io
    networks:
    - connectMode: DIRECT_PEERING
      modes:
      - MODE_IPV4
      network: shoot--shop--prod-2
    protocol: NFS_V3
    tier: BASIC_HDD
  request: POST /v1beta1/projects/{project}/locations/europe-west1-b/instances?instanceId=pv--fe8abf37-e639-40a7-e92d-51054e083300
- body:
    labels:
      k8s-cluster-name: shoot--shop--prod-2
      storage_gke_io_created-by: filestore_csi_storage_gke_io
      storage_gke_io_created-for_csi_snapshot_name: snapshot-0c5ea7cd-af50-57fc-5ff2-48c3e4859ae7
    sourceFileShare: vol1
    sourceInstance: projects/{project}/locations/europe-west1-b/instances/pv--fe8abf37-e639-40a7-e92d-51054e083300
  request: POST /v1beta1/projects/{project}/locations/europe-west1/backups?backupId=snapshot-0c5ea7cd-af50-57fc-5ff2-48c3e4859ae7
deleted:
- locations/europe-west1-b/instances/pv--935fc56e-52be-03d6-9f5a-82054fca92d0
- locations/europe-west1/backups/snapshot-54959dbb-196a-eeee-b1f9-66e35e071b2b
