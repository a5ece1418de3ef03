package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/internal/eval"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
)

type contrastEvaluation struct {
	evaluation
	sources, corpus, page string
	report                eval.Report
}

func evalContrastCommand() *cobra.Command {
	var v contrastEvaluation
	c := &cobra.Command{
		Use:   "contrast [PHENOMENON.jsonl...]",
		Short: "Measure what each phenomenon of noisy text costs a translator",
		Long: "Measure what each phenomenon of noisy text costs a translator.\n" +
			"A file has PheMT's fields: orig, norm, ref, expr and expr_en. If norm is always orig,\n" +
			"expr is taken for a proper noun, and is replaced with 某 and its category.",
		RunE: v.run,
	}
	v.translationFlags(c)
	f := c.Flags()
	f.StringVar(&v.sources, "sources", "", "only write the sentences to this file, for another system to translate")
	f.StringArrayVar(&v.files, "system", nil, "score this file of outputs for those sentences, and translate nothing (may be repeated)")
	f.StringVar(&v.corpus, "corpus", "", "count each label in this file: Japanese, or pairs")
	f.StringVar(&v.page, "html", "", "write a report with a chart and the worst sentences to this file")
	return c
}

func (v *contrastEvaluation) run(c *cobra.Command, args []string) error {
	if len(args) == 0 && v.corpus == "" {
		return fault.New(fault.InvalidArgument, "name a file of contrasted sentences, or a --corpus")
	}
	call, err := v.caller(c.Context())
	phenomena := make([]eval.Phenomenon, len(args))
	var sources []string
	for i := 0; i < len(args) && err == nil; i++ {
		if phenomena[i], err = eval.ReadPhenomenon(args[i]); err == nil {
			err = phenomena[i].Anonymise(call)
		}
		sources = append(sources, phenomena[i].Sources()...)
	}
	if err != nil {
		return err
	} else if v.sources != "" {
		return file.Write(v.sources, []byte(strings.Join(sources, "\n")+"\n"))
	}
	if err := v.contrast(call, phenomena, sources); err != nil {
		return err
	}
	if err := v.count(call); err != nil {
		return err
	}
	if err := v.report.Print(c.OutOrStdout()); err != nil || v.page == "" {
		return err
	}
	return file.Replace(v.page, v.report.WriteHTML)
}

func (v *contrastEvaluation) contrast(call eval.Call, phenomena []eval.Phenomenon, sources []string) error {
	systems, err := v.readSystems()
	if options := v.options; v.files == nil {
		options.To = "en"
		systems, err = translateEach(sources, variant{"ambimt", call, options}, variant{"without normalize", call, without(options, "normalize")})
	}
	for i := 0; i < len(systems) && err == nil; i++ {
		var effects []eval.Effect
		effects, err = eval.Contrast(phenomena, systems[i])
		v.report.Effects = append(v.report.Effects, effects...)
	}
	if err == nil && v.files == nil {
		v.report.Close(v.report.Effects[:len(phenomena)], v.report.Effects[len(phenomena):])
	}
	for i := 0; i < len(phenomena) && err == nil; i++ {
		var labels string
		labels, err = phenomena[i].Labelled(call)
		v.report.Labelled = append(v.report.Labelled, [2]string{phenomena[i].Name, labels})
	}
	return err
}

func (v *contrastEvaluation) count(call eval.Call) error {
	if v.corpus == "" {
		return nil
	}
	lines, err := file.Lines(v.corpus)
	if err != nil {
		return err
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	if pairs, err := eval.ReadSet(v.corpus); err == nil {
		lines = pairs[0]
	}
	v.report.Frequencies, err = eval.Frequencies(call, lines)
	return err
}
