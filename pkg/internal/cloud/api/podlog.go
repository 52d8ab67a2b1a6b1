package api

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A termination message holds 4 KiB, so a pod prints its report into its log, and ends with the report's digest.
const (
	reportPrefix   = "report: "
	reportLineSize = 3000
	maxReportBytes = 8 << 20
)

// PodEnding is the pod's termination message.
type PodEnding struct {
	Message string `json:"message"`
	Digest  string `json:"reportDigest"`
}

// PrintForController writes a report into a pod's log, and gives the digest for the PodEnding.
func PrintForController(log io.Writer, report Report) (digest string, _ error) {
	encoded, err := json.Marshal(report)
	if err != nil {
		return "", err
	}
	for chunk := range slices.Chunk(encoded, reportLineSize) {
		if _, err := fmt.Fprintln(log, reportPrefix+base64.StdEncoding.EncodeToString(chunk)); err != nil {
			return "", err
		}
	}
	return digestOf(encoded), nil
}

func digestOf(encoded []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(encoded)) }

// ReportReader takes the report out of a pod's log, and passes the other lines on.
type ReportReader struct {
	Log io.Writer

	line, report []byte
}

func (r *ReportReader) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		r.line = append(r.line, part...)
		if !bytes.HasSuffix(part, []byte("\n")) && len(r.line) < 2*reportLineSize {
			continue
		}
		if chunk, found := bytes.CutPrefix(r.line, []byte(reportPrefix)); found && len(r.report) < maxReportBytes {
			r.report, _ = base64.StdEncoding.AppendDecode(r.report, chunk) // the digest shows any damage
		} else if _, err := r.Log.Write(r.line); err != nil {
			return 0, err
		}
		r.line = r.line[:0]
	}
	return len(data), nil
}

// Report gives the report, if the log had all of it.
func (r *ReportReader) Report(terminationMessage string) (report Report, _ error) {
	var ending PodEnding
	if json.Unmarshal([]byte(terminationMessage), &ending) != nil || ending.Digest == "" {
		return report, errors.New("the pod ended without a report")
	} else if ending.Digest != digestOf(r.report) {
		return report, errors.New("the pod's log does not have all of its report")
	}
	if err := json.Unmarshal(r.report, &report); err != nil || report.Version != Version {
		return Report{}, fmt.Errorf("the pod's report is not of version %d", Version)
	}
	return report, nil
}
