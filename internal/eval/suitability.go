package eval

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"unicode/utf8"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/metrics"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/internal/train"
)

// judged is a sentence with one system's output and the scores that it was given.
type judged struct {
	output, reference                           string
	bleu, chrf, length, suitability, confidence float64
}

func judge(set Set, outputs []string, scored []engine.Result) []judged {
	all := make([]judged, len(outputs))
	for i, output := range outputs {
		reference := set[text.English][i]
		all[i] = judged{output, reference, metrics.SentenceBLEU(output, reference), metrics.ChrF.Score(metrics.ChrF.Statistics(output, reference)) / 100,
			float64(utf8.RuneCountInString(set[text.Japanese][i])), float64(*scored[i].Suitability), float64(*scored[i].Confidence)}
	}
	return all
}

func sortedBy(all []judged, key func(judged) float64) []judged {
	return slices.SortedStableFunc(slices.Values(all), func(a, b judged) int { return cmp.Compare(key(a), key(b)) })
}

func where(all []judged, test func(judged) bool) []judged {
	return slices.DeleteFunc(slices.Clone(all), func(j judged) bool { return !test(j) })
}

func total(metric metrics.Metric, all []judged) float64 {
	var outputs, references []string
	for _, j := range all {
		outputs, references = append(outputs, j.output), append(references, j.reference)
	}
	return metric.Measure(outputs, references).Total()
}

func length(j judged) float64    { return j.length }
func shortness(j judged) float64 { return -j.length }
func isGood(j judged) bool       { return j.bleu > train.GoodBLEU }
func isBad(j judged) bool        { return j.bleu < train.BadBLEU }

const bandCount = 5

// inBands cuts sentences into groups of about one length, and then gives the mean of a figure over them.
func inBands(all []judged, figure func([]judged) float64) (mean float64) {
	all, n := sortedBy(all, length), 0.0
	for band := range bandCount {
		if x := figure(all[band*len(all)/bandCount : (band+1)*len(all)/bandCount]); !math.IsNaN(x) {
			mean, n = mean+x, n+1
		}
	}
	return mean / n
}

// recalls returns the shares of good and of bad sentences that a test gets right. Their mean is
// the accuracy with the classes balanced.
func recalls(all []judged, saysGood func(judged) bool) (good, bad float64) {
	goods, bads := where(all, isGood), where(all, isBad)
	return float64(len(where(goods, saysGood))) / float64(len(goods)), 1 - float64(len(where(bads, saysGood)))/float64(len(bads))
}

func accuracy(all []judged, saysGood func(judged) bool) float64 {
	good, bad := recalls(all, saysGood)
	return (good + bad) / 2
}

// bestByLength is the best test of the length alone, chosen on these very sentences.
func bestByLength(all []judged) func(judged) bool {
	best, most := func(judged) bool { return true }, 0.0
	for bound := 1.0; bound < 200; bound++ {
		for _, short := range []bool{true, false} {
			test := func(j judged) bool { return j.length <= bound == short }
			if a := accuracy(all, test); a > most {
				best, most = test, a
			}
		}
	}
	return best
}

func ranks(all []judged, key func(judged) float64) []float64 {
	sorted, own := sortedBy(all, key), make([]float64, len(all))
	for i, j := range all {
		first, _ := slices.BinarySearchFunc(sorted, key(j), func(j judged, x float64) int { return cmp.Compare(key(j), x) })
		end, _ := slices.BinarySearchFunc(sorted, key(j), func(j judged, x float64) int { return cmp.Or(cmp.Compare(key(j), x), -1) })
		own[i] = float64(first+end-1-(len(all)-1)) / 2 // Ties share their mean rank, and the mean of all is 0.
	}
	return own
}

func spearman(all []judged, key func(judged) float64) float64 {
	var ab, aa, bb float64
	b := ranks(all, func(j judged) float64 { return j.chrf })
	for i, a := range ranks(all, key) {
		ab, aa, bb = ab+a*b[i], aa+a*a, bb+b[i]*b[i]
	}
	return ab / math.Sqrt(aa*bb)
}

