# A module for Terraform and OpenTofu. During a destroy it runs after the cluster and before the network, and deletes
# the load balancers, interfaces and security groups that would hold the VPC. It deletes no disk.
#
#   module "cleanup" {
#     source     = "./teardown-cloud"
#     cluster_id = "prod"
#     region     = "eu-west-1"
#     depends_on = [module.vpc]
#   }
#
#   module "eks" {
#     ...
#     depends_on = [module.cleanup]
#   }
#
# teardown-cloud has to be on PATH. It uses the login of your shell, and not that of the provider block.

variable "cluster_id" {
  description = "The name of the EKS cluster"
  type        = string
}

variable "region" {
  type = string
}

resource "terraform_data" "cleanup" {
  # A cluster that gets another name or region is replaced, so the old one is cleaned up too.
  triggers_replace = { cluster_id = var.cluster_id, region = var.region }

  provisioner "local-exec" {
    when = destroy
    # No shell sees these values.
    interpreter = [
      "teardown-cloud", "delete", "--provider=aws", "--yes", "--region=${self.triggers_replace.region}",
      "--kinds=LoadBalancer,TargetGroup,NetworkInterface,SecurityGroup",
    ]
    command = "--cluster-id=${self.triggers_replace.cluster_id}"
  }
}
