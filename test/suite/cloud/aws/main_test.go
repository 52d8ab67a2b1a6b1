// Package aws runs teardown-cloud against the mock of AWS. Each test has an account of its own.
package aws

import (
	"context"
	"flag"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

var (
	mock *awscloud.Cloud
	// ambient is the account that the SDK's default chain would find. Every test runs with it in the environment.
	ambient *awscloud.Account
)

// asTool makes the test binary teardown-cloud, for a test that needs an environment of its own.
const asTool = "TEST_AS_TEARDOWN_CLOUD"

func TestMain(m *testing.M) {
	if os.Getenv(asTool) != "" {
		os.Exit(cloud.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	// The tests mostly wait between two listings. With many more, a call would wait too long for its turn in the mock.
	if err := flag.Set("test.parallel", "24"); err != nil {
		log.Fatal(err)
	}
	var err error
	if mock, err = awscloud.Start(context.Background(), os.Stderr); err != nil {
		log.Fatal(err)
	}
	defer mock.Stop()
	home, err := os.MkdirTemp("", "teardown-cloud-")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(home)
	ambient = mock.NewAccount(func(err error) { log.Panic(err) })
	if err := offerAmbientCredentials(home); err != nil {
		log.Panic(err)
	}
	m.Run()
}

func offerAmbientCredentials(home string) error {
	keys, file := ambient.Credentials(), filepath.Join(home, "credentials")
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": keys["accessKeyID"], "AWS_SECRET_ACCESS_KEY": keys["secretAccessKey"],
		"AWS_SHARED_CREDENTIALS_FILE": file, "AWS_CONFIG_FILE": file, "AWS_PROFILE": "default",
		"AWS_REGION": "us-west-2", "AWS_ENDPOINT_URL": mock.Endpoint, "AWS_EC2_METADATA_DISABLED": "true",
	} {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return os.WriteFile(file, []byte(sharedFile("default", keys)), 0o600)
}

func sharedFile(profile string, keys map[string]string) string {
	return "[" + profile + "]\naws_access_key_id = " + keys["accessKeyID"] +
		"\naws_secret_access_key = " + keys["secretAccessKey"] + "\n"
}
