package engine

import (
	"cmp"
	"context"
	"sync"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/document"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/stream"
	"github.com/ambimt/ambimt/internal/text"
)

// Stream translates text while it arrives. It is safe for concurrent use, and needs no closing.
type Stream struct {
	lock    sync.Mutex
	stream  *stream.Stream
	partial string // The start of a character that the last push cut.
}

// Stream opens a stream.
func (e *Engine) Stream(options Options) (*Stream, error) {
	c, err := e.check(options, nil)
	if err != nil {
		return nil, err
	}
	if options.Latency < 0 || options.Latency > 1000 || c.Wanted > 1 || c.format != document.Text {
		return nil, invalid("a stream takes a latency from 1 to 1000 words, and neither nbest nor format")
	}
	policy, err := oneOf("policy", options.Policy, stream.Policies...)
	if err != nil {
		return nil, err
	} else if stream.Policy(policy) != stream.Agreement && (c.From == nil || *c.From != text.English) {
		return nil, invalid("the policy %s cuts English; set to as ja", options.Policy)
	}
	s, err := stream.New(e.pipeline, c.Settings, stream.Policy(policy), cmp.Or(options.Latency, stream.DefaultLatency))
	if err != nil {
		return nil, err
	}
	return &Stream{stream: s}, nil
}

// Push adds text, which may end inside a word or a character, and translates what it can. A line
// break ends an utterance. Invalid text is refused whole; after any other error the text is kept.
func (s *Stream) Push(ctx context.Context, more string) (err error) {
	defer fault.Recover(&err)
	s.lock.Lock()
	defer s.lock.Unlock()
	if err := CheckItemSize(len(more)); err != nil {
		return err
	}
	more, cut := s.partial+more, 0
	for n := 1; n < utf8.UTFMax && n <= len(more); n++ {
		if !utf8.FullRuneInString(more[len(more)-n:]) {
			cut = n
		}
	}
	if err := text.Validate(more[:len(more)-cut]); err != nil {
		s.partial = ""
		return err
	}
	s.partial = more[len(more)-cut:]
	return s.stream.Push(ctx, more[:len(more)-cut])
}

// Flush ends the utterance, and commits the rest of it.
func (s *Stream) Flush(ctx context.Context) (err error) {
	defer fault.Recover(&err)
	s.lock.Lock()
	defer s.lock.Unlock()
	if err = s.stream.Flush(ctx); err == nil && s.partial != "" {
		s.partial, err = "", fault.New(fault.InvalidText, "the stream ends inside a UTF-8 character")
	}
	return err
}

// Pull returns in Text what was committed since the last Pull. That is never taken back.
func (s *Stream) Pull() (r Result) {
	s.lock.Lock()
	defer s.lock.Unlock()
	r.Text, r.Tentative, r.Read = s.stream.Pull()
	return r
}
