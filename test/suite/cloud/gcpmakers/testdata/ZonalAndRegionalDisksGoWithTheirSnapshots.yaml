# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- body:
    description: '{"kubernetes.io/created-for/pv/name":"pv--634e5e2f-14c4-e9f4-01cc-54212175fb7e","kubernetes.io/created-for/pvc/name":"data","kubernetes.io/created-for/pvc/namespace":"shop","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    labels:
      k8s-cluster-name: shoot--shop--prod
    name: pv--634e5e2f-14c4-e9f4-01cc-54212175fb7e
    sizeGb: "10"
    type: https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/diskTypes/pd-balanced
  request: POST /compute/beta/projects/{project}/zones/europe-west1-b/disks
- body:
    description: '{"kubernetes.io/created-for/volumesnapshot/name":"data","kubernetes.io/created-for/volumesnapshot/namespace":"shop","kubernetes.io/created-for/volumesnapshotcontent/name":"snapcontent-9fd4dfd2-dd13-dc2f-2123-038d7b8285d7","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    name: snapshot-9fd4dfd2-dd13-dc2f-2123-038d7b8285d7
    sourceDisk: https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/disks/pv--634e5e2f-14c4-e9f4-01cc-54212175fb7e
  request: POST /compute/v1/projects/{project}/global/snapshots
- body:
    description: '{"kubernetes.io/created-for/pv/name":"pv--e9b6fcc4-a8de-e286-a933-a002f6512196","kubernetes.io/created-for/pvc/name":"replicated","kubernetes.io/created-for/pvc/namespace":"shop","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    labels:
      k8s-cluster-name: shoot--shop--prod
    name: pv--e9b6fcc4-a8de-e286-a933-a002f6512196
    replicaZones:
    - https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b
    - https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-c
    sizeGb: "10"
    type: https://compute.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/diskTypes/pd-balanced
  request: POST /compute/beta/projects/{project}/regions/europe-west1/disks
- body:
    description: '{"kubernetes.io/created-for/volumesnapshot/name":"replicated","kubernetes.io/created-for/volumesnapshot/namespace":"shop","kubernetes.io/created-for/volumesnapshotcontent/name":"snapcontent-2d1cd458-f8a3-8240-2c09-5b8a286e0014","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    name: snapshot-2d1cd458-f8a3-8240-2c09-5b8a286e0014
    sourceDisk: https://compute.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/disks/pv--e9b6fcc4-a8de-e286-a933-a002f6512196
  request: POST /compute/v1/projects/{project}/global/snapshots
- body:
    description: '{"kubernetes.io/created-for/pv/name":"pv--6be94891-46ee-63df-d6c9-d4724bb2b4f4","kubernetes.io/created-for/pvc/name":"data","kubernetes.io/created-for/pvc/namespace":"shop","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    labels:
      k8s-cluster-name: shoot--shop--prod-2
    name: pv--6be94891-46ee-63df-d6c9-d4724bb2b4f4
    sizeGb: "10"
    type: https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/diskTypes/pd-balanced
  request: POST /compute/beta/projects/{project}/zones/europe-west1-b/disks
- body:
    description: '{"kubernetes.io/created-for/volumesnapshot/name":"data","kubernetes.io/created-for/volumesnapshot/namespace":"shop","kubernetes.io/created-for/volumesnapshotcontent/name":"snapcontent-13c42c20-6b24-8461-2ff4-c47afa3a5e1c","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    name: snapshot-13c42c20-6b24-8461-2ff4-c47afa3a5e1c
    sourceDisk: https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/disks/pv--6be94891-46ee-63df-d6c9-d4724bb2b4f4
  request: POST /compute/v1/projects/{project}/global/snapshots
- body:
    description: '{"kubernetes.io/created-for/pv/name":"pv--5dce082d-3051-3163-45b6-0b30c9de6da5","kubernetes.io/created-for/pvc/name":"replicated","kubernetes.io/created-for/pvc/namespace":"shop","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    labels:
      k8s-cluster-name: shoot--shop--prod-2
    name: pv--5dce082d-3051-3163-45b6-0b30c9de6da5
    replicaZones:
    - https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b
    - https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-c
    sizeGb: "10"
    type: https://compute.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/diskTypes/pd-balanced
  request: POST /compute/beta/projects/{project}/regions/europe-west1/disks
- body:
    description: '{"kubernetes.io/created-for/volumesnapshot/name":"replicated","kubernetes.io/created-for/volumesnapshot/namespace":"shop","kubernetes.io/created-for/volumesnapshotcontent/name":"snapcontent-0f0eed06-252e-decf-5a00-1eb33a1e320d","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    name: snapshot-0f0eed06-252e-decf-5a00-1eb33a1e320d
    sourceDisk: https://compute.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/disks/pv--5dce082d-3051-3163-45b6-0b30c9de6da5
  request: POST /compute/v1/projects/{project}/global/snapshots
deleted:
- global/snapshots/snapshot-2d1cd458-f8a3-8240-2c09-5b8a286e0014
- global/snapshots/snapshot-9fd4dfd2-dd13-dc2f-2123-038d7b8285d7
- regions/europe-west1/disks/pv--e9b6fcc4-a8de-e286-a933-a002f6512196
- zones/europe-west1-b/disks/pv--634e5e2f-14c4-e9f4-01cc-54212175fb7e
