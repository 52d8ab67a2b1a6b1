# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- body:
    description: '{"cluster-uid":"0a657442-1498-d4ab-a8ef-501a46835c78","namespace":"shop","service-name":"web","port":"443"}'
    name: k8s1-a5b002f5-shop-web-443-b8da96c9
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    networkEndpointType: GCE_VM_IP_PORT
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-7870de78
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups
- body:
    networkEndpoints:
    - instance: shoot--shop--prod-worker-z1-5d8f7-x2k4p
      ipAddress: 100.96.0.5
      port: 8443
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s1-a5b002f5-shop-web-443-b8da96c9/attachNetworkEndpoints
- body:
    description: '{"cluster-uid":"a1dd223e-10ec-9797-9da5-ce0c9a6db4e2","namespace":"shop","service-name":"web","port":"443"}'
    name: k8s1-2c0bafdc-shop-web-443-e8334133
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    networkEndpointType: GCE_VM_IP_PORT
    subnetwork: https://www.googleapis.com/compute/v1/projects/{project}/regions/europe-west1/subnetworks/subnet-8d300b48
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups
- body:
    networkEndpoints:
    - instance: shoot--shop--prod-2-worker-z1-5d8f7-x2k4p
      ipAddress: 100.96.0.5
      port: 8443
  request: POST /compute/v1/projects/{project}/zones/europe-west1-b/networkEndpointGroups/k8s1-2c0bafdc-shop-web-443-e8334133/attachNetworkEndpoints
deleted:
- zones/europe-west1-b/networkEndpointGroups/k8s1-a5b002f5-shop-web-443-b8da96c9
