package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
)

// streams is where a command's text comes from and goes to.
type streams struct {
	input, output, encoding string
	json                    bool
}

func (s *streams) flags(c *cobra.Command) {
	f := c.Flags()
	f.StringVarP(&s.input, "input", "i", "", "read this file (default: the arguments, or standard input)")
	f.StringVarP(&s.output, "output", "o", "", "write this file, whole or not at all (default: standard output)")
	f.StringVar(&s.encoding, "encoding", "", "the input's encoding, such as shift_jis (default utf-8); output is UTF-8")
	f.BoolVar(&s.json, "json", false, "print a JSON object for each line")
}

// work is what a command does with its streams. It reports input bytes to progress as they are done.
type work func(ctx context.Context, in io.Reader, out io.Writer, progress func(int)) error

func (s *streams) run(c *cobra.Command, args []string, do work) (err error) {
	in, size := c.InOrStdin(), int64(-1)
	switch {
	case len(args) > 0 && s.input != "":
		return fault.New(fault.InvalidArgument, "give text as arguments or with --input, not both")
	case len(args) > 0:
		in = strings.NewReader(strings.Join(args, "\n") + "\n")
	case s.input != "" && s.input != "-":
		f, openErr := os.Open(s.input)
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, f.Close()) }()
		in = f
	}
	if f, ok := in.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	if s.encoding != "" {
		if in, err = engine.Decoded(in, s.encoding); err != nil {
			return err
		}
		size = -1
	}
	if s.output == "" || s.output == "-" {
		progress, done := progressBar(size, !term.IsTerminal(int(os.Stdout.Fd())))
		defer done()
		return do(c.Context(), in, c.OutOrStdout(), progress)
	}
	// An interrupt must let the partial file be removed, even while a read is waiting.
	ctx, stop := signal.NotifyContext(c.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	progress, done := progressBar(size, true)
	defer done()
	return file.Replace(s.output, func(out io.Writer) error {
		finished := make(chan error, 1)
		go func() { finished <- do(ctx, in, out, progress) }()
		select {
		case err := <-finished:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

// progressBar shows a bar once work has gone on for a second, if standard error is a terminal.
func progressBar(bytes int64, wanted bool) (add func(int), done func()) {
	if !wanted || !term.IsTerminal(int(os.Stderr.Fd())) || bytes == 0 {
		return nil, func() {}
	}
	late := lateWriter(time.Now().Add(time.Second))
	bar := progressbar.NewOptions64(bytes, progressbar.OptionSetWriter(late), progressbar.OptionShowBytes(true),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	return func(n int) { _ = bar.Add(n) }, func() { _ = bar.Finish() }
}

// downloadBar shows a bar for each file of a download.
func downloadBar() func(name string, done, total int64) {
	var add func(int)
	finish, current, shown := func() {}, "", int64(0)
	return func(name string, done, total int64) {
		if name != current {
			add, finish = progressBar(total, true)
			current, shown = name, 0
		}
		if add != nil {
			add(int(done - shown))
		}
		if shown = done; done == total {
			finish()
		}
	}
}

// lateWriter is standard error from a time on, and discards what comes before.
type lateWriter time.Time

func (w lateWriter) Write(p []byte) (int, error) {
	if time.Now().Before(time.Time(w)) {
		return len(p), nil
	}
	return os.Stderr.Write(p)
}
