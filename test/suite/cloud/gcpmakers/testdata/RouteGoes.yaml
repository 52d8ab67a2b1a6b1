# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- body:
    description: k8s-node-route
    destRange: 100.96.0.0/24
    name: shoot--shop--prod-a205ab73-d58a-b192-d383-ef028ffdccc7
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod
    nextHopInstance: zones/europe-west1-b/instances/shoot--shop--prod-worker-z1-5d8f7-x2k4p
    priority: 1000
  request: POST /compute/v1/projects/{project}/global/routes
- body:
    description: k8s-node-route
    destRange: 100.96.0.0/24
    name: shoot--shop--prod-2-f7707bd3-c244-4e36-e5d9-130ce7b13118
    network: https://www.googleapis.com/compute/v1/projects/{project}/global/networks/shoot--shop--prod-2
    nextHopInstance: zones/europe-west1-b/instances/shoot--shop--prod-2-worker-z1-5d8f7-x2k4p
    priority: 1000
  request: POST /compute/v1/projects/{project}/global/routes
deleted:
- global/routes/shoot--shop--prod-a205ab73-d58a-b192-d383-ef028ffdccc7
