# Finds the load balancers that leaked before the teardown's turn, removes them, and proves it.
# cloud.example.com stands in for your cloud, and the Secret NAME-cloud in the cluster's namespace has its token.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: leaks
spec:
  selector:
    matchLabels: {teardown: leaks}
  inventory: true
  steps:
  - name: load-balancers
    loadBalancers: {}
  - name: leaked
    dependsOn: [load-balancers]
    pod:
      # The armed Teardown is not Ready while this is missing or empty.
      inputs: [{name: cloud, secret: "${cluster.name}-cloud"}]
      # For "kubectl teardown rehearse". It only reads.
      preflight:
        command: [sh, -c, 'eval "$LIBRARY"; cloud "" >/dev/null && echo "the cloud takes the token"']
      verify:
        command: [sh, -c]
        args:
        - |
          eval "$LIBRARY"
          left=$(cloud "") || exit 1
          for id in $(leaked); do
            if echo "$left" | grep -qxF "$id"; then echo "$id is still there" >/dev/termination-log; exit 1; fi
            resolved="$resolved,{\"kind\":\"LoadBalancer\",\"id\":\"$id\"}"
          done
          echo "{\"resolved\":[${resolved#,}]}" >/dev/termination-log
      template:
        spec:
          containers:
          - name: main
            image: localhost/busybox:dev
            command: [sh, -c, 'eval "$LIBRARY"; for id in $(leaked); do echo "deleting $id"; cloud "/$id/delete" --post-data=now || exit 1; done']
            env:
            - name: LIBRARY
              value: |
                cloud() { path=$1; shift; wget -qO- --header "Authorization: $(cat /teardown/inputs/cloud/token)" "$@" "http://cloud.example.com/loadbalancers$path"; }
                leaked() { grep -o '"kind":"LoadBalancer","id":"[A-Za-z0-9.:-]*","state":"Unconfirmed"' /teardown/inventory.json | cut -d'"' -f8; }
