package egress

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// RetryAfter reads the header of that name. The delay is between a second and an hour.
func RetryAfter(header string) (delay time.Duration, asked bool) {
	if seconds, err := strconv.ParseUint(strings.TrimSpace(header), 10, 32); err == nil {
		delay = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		delay = time.Until(at).Round(time.Second)
	} else {
		return 0, false
	}
	return min(max(delay, time.Second), time.Hour), true
}
