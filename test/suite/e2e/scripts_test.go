package e2e

// Scripts, and parts of them, for the pods of tests.
const (
	// hang is a script's last line. It ends promptly when told to.
	hang = "trap 'exit 0' TERM; sleep 3600 & wait"
	// untilSignalled waits for Cluster.Signal.
	untilSignalled = "trap 'exit 143' TERM; until [ -e /tmp/go ]; do sleep 0.3; done"
)

// report writes a termination message.
func report(message string) string { return "printf %s '" + message + "' >/dev/termination-log; " }

// failsForAnHour is a script whose step is retried only if something cuts the wait short.
var failsForAnHour = report(`{"message":"AccessDenied","retryAfter":"1h"}`) + "exit 3"
