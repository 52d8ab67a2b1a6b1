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
    description: '{"kubernetes.io/created-for/pv/name":"pv--e14d8318-a3c7-b081-fe41-6be1fbc6f40d","kubernetes.io/created-for/pvc/name":"restored","kubernetes.io/created-for/pvc/namespace":"shop","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    labels:
      k8s-cluster-name: shoot--shop--prod
    name: pv--e14d8318-a3c7-b081-fe41-6be1fbc6f40d
    sizeGb: "10"
    sourceSnapshot: projects/{project}/global/snapshots/snapshot-9fd4dfd2-dd13-dc2f-2123-038d7b8285d7
    type: https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/diskTypes/pd-balanced
  request: POST /compute/beta/projects/{project}/zones/europe-west1-b/disks
- body:
    description: '{"kubernetes.io/created-for/pv/name":"pv--7bce80cc-aea6-24eb-3f87-7aa8c2ce4888","kubernetes.io/created-for/pvc/name":"clone","kubernetes.io/created-for/pvc/namespace":"shop","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    labels:
      k8s-cluster-name: shoot--shop--prod
    name: pv--7bce80cc-aea6-24eb-3f87-7aa8c2ce4888
    sizeGb: "10"
    sourceDisk: projects/{project}/zones/europe-west1-b/disks/pv--634e5e2f-14c4-e9f4-01cc-54212175fb7e
    type: https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/diskTypes/pd-balanced
  request: POST /compute/beta/projects/{project}/zones/europe-west1-b/disks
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
    description: '{"kubernetes.io/created-for/pv/name":"pv--407874e0-0a9f-57c4-3a73-7ff2848f34e7","kubernetes.io/created-for/pvc/name":"restored","kubernetes.io/created-for/pvc/namespace":"shop","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    labels:
      k8s-cluster-name: shoot--shop--prod-2
    name: pv--407874e0-0a9f-57c4-3a73-7ff2848f34e7
    sizeGb: "10"
    sourceSnapshot: projects/{project}/global/snapshots/snapshot-13c42c20-6b24-8461-2ff4-c47afa3a5e1c
    type: https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/diskTypes/pd-balanced
  request: POST /compute/beta/projects/{project}/zones/europe-west1-b/disks
- body:
    description: '{"kubernetes.io/created-for/pv/name":"pv--0715fb62-c445-330c-6e7c-9d594ad28425","kubernetes.io/created-for/pvc/name":"clone","kubernetes.io/created-for/pvc/namespace":"shop","storage.gke.io/created-by":"pd.csi.storage.gke.io"}'
    labels:
      k8s-cluster-name: shoot--shop--prod-2
    name: pv--0715fb62-c445-330c-6e7c-9d594ad28425
    sizeGb: "10"
    sourceDisk: projects/{project}/zones/europe-west1-b/disks/pv--6be94891-46ee-63df-d6c9-d4724bb2b4f4
    type: https://compute.googleapis.com/compute/v1/projects/{project}/zones/europe-west1-b/diskTypes/pd-balanced
  request: POST /compute/beta/projects/{project}/zones/europe-west1-b/disks
deleted:
- global/snapshots/snapshot-9fd4dfd2-dd13-dc2f-2123-038d7b8285d7
- zones/europe-west1-b/disks/pv--634e5e2f-14c4-e9f4-01cc-54212175fb7e
- zones/europe-west1-b/disks/pv--7bce80cc-aea6-24eb-3f87-7aa8c2ce4888
- zones/europe-west1-b/disks/pv--e14d8318-a3c7-b081-fe41-6be1fbc6f40d
