package engine

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// AppendJSON appends what encoding/json gives for the result, with HTML left unescaped. Tokens that
// were kept as JSON come last.
func (r Result) AppendJSON(to []byte) ([]byte, error) {
	to, err := appendValue(to, r)
	if r.tokensJSON == nil || err != nil {
		return to, err
	}
	return append(append(append(to[:len(to)-1], `,"tokens":[`...), bytes.TrimSuffix(r.tokensJSON, []byte(","))...), "]}"...), nil
}

func appendValue(to []byte, value any) ([]byte, error) {
	buffer := bytes.NewBuffer(to)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}

func appendString(to []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' || c == 0xe2 && strings.ContainsAny(s, "\u2028\u2029") {
			to, _ = appendValue(to, s) // Any string can be encoded.
			return to
		}
	}
	return append(append(append(to, '"'), s...), '"')
}

func appendField(to []byte, name, value string) []byte {
	if value == "" {
		return to
	}
	return appendString(append(to, name...), value)
}

// appendJSON is written out, since reflection would take longer than finding the token did.
func (t *Token) appendJSON(to []byte) []byte {
	to = strconv.AppendInt(append(to, `{"start":`...), int64(t.Start), 10)
	to = strconv.AppendInt(append(to, `,"end":`...), int64(t.End), 10)
	to = appendString(append(appendString(append(to, `,"surface":`...), t.Surface), `,"base":`...), t.Base)
	to = appendField(appendField(appendField(to, `,"lemma":`, t.Lemma), `,"reading":`, t.Reading), `,"pronunciation":`, t.Pronunciation)
	for i, level := range t.POS {
		if i == 0 {
			to = append(to, `,"pos":[`...)
		}
		to = append(appendString(to, level), ',')
	}
	if len(t.POS) > 0 {
		to[len(to)-1] = ']'
	}
	return append(appendField(appendField(to, `,"conjugation":`, t.Conjugation), `,"form":`, t.Form), '}')
}
