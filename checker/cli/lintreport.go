package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/lint"
	"github.com/relit-project/relit/checker/internal/report"
)

// A lintReport is what relit lint has to say.
type lintReport struct {
	// dir is where paths start.
	dir      string
	findings []lint.Finding
	// accepted is the number of other findings, which are in the baseline.
	accepted int
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (r *lintReport) kinds() map[lint.Kind]int {
	kinds := map[lint.Kind]int{}
	for _, f := range r.findings {
		kinds[f.Kind]++
	}
	return kinds
}

func (r *lintReport) writeText(out io.Writer) error {
	if len(r.findings)+r.accepted == 0 {
		return nil
	}
	files := map[string]bool{}
	for _, f := range r.findings {
		fmt.Fprintln(out, f.Format(fspath.Shorten(f.Path, r.dir)))
		files[f.Path] = true
	}
	kinds := r.kinds()
	var parts []string
	for _, kind := range slices.SortedFunc(maps.Keys(kinds), func(a, b lint.Kind) int { return cmp.Or(kinds[b]-kinds[a], cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprintf("%d %s", kinds[kind], kind))
	}
	summary := fmt.Sprintf("%s in %s: %s", counted(len(r.findings), "finding"), counted(len(files), "file"), strings.Join(parts, ", "))
	if len(r.findings) == 0 {
		summary = "no new findings"
	}
	if r.accepted > 0 {
		summary += fmt.Sprintf(" (the baseline hides %d)", r.accepted)
	}
	_, err := fmt.Fprintln(out, summary)
	return err
}

func (r *lintReport) writeJSON(out io.Writer) error {
	type finding struct {
		File   string    `json:"file"`
		Line   int       `json:"line"`
		Column int       `json:"column"`
		Kind   lint.Kind `json:"kind"`
		Cause  string    `json:"cause"`
		Fix    string    `json:"fix"`
		Count  int       `json:"count"`
		Typed  string    `json:"typed,omitempty"`
		Meant  string    `json:"meant,omitempty"`
	}
	findings := make([]finding, len(r.findings))
	for i, f := range r.findings {
		findings[i] = finding{fspath.Shorten(f.Path, r.dir), f.Line, f.Column, f.Kind, f.Cause, f.Fix, f.Count, f.Typed, f.Meant}
	}
	return report.WriteJSON(out, struct {
		Findings []finding         `json:"findings"`
		Kinds    map[lint.Kind]int `json:"kinds"`
		Accepted int               `json:"baselined"`
	}{findings, r.kinds(), r.accepted})
}

// These are the parts of SARIF 2.1.0 that a report uses.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID          lint.Kind `json:"id"`
		Description sarifText `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		Rule         lint.Kind         `json:"ruleId"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    [1]sarifLocation  `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		Count        int               `json:"occurrenceCount"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

func (r *lintReport) writeSARIF(out io.Writer) error {
	run := sarifRun{Results: make([]sarifResult, len(r.findings))}
	run.Tool.Driver.Name = "relit lint"
	for _, kind := range slices.Sorted(maps.Keys(lint.Meanings)) {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{kind, sarifText{lint.Meanings[kind]}})
	}
	for i, f := range r.findings {
		name := fspath.Shorten(f.Path, r.dir)
		uri := url.URL{Path: filepath.ToSlash(name)}
		if filepath.IsAbs(name) {
			uri.Scheme = "file"
			uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
		}
		result := &run.Results[i]
		*result = sarifResult{
			Rule: f.Kind, Level: "warning", Message: sarifText{f.Message()}, Count: f.Count,
			Fingerprints: map[string]string{"subject/v1": fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.Subject)))},
		}
		place := &result.Locations[0].Physical
		place.Artifact.URI = uri.String()
		place.Region.Line = f.Line
		place.Region.Column = f.Column
	}
	return report.WriteJSON(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}
