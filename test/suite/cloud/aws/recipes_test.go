package aws

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
)

const checkout = "../../../.."

func (l *laptop) install(name, script string) {
	NewWithT(l.t).Expect(os.Chmod(l.save(name, "#!/bin/sh\n"+script+"\n"), 0o700)).To(Succeed())
}

// shell has the home directory on its PATH, and teardown-cloud in it.
func (l *laptop) shell(script string) string {
	g := NewWithT(l.t)
	self, err := os.Executable()
	g.Expect(err).NotTo(HaveOccurred())
	l.install("teardown-cloud", `exec '`+self+`' "$@"`)
	command := exec.CommandContext(l.t.Context(), "bash", "-euc", script)
	command.Dir, command.Env = l.home, append(l.environment(), "PATH="+l.home+":"+os.Getenv("PATH"))
	output, err := command.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	return string(output)
}

// GitHub's own steps and the AWS command line are simulated.
func TestTheWorkflowShowsAPlanAndAppliesOnlyThat(t *testing.T) {
	l, g := newLaptop(t)
	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	content, err := os.ReadFile(checkout + "/example/cloud/reviewed-plan-workflow.yaml")
	g.Expect(yaml.Unmarshal(content, &workflow), err).To(Succeed())
	runJob := func(name string) {
		for _, step := range workflow.Jobs[name].Steps {
			if step.Run != "" && step.Name != "Build" {
				l.shell(step.Run)
			}
		}
	}
	l.exportKeys()
	l.env = append(l.env, "AWS_REGION="+workflow.Env["AWS_REGION"], "GITHUB_STEP_SUMMARY=summary")
	l.install("aws", `echo '{"clusters": ["living"]}'`)
	dead, living := l.PlantClassicLoadBalancer("dead", "shop/web"), l.PlantClassicLoadBalancer("living", "shop/web")
	l.Backdate(dead.ID, time.Now().AddDate(0, -1, 0))
	l.Backdate(living.ID, time.Now().AddDate(0, -1, 0))

	runJob("plan")

	g.Expect(l.shell("cat summary")).To(And(ContainSubstring(dead.ID), Not(ContainSubstring(living.ID))))
	g.Expect(l.changes()).To(BeEmpty())
	unreviewed := l.PlantNetworkInterface("dead")

	runJob("apply")

	g.Expect(l.Existing(slices.Concat(dead.IDs(), living.IDs(), []string{unreviewed})...)).
		To(ConsistOf(append(living.IDs(), unreviewed)))
}

// The security group of the nodes stands for the cluster: it is a sign of life.
const stack = `
terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}
provider "aws" {
  region                     = "eu-west-1"
  skip_metadata_api_check    = true
  skip_requesting_account_id = true
}
resource "aws_vpc" "network" { cidr_block = "10.0.0.0/16" }
module "cleanup" {
  source     = %q
  cluster_id = "prod"
  region     = "eu-west-1"
  depends_on = [aws_vpc.network]
}
resource "aws_security_group" "cluster" {
  name       = "prod-nodes"
  vpc_id     = aws_vpc.network.id
  tags       = { "kubernetes.io/cluster/prod" = "1" }
  depends_on = [module.cleanup]
}`

func TestTheTerraformModuleCleansUpBetweenTheClusterAndItsNetwork(t *testing.T) {
	l, g := newLaptop(t)
	root, err := filepath.Abs(checkout)
	g.Expect(err).NotTo(HaveOccurred())
	box := tools.Box{Root: root, Progress: os.Stderr}
	g.Expect(box.Ensure(t.Context(), programs.OpenTofu, programs.AWSProvider)).To(Succeed())
	plugin, err := filepath.EvalSymlinks(box.Path(programs.AWSProvider.Programs[0]))
	g.Expect(err).NotTo(HaveOccurred())
	l.exportKeys()
	// With this, OpenTofu asks no registry, and does not hash a plugin of a gigabyte for each command.
	l.env = append(l.env, "TF_CLI_CONFIG_FILE="+l.save("tofurc", fmt.Sprintf(
		"provider_installation {\n dev_overrides {\n %q = %q\n }\n}",
		"registry.terraform.io/hashicorp/aws",
		filepath.Dir(plugin),
	)))
	l.save("main.tf", fmt.Sprintf(stack, root+"/example/cloud/terraform"))
	tofu := box.Path("tofu")
	l.shell(tofu + " get && " + tofu + " apply -auto-approve")
	balancer, disk := l.PlantClassicLoadBalancer("prod", "shop/web"), l.PlantVolume("prod", "pvc-1")

	l.shell(tofu + " destroy -auto-approve -refresh=false")

	g.Expect(l.Existing(append(balancer.IDs(), disk)...)).To(ConsistOf(disk))
	g.Expect(slices.DeleteFunc(l.changes(), func(name string) bool { return !strings.Contains(name, ":Delete") })).
		To(HaveExactElements("ec2:DeleteSecurityGroup", "elb:DeleteLoadBalancer", "ec2:DeleteSecurityGroup", "ec2:DeleteVpc"))
}
