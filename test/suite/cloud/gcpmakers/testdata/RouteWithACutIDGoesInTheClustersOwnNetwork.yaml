# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- body:
    description: k8s-node-route
    destRange: 100.96.0.0/24
    name: shoot--warehouse--producti-77ec48ed-c637-935a-b959-4a3edd977251
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--warehouse--production-eu
    nextHopInstance: zones/europe-west1-b/instances/shoot--warehouse--production-eu-worker-z1-5d8f7-x2k4p
    priority: 1000
  request: POST /compute/v1/projects/{project}/global/routes
- body:
    description: k8s-node-route
    destRange: 100.96.0.0/24
    name: shoot--warehouse--producti-7fac7a71-1986-951e-5cc0-ce54e7740e50
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--warehouse--production-eu-2
    nextHopInstance: zones/europe-west1-b/instances/shoot--warehouse--production-eu-2-worker-z1-5d8f7-x2k4p
    priority: 1000
  request: POST /compute/v1/projects/{project}/global/routes
deleted:
- global/routes/shoot--warehouse--producti-77ec48ed-c637-935a-b959-4a3edd977251
