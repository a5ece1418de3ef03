package text

// Slots is how many literals, and how many marks, one sentence can carry through the model.
// Each stands in the text as a private-use character, which is a piece of every vocabulary.
const Slots = 16

const firstSlot = '\ue000'

// Slot returns the character for the nth literal or mark of a sentence.
func Slot(kind Kind, n int) rune {
	if kind == Mark {
		n += Slots
	}
	return firstSlot + rune(n)
}

// IsSlot reports whether r is the character of a slot.
func IsSlot(r rune) bool { return firstSlot <= r && r < firstSlot+2*Slots }

// IsMarkSlot reports whether r is the slot of a mark.
func IsMarkSlot(r rune) bool { return IsSlot(r) && r >= firstSlot+Slots }
