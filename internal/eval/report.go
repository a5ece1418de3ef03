package eval

import (
	_ "embed"
	"html/template"
	"io"
	"math"
)

//go:embed report.html
var reportPage string

// WriteHTML writes the report as a page that needs no other file.
func (r Report) WriteHTML(out io.Writer) error {
	largest := 1.0
	for _, e := range r.Effects {
		largest = max(largest, math.Abs(e.Gain()))
	}
	// A bar grows from the middle of its cell, in per cent of it.
	bar := func(gain float64) map[string]float64 {
		return map[string]float64{"Left": 50 + 50*min(0, gain)/largest, "Width": 50 * math.Abs(gain) / largest}
	}
	page, err := template.New("").Funcs(template.FuncMap{"bar": bar}).Parse(reportPage)
	if err != nil {
		return err
	}
	return page.Execute(out, r)
}
