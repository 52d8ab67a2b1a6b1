package makers

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

// StartMock also replaces the user's settings in the environment, because the makers use the SDK's default chain.
func StartMock(ctx context.Context) (*awscloud.Cloud, error) {
	mock, err := awscloud.Start(ctx, os.Stderr)
	if err != nil {
		return nil, err
	}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "EXTERNAL_DNS_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": mock.Endpoint, "AWS_REGION": awscloud.Region, "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	if err != nil {
		mock.Stop()
		return nil, err
	}
	return mock, nil
}
