package aws

import (
	"errors"
	"net/url"
	"slices"

	"github.com/aws/smithy-go"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

var (
	notFoundCodes = []string{
		"LoadBalancerNotFound", "TargetGroupNotFound", "InvalidNetworkInterfaceID.NotFound", "InvalidGroup.NotFound",
		"InvalidSnapshot.NotFound", "InvalidVolume.NotFound",
	}
	inUseCodes = []string{
		"DependencyViolation", "ResourceInUse", "VolumeInUse", "IncorrectState", "InvalidSnapshot.InUse",
		"InvalidGroup.InUse", "InvalidNetworkInterface.InUse",
		// Deletion protection was turned on, or a record has changed, since the listing. The next one shows it.
		"OperationNotPermitted", "InvalidChangeBatch",
	}
	badCredentialsCodes = []string{
		"InvalidClientTokenId", "SignatureDoesNotMatch", "IncompleteSignature", "AuthFailure", "ExpiredToken",
		"ExpiredTokenException", "InvalidIdentityToken", "IDPRejectedClaim",
	}
)

// callError names a call as an IAM policy does. It leaves out the request's ID, so that a failure which lasts keeps
// its message.
type callError struct {
	action string
	err    error
}

func (e callError) Error() string {
	cause := e.err.Error()
	if refusal, refused := errors.AsType[smithy.APIError](e.err); refused {
		cause = refusal.ErrorCode() + ": " + refusal.ErrorMessage()
	} else if unsent, found := errors.AsType[*url.Error](e.err); found {
		cause = unsent.Error()
	}
	return e.action + " failed: " + cause
}

func (e callError) Unwrap() error { return e.err }

func hasCode(err error, codes ...string) bool {
	refusal, refused := errors.AsType[smithy.APIError](err)
	return refused && slices.Contains(codes, refusal.ErrorCode())
}

// explain takes off what the SDK has wrapped around an error.
func explain(err error) error {
	if failure, found := errors.AsType[cloud.Failure](err); found {
		return failure
	}
	failed, found := errors.AsType[callError](err)
	if !found {
		return err
	}
	// STS needs no permission, so it denies only a role that does not trust the token.
	if hasCode(failed, badCredentialsCodes...) ||
		failed.action == "sts:AssumeRoleWithWebIdentity" && hasCode(failed, "AccessDenied", "ValidationError") {
		return cloud.Failure{Reason: reason.InputInvalid, Message: "AWS does not accept the credentials: " + failed.Error()}
	}
	return failed
}
