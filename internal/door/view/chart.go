package view

import (
	"slices"
	"strings"
	"time"

	"attest/internal/money"
	"attest/internal/report"
)

const (
	chartWidth  = 64
	chartHeight = 11
	equityMark  = "●"
	holdMark    = "·"
)

// A plot is a grid of marks between a lowest and a highest value.
type plot struct {
	cells     [chartHeight][chartWidth]string
	low, high money.Amount
}

// chart draws equity against holding. A curve with no shape is not drawn.
func (p *page) chart(curve []report.Point, coin string) {
	var values []money.Amount
	for _, point := range curve {
		for _, value := range []*money.Amount{point.Equity, point.Hold} {
			if value != nil {
				values = append(values, *value)
			}
		}
	}
	if len(curve) < 3 || len(values) == 0 {
		return
	}
	drawn := plot{low: slices.MinFunc(values, money.Amount.Cmp), high: slices.MaxFunc(values, money.Amount.Cmp)}
	if drawn.low.Equal(drawn.high) {
		return
	}
	drawn.draw(curve, p.Faint(holdMark), func(point report.Point) *money.Amount { return point.Hold })
	drawn.draw(curve, equityMark, func(point report.Point) *money.Amount { return point.Equity })

	middle := drawn.low.Add(drawn.high).Mul(money.New(5, -1))
	labels := map[int]string{0: drawn.high.Cents(), chartHeight / 2: middle.Cents(), chartHeight - 1: drawn.low.Cents()}
	margin := len(labels[0])
	for row, cells := range drawn.cells {
		for i := range cells {
			if cells[i] == "" {
				cells[i] = " "
			}
		}
		p.line("%*s │%s", margin, labels[row], strings.TrimRight(strings.Join(cells[:], ""), " "))
	}
	from, to := minute(curve[0].Time), minute(curve[len(curve)-1].Time)
	p.line("%*s └%s", margin, "", strings.Repeat("─", chartWidth))
	p.line("%*s  %s%*s", margin, "", from, chartWidth-len(from), to)
	p.line("%*s  %s this account   %s holding %s\n", margin, "", equityMark, p.Faint(holdMark), coin)
}

// draw gives each column the last value that was known by its time.
func (t *plot) draw(curve []report.Point, mark string, valueOf func(report.Point) *money.Amount) {
	from, to := curve[0].Time, curve[len(curve)-1].Time
	for column := range chartWidth {
		at := to.Add(-to.Sub(from) / (chartWidth - 1) * time.Duration(chartWidth-1-column))
		for len(curve) > 1 && !curve[1].Time.After(at) {
			curve = curve[1:]
		}
		if value := valueOf(curve[0]); value != nil {
			row := t.high.Sub(*value).Mul(money.Int(chartHeight-1)).DivNearest(t.high.Sub(t.low), 0).Int64()
			t.cells[row][column] = mark
		}
	}
}
