package model_test

import (
	"regexp"
	"strconv"

	"attest/internal/diagnose/sandbox"
	"attest/internal/test/model"
)

var (
	equalOrderWarning = regexp.MustCompile(`An equal order was accepted .*? as order (\d+)`)
	plainWarnings     = map[string]*regexp.Regexp{
		model.WarnsOfSecondStop: regexp.MustCompile(`This adds a stop`),
		model.WarnsOfLateStop:   regexp.MustCompile(`would fill beyond the liquidation price`),
		model.WarnsOfLateStart:  regexp.MustCompile(`The prices of midnight UTC could not be had`),
	}
)

// field reads a path of an answer, or one of the model's names for a warning.
func field(answer sandbox.Answer, path string) string {
	if pattern, isWarning := plainWarnings[path]; isWarning {
		return strconv.FormatBool(pattern.MatchString(answer.Field("warnings")))
	}
	if path != model.WarnsOfEqualOrder {
		return answer.Field(path)
	}
	if match := equalOrderWarning.FindStringSubmatch(answer.Field("warnings")); match != nil {
		return match[1]
	}
	return "absent"
}
