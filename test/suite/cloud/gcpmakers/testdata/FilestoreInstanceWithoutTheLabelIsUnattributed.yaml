# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- body:
    fileShares:
    - capacityGb: "1024"
      name: vol1
    labels:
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
    fileShares:
    - capacityGb: "1024"
      name: vol1
    labels:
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
deleted:
- locations/europe-west1-b/instances/pv--935fc56e-52be-03d6-9f5a-82054fca92d0
