package eval

import (
	"fmt"
	"html"
	"io"
	"math"
	"strings"
)

// Plot is a line chart.
type Plot struct {
	X, Y  string
	Lines []Line
}

// Line is one curve.
type Line struct {
	Name   string
	Points [][2]float64
}

// ticks returns round values that span a range.
func ticks(low, high float64) (values []float64) {
	rough := max(high-low, 1e-3) / 5
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	step *= []float64{1, 2, 5, 5, 5, 10, 10, 10, 10, 10}[min(9, int(rough/step+0.5)-1)]
	for n := math.Floor(low / step); len(values) < 2 || values[len(values)-1] < high; n++ {
		values = append(values, n*step)
	}
	return values
}

// Write draws the chart as SVG.
func (p Plot) Write(out io.Writer) error {
	ends := [2][2]float64{{64, 620}, {340, 20}} // Of each axis, in pixels.
	var axes [2][]float64
	for axis := range axes {
		low, high := math.Inf(1), math.Inf(-1)
		for _, line := range p.Lines {
			for _, point := range line.Points {
				low, high = min(low, point[axis]), max(high, point[axis])
			}
		}
		axes[axis] = ticks(low, high)
	}
	at := func(axis int, value float64) float64 {
		return ends[axis][0] + (ends[axis][1]-ends[axis][0])*(value-axes[axis][0])/(axes[axis][len(axes[axis])-1]-axes[axis][0])
	}
	parts := []string{`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 400" font-family="sans-serif" font-size="13">`, `<rect width="640" height="400" fill="#fff"/>`}
	add := func(format string, args ...any) { parts = append(parts, fmt.Sprintf(format, args...)) }
	for _, x := range axes[0] {
		add(`<text x="%.1f" y="360" text-anchor="middle">%.4g</text>`, at(0, x), x)
	}
	for _, y := range axes[1] {
		add(`<path d="M64 %.1[1]fH620" stroke="#ddd"/><text x="56" y="%.1[1]f" dy="4" text-anchor="end">%.4[2]g</text>`, at(1, y), y)
	}
	add(`<text x="342" y="386" text-anchor="middle">%s</text>`, html.EscapeString(p.X))
	add(`<text transform="translate(18 180) rotate(-90)" text-anchor="middle">%s</text>`, html.EscapeString(p.Y))
	for i, line := range p.Lines {
		colour, points := []string{"#0b62a4", "#c4500b", "#666"}[i%3], ""
		for _, point := range line.Points {
			points += fmt.Sprintf("%.1f,%.1f ", at(0, point[0]), at(1, point[1]))
		}
		add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, points, colour)
		add(`<text x="612" y="%d" text-anchor="end" fill="%s">%s</text>`, 40+20*i, colour, html.EscapeString(line.Name))
	}
	_, err := io.WriteString(out, strings.Join(parts, "\n")+"\n</svg>\n")
	return err
}
