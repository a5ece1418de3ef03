package align

import "slices"

// A step from one word's partner to the next word's stays, moves on or back by a geometric
// distance, or lands anywhere. That shape makes a step linear in the sentence's length.
const (
	unlinked            = 0.3
	stay, anywhere      = 0.15, 0.1
	onward, onwardDecay = 0.42, 0.5
	back, backDecay     = 0.33, 0.62
)

// chain is one direction's hidden Markov model on one pair. A word with no partner leaves the position as it was.
type chain struct {
	states, steps  int
	cells          []float32 // By step, then state: emission chances, which solve turns into posteriors.
	alone          []float32
	forward, total []float32
	a, b           []float32
}

func (c *chain) reset(states, steps int) {
	size := func(s []float32, n int) []float32 { return slices.Grow(s[:0], n)[:n] }
	c.states, c.steps = states, steps
	c.cells, c.forward = size(c.cells, states*steps), size(c.forward, states*steps)
	c.alone, c.total, c.a, c.b = size(c.alone, steps), size(c.total, steps), size(c.a, states), size(c.b, states)
}

// spread moves the mass in from one step on, or with reverse one step back.
func spread(to, from []float32, ordered, reverse bool) {
	near, up, upDecay, down, downDecay := float32(stay), float32(onward*(1-onwardDecay)), float32(onwardDecay), float32(back*(1-backDecay)), float32(backDecay)
	far := float32(anywhere)
	if reverse {
		up, upDecay, down, downDecay = down, downDecay, up, upDecay
	}
	if !ordered {
		near, up, down, far = 0, 0, 0, 1
	}
	var carried, sum float32
	for i, mass := range from {
		to[i] = near*mass + up*carried
		carried, sum = carried*upDecay+mass, sum+mass
	}
	carried, far = 0, far*sum/float32(len(from))
	for i, mass := range slices.Backward(from) {
		to[i] += down*carried + far
		carried = carried*downDecay + mass
	}
}

func (c *chain) solve(ordered bool) {
	n, here, next := c.states, c.a, c.b
	for i := range here {
		here[i] = 1 / float32(n)
	}
	for t := range c.steps {
		linked, emit := c.forward[t*n:][:n], c.cells[t*n:][:n]
		spread(linked, here, ordered, false)
		total := float32(1e-30)
		for i := range linked {
			linked[i] *= (1 - unlinked) * emit[i]
			here[i] = linked[i] + unlinked*c.alone[t]*here[i]
			total += here[i]
		}
		c.total[t] = total
		for i := range here {
			here[i] *= 1 / total
		}
	}
	for i := range here {
		here[i] = 1
	}
	for t := c.steps - 1; t >= 0; t-- {
		linked, emit, scale := c.forward[t*n:][:n], c.cells[t*n:][:n], 1/c.total[t]
		for i := range linked {
			emit[i], linked[i] = linked[i]*here[i]*scale, (1-unlinked)*emit[i]*here[i]
		}
		spread(next, linked, ordered, true)
		for i := range here {
			here[i] = (next[i] + unlinked*c.alone[t]*here[i]) * scale
		}
	}
}