// calibrationError is the mean gap between confidence and chrF, over ten groups of equal size.
func calibrationError(all []judged) (gap float64) {
	for group := range slices.Chunk(sortedBy(all, func(j judged) float64 { return j.confidence }), len(all)/10+1) {
		sum := 0.0
		for _, j := range group {
			sum += j.confidence - j.chrf
		}
		gap += math.Abs(sum) / float64(len(all))
	}
	return gap
}

func suitable(j judged) bool { return j.suitability >= 0.5 }

func classification(name string, all []judged, test func(judged) bool) string {
	good, bad := recalls(all, test)
	bleu := BLEU(text.English)
	return fmt.Sprintf("%s\t%.3f\t%.3f\t%.3f\t%.3f\t%.2f\t%.2f", name, (good+bad)/2, inBands(all, func(band []judged) float64 { return accuracy(band, test) }),
		good, bad, total(bleu, where(all, test)), total(bleu, where(all, func(j judged) bool { return !test(j) })))
}

// Suitability prints the paper's tables for our translations and for other systems', then how well
// confidence and pre-editing work. plot gets quality against the share of sentences kept, as SVG.
func Suitability(out, plot io.Writer, call Call, set Set, others []System) error {
	if err := sameLengths(set[text.English], others); err != nil {
		return err
	}
	ours, err := call((*engine.Engine).Translate, set[text.Japanese], engine.Options{To: "en"})
	if err != nil {
		return err
	}
	unedited, err := call((*engine.Engine).Translate, set[text.Japanese], engine.Options{To: "en", Without: []string{"preedit"}})
	if err != nil {
		return err
	}
	if _, err := call((*engine.Engine).Score, set[text.Japanese][:1], engine.Options{To: "en"}); err != nil {
		return err
	}
	all := judge(set, Texts(ours), ours)
	lines := []string{fmt.Sprintf("%d good and %d bad of %d\taccuracy\tin length bands\trecall of good\trecall of bad\tBLEU if suitable\tBLEU if not", len(where(all, isGood)), len(where(all, isBad)), len(all)),
		classification("suitability", all, suitable), classification("length alone", all, bestByLength(all))}
	for _, system := range others {
		lines = append(lines, classification("suitability, for "+system.Name, judge(set, system.Outputs, ours), suitable))
	}
	lines = append(lines, "", "against sentence chrF\tSpearman\tin length bands\tcalibration error")
	for _, row := range []struct {
		name, calibration string
		key               func(judged) float64
	}{{"confidence", fmt.Sprintf("%.3f", calibrationError(all)), func(j judged) float64 { return j.confidence }}, {"length alone", "", shortness}} {
		lines = append(lines, fmt.Sprintf("%s\t%.3f\t%.3f\t%s", row.name, spearman(all, row.key), inBands(all, func(band []judged) float64 { return spearman(band, row.key) }), row.calibration))
	}
	var before, after []judged
	for i, j := range judge(set, Texts(unedited), ours) {
		if j.output != all[i].output {
			before, after = append(before, j), append(after, all[i])
		}
	}
	lines = append(lines, "", fmt.Sprintf("pre-editing changed %d sentences, from chrF %.2f to %.2f", len(after), total(metrics.ChrF, before), total(metrics.ChrF, after)))
	if err := PrintTable(out, lines); err != nil {
		return err
	}
	return keptPlot(all).Write(plot)
}

func keptPlot(all []judged) Plot {
	p := Plot{X: "Sentences kept, best first (%)", Y: "chrF of those kept"}
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] }) // So that ties fall at random.
	for i, key := range []func(judged) float64{func(j judged) float64 { return -j.confidence }, func(j judged) float64 { return -j.suitability }, length} {
		line, sorted := Line{Name: []string{"by confidence", "by suitability", "shortest first"}[i]}, sortedBy(all, key)
		for percent := 10; percent <= 100; percent += 10 {
			line.Points = append(line.Points, [2]float64{float64(percent), total(metrics.ChrF, sorted[:(len(all)*percent+99)/100])})
		}
		p.Lines = append(p.Lines, line)
	}
	return p
}
