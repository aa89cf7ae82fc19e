package metrics

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
)

var server = flag.String("prometheus", "", "the URL of a Prometheus that has just scraped a soak of the demo; see .ci/scraped-soak")

var seriesName = regexp.MustCompile(`terrane_\w+`)

type target struct{ Expr, LegendFormat string }

func dashboardTargets(t *testing.T) (targets []target) {
	var dashboard struct{ Panels []struct{ Targets []target } }
	require.NoError(t, json.Unmarshal(fixture.Must(os.ReadFile("dashboard.json")), &dashboard))
	for _, panel := range dashboard.Panels {
		targets = append(targets, panel.Targets...)
	}
	require.NotEmpty(t, targets)
	return targets
}

func TestTheDashboardAndTheManualCoverEverySeriesAndNoFileNamesAnother(t *testing.T) {
	g := newGame(t, New())
	g.play(1)
	var exported []string
	for _, family := range fixture.Must(registryOf(g.collector).Gather()) {
		exported = append(exported, family.GetName())
	}
	named := func(file string) []string {
		text := strings.ReplaceAll(string(fixture.Must(os.ReadFile(file))), "_seconds_bucket", "_seconds")
		return slices.Compact(slices.Sorted(slices.Values(seriesName.FindAllString(text, -1))))
	}
	assert.Equal(t, exported, named("dashboard.json"))
	assert.Equal(t, exported, named("../../docs/metrics.md"))
	assert.Subset(t, exported, named("alerts.yml"))
}

// ask calls Prometheus's API.
func ask[Data any](t *testing.T, path string, query url.Values) Data {
	response, err := http.Get(*server + "/api/v1/" + path + "?" + query.Encode())
	require.NoError(t, err)
	defer response.Body.Close()
	var reply struct {
		Error string
		Data  Data
	}
	require.NoError(t, json.NewDecoder(response.Body).Decode(&reply))
	require.Empty(t, reply.Error, query)
	return reply.Data
}

// evaluate returns an expression's numbers over the last two minutes, and the labels of its first series.
func evaluate(t *testing.T, expression string) (numbers []float64, labels map[string]string) {
	now := time.Now().Unix()
	data := ask[struct {
		Result []struct {
			Metric map[string]string
			Values [][2]any
		}
	}](t, "query_range", url.Values{"query": {expression}, "start": {fmt.Sprint(now - 120)}, "end": {fmt.Sprint(now)}, "step": {"1"}})
	for _, series := range data.Result {
		for _, value := range series.Values {
			if number := fixture.Must(strconv.ParseFloat(value[1].(string), 64)); !math.IsNaN(number) {
				numbers = append(numbers, number)
			}
		}
	}
	require.NotEmpty(t, numbers, expression)
	return numbers, data.Result[0].Metric
}

func TestPrometheusAnswersEveryPanelAndRuleFromASoak(t *testing.T) {
	if *server == "" {
		t.Skip("it needs -prometheus")
	}
	variables := strings.NewReplacer("$job", "soak", "$instance", ".*", "$__rate_interval", "10s")
	for _, target := range dashboardTargets(t) {
		_, labels := evaluate(t, variables.Replace(target.Expr))
		for _, label := range regexp.MustCompile(`{{(\w+)}}`).FindAllStringSubmatch(target.LegendFormat, -1) {
			assert.Contains(t, labels, label[1], target.Expr)
		}
	}

	most := func(expression string) float64 {
		numbers, _ := evaluate(t, expression)
		return slices.Max(numbers)
	}
	assert.Equal(t, 625.0, most("terrane_loaded_landblocks"))
	assert.Greater(t, most("terrane_commits_total"), 5000.0)
	assert.Positive(t, most("terrane_refloods_total"))
	assert.GreaterOrEqual(t, most(`sum(terrane_bodies{kind="character"})`), 300.0)
	assert.Zero(t, most("resets(terrane_commits_total[5m])"))

	rules := ask[struct {
		Groups []struct {
			Rules []struct{ Name, Health, State string }
		}
	}](t, "rules", nil)
	require.Len(t, rules.Groups, 1)
	for _, rule := range rules.Groups[0].Rules {
		assert.Equal(t, "ok", rule.Health, rule.Name)
		assert.NotEqual(t, "firing", rule.State, rule.Name)
	}
}
