package aws

import (
	"errors"
	"net/url"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/transport"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

var (
	notFoundCodes = []string{
		"LoadBalancerNotFound", "TargetGroupNotFound", "InvalidNetworkInterfaceID.NotFound", "InvalidGroup.NotFound",
		"InvalidSnapshot.NotFound", "InvalidVolume.NotFound", "InvalidPermission.NotFound",
		"InvalidAllocationID.NotFound", "InvalidInstanceID.NotFound", "InvalidLaunchTemplateId.NotFound",
		"AccessPointNotFound", "NoSuchEntity",
	}
	inUseCodes = []string{
		"DependencyViolation", "ResourceInUse", "VolumeInUse", "IncorrectState", "InvalidSnapshot.InUse",
		"InvalidGroup.InUse", "InvalidNetworkInterface.InUse", "InvalidIPAddress.InUse", "DeleteConflict",
		// Deletion protection was turned on, or a record has changed, since the listing. The next one shows it.
		"OperationNotPermitted", "InvalidChangeBatch",
	}
	badCredentialsCodes = []string{
		"InvalidClientTokenId", "SignatureDoesNotMatch", "IncompleteSignature", "AuthFailure", "ExpiredToken",
		"ExpiredTokenException", "InvalidIdentityToken", "IDPRejectedClaim", "UnrecognizedClientException",
	}
	deniedCodes = []string{"AccessDenied", "AccessDeniedException", "UnauthorizedOperation"}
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
	if failure, found := errors.AsType[api.Failure](err); found {
		return failure
	}
	failed, found := errors.AsType[callError](err)
	if !found {
		return err
	}
	// STS needs no permission, so it denies only a role that does not trust the token.
	if hasCode(failed, badCredentialsCodes...) ||
		failed.action == "sts:AssumeRoleWithWebIdentity" && hasCode(failed, "AccessDenied", "ValidationError") {
		return api.Failure{Reason: reason.InputInvalid, Message: "AWS does not accept the credentials: " + failed.Error()}
	}
	if hasCode(failed, deniedCodes...) {
		return provider.DeniedError{Permission: failed.action, Err: failed}
	}
	return failed
}

// isFromTokenExchange reports whether a call has failed in the call that gets its keys, which has had its own retries.
func isFromTokenExchange(err error) bool {
	_, found := errors.AsType[callError](err)
	return found
}

func classify(err error) transport.Fault {
	if isFromTokenExchange(err) {
		return transport.Fault{}
	}
	return transport.Fault{
		Throttled: retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err) == sdk.TrueTernary,
		Transient: retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err) == sdk.TrueTernary,
	}
}
