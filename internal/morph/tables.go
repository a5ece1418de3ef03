package morph

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"math"
	"strings"
	"unsafe"

	"github.com/ikawaha/kagome-dict/dict"
)

// The flat form of UniDic is these sections, each after its length as 8 bytes and padded to 8.
// The large ones are kagome's own arrays, so they are used where they lie and page in on demand.
const (
	sectionSmall = iota
	sectionMorphs
	sectionTrie
	sectionDuplicates
	sectionConnections
	sectionGrammar
	sectionOffsets
	sectionForms
	sections
)

// small is what is cheap to decode at start-up.
type small struct {
	Dict     dict.Dict
	Grammars []Grammar
}

type tables struct {
	small
	grammar []uint16 // For each entry, its index in Grammars.
	others  []uint16 // For each entry, how many more follow with its spelling, if it is the first.
	offsets []uint32 // For each entry, where its forms start.
	forms   string   // Base, lemma, lemma's reading and pronunciation, each after its length as a byte.
}

// Columns of an entry's features after its four levels of part of speech.
const columnType, columnForm, columnReading, columnLemma, columnPronunciation, columnBase = 0, 1, 2, 3, 5, 6

// Flatten converts kagome's UniDic to the form that the analyser reads.
func Flatten(d *dict.Dict) ([]byte, error) {
	var t tables
	var forms strings.Builder
	grammars := map[Grammar]uint16{}
	for id, row := range d.Contents {
		for i := range row {
			if row[i] == "*" {
				row[i] = ""
			}
		}
		g := Grammar{Conjugation: row[columnType], Form: row[columnForm]}
		for level, name := range d.POSTable.POSs[id] {
			g.POS[level] = strings.TrimPrefix(d.POSTable.NameList[name], "*")
		}
		if _, known := grammars[g]; !known {
			grammars[g], t.Grammars = uint16(len(t.Grammars)), append(t.Grammars, g)
		}
		t.grammar, t.offsets = append(t.grammar, grammars[g]), append(t.offsets, uint32(forms.Len()))
		t.others = append(t.others, uint16(d.Index.Dup[int32(id)]))
		for _, form := range []string{row[columnBase], row[columnLemma], row[columnReading], row[columnPronunciation]} {
			if len(form) > math.MaxUint8 {
				return nil, errors.New("an entry is too long for its length to fit a byte")
			}
			forms.WriteByte(byte(len(form)))
			forms.WriteString(form)
		}
	}
	t.Dict = dict.Dict{CharClass: d.CharClass, CharCategory: d.CharCategory, InvokeList: d.InvokeList, GroupList: d.GroupList,
		UnkDict: d.UnkDict, Connection: dict.ConnectionTable{Row: d.Connection.Row, Col: d.Connection.Col}}
	var head bytes.Buffer
	if err := gob.NewEncoder(&head).Encode(t.small); err != nil {
		return nil, err
	}
	var flat []byte
	for _, section := range [sections]string{head.String(), memory(d.Morphs), memory(d.Index.Da), memory(t.others),
		memory(d.Connection.Vec), memory(t.grammar), memory(t.offsets), forms.String()} {
		flat = append(binary.LittleEndian.AppendUint64(flat, uint64(len(section))), section...)
		flat = append(flat, make([]byte, -len(flat)&7)...)
	}
	return flat, nil
}

func openTables(flat string) (*tables, error) {
	var parts [sections]string
	for i := range parts {
		if len(flat) < 8 || binary.LittleEndian.Uint64([]byte(flat[:8])) > uint64(len(flat)-8) {
			return nil, errors.New("they are missing or cut short")
		}
		size := int(binary.LittleEndian.Uint64([]byte(flat[:8])))
		parts[i], flat = flat[8:8+size], flat[min(len(flat), 8+(size+7)&^7):]
	}
	t := &tables{forms: parts[sectionForms]}
	if err := gob.NewDecoder(strings.NewReader(parts[sectionSmall])).Decode(&t.small); err != nil {
		return nil, err
	}
	view(&t.others, parts[sectionDuplicates])
	view(&t.Dict.Morphs, parts[sectionMorphs])
	view(&t.Dict.Index.Da, parts[sectionTrie])
	view(&t.Dict.Connection.Vec, parts[sectionConnections])
	view(&t.grammar, parts[sectionGrammar])
	view(&t.offsets, parts[sectionOffsets])
	return t, nil
}

func memory[S ~[]E, E any](s S) string {
	return unsafe.String((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0])))
}

func view[S ~[]E, E any](s *S, data string) {
	var one E
	*s = unsafe.Slice((*E)(unsafe.Pointer(unsafe.StringData(data))), len(data)/int(unsafe.Sizeof(one)))
}
