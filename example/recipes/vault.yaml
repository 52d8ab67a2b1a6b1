# Disables a cluster's auth mount in Vault, which also revokes all tokens that came from it. If the mount stays, Vault
# goes on trusting the keys of a cluster that is gone.
#
# The mount has to be at auth/kubernetes-UID, with the UID of the cluster's object. Do not use the cluster's name alone:
# an owner could choose the name of another team's cluster.
#
# 1. Create a token in the work namespace. The controller does not renew it, but you can replace it at any time.
#      vault policy write teardown vault.hcl
#      kubectl -n teardown-work create secret generic vault \
#        --from-literal=token="$(vault token create -policy=teardown -field=token)"
# 2. Apply this policy.
# 3. Compare the URL in "kubectl teardown plan NAME" with "vault auth list". Vault answers 204 even if there is no such
#    mount, so the step cannot notice a wrong path.
#
# If Vault's certificate is from your own authority, add "ca: {secret: vault, shared: true}", and put the authority in the
# Secret's key ca.crt.
#
# The tests run this policy, with this token's rights, against Vault 1.21.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: vault
spec:
  selector:
    matchLabels: {vault: enabled}
  steps:
  - name: auth-mount
    http:
      token: {secret: vault, shared: true, header: X-Vault-Token}
      request:
        method: DELETE
        url: https://vault.example.com/v1/sys/auth/kubernetes-${cluster.uid}
