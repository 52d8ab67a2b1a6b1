# The rights of the token in vault.yaml.
path "sys/auth/kubernetes-*" {
  capabilities = ["delete", "sudo"]
}
