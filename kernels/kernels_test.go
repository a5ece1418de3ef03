package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(rng *rand.Rand, rows, cols int) Matrix {
	m := NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(rng.NormFloat64())
	}
	return m
}

func weights(t testing.TB, m Matrix, bias []float32) *Weights {
	w, ok := NewWeights(Quantize(m.Data, m.Rows, m.Cols), bias)
	if !ok {
		t.Fatal("weights refused")
	}
	return w
}

// twins runs f on every instruction set, requires the scalar bits of each, and returns them.
func twins(t *testing.T, label string, f func(u *Unit) []float32) []float32 {
	t.Helper()
	scalar, _ := Choose("scalar")
	want := f(scalar.NewUnit())
	for _, isa := range vectorSets() {
		same := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
		if !slices.EqualFunc(f(isa.NewUnit()), want, same) {
			t.Fatalf("%s: %s differs from scalar", label, isa.Name)
		}
	}
	return want
}

func near(t *testing.T, label string, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("%s: got %v, want %v", label, got, want)
	}
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func TestLinearAtEveryTileEdge(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, m := range []int{1, 2, 3, 4, 5, 6, 7, 11, 12, 13, 95, 96, 97} {
		for _, n := range []int{16, 48, 64, 80, 144} {
			for _, k := range []int{16, 48, 128} {
				label := fmt.Sprint(m, n, k)
				x, bias := random(rng, m, k+16).Columns(16, k+16), random(rng, 1, n).Data
				w := weights(t, random(rng, n, k), bias)
				got := twins(t, label, func(u *Unit) []float32 {
					y := NewMatrix(m, n)
					u.Linear(y, x, Pack(w), None)
					u.AddLinear(y, x, Pack(w))
					return y.Data
				})
				exact := w.Floats()
				for i, y := range got {
					near(t, label, y/2, dot(x.Row(i/n), exact[i%n*k:])+float64(bias[i%n]), 0.04*math.Sqrt(float64(k)))
				}
			}
		}
	}
}

func TestLinearDoesNotSaturate(t *testing.T) {
	const k = 4096
	x, w := NewMatrix(2, k), NewMatrix(16, k)
	for i := range k {
		x.Row(0)[i], x.Row(1)[i], w.Row(0)[i], w.Row(1)[i] = 1, -1, 1, -1
	}
	got := twins(t, "extremes", func(u *Unit) []float32 {
		y := NewMatrix(2, 16)
		u.Linear(y, x, Pack(weights(t, w, nil)), None)
		return y.Data
	})
	for i, want := range map[int]float64{0: k, 1: -k, 2: 0, 16: -k, 17: k} {
		near(t, "extremes", got[i], want, 0.01)
	}
}

func TestQuantizeRoundsToTheNearestStep(t *testing.T) {
	m := random(rand.New(rand.NewPCG(1, 2)), 20, 48)
	clear(m.Row(3))
	q := Quantize(m.Data, m.Rows, m.Cols)
	for i, x := range q.Floats() {
		row := m.Row(i / m.Cols)
		near(t, "value", x, float64(m.Data[i]), float64(max(slices.Max(row), -slices.Min(row)))/MaxWeight*0.5001)
	}
}

func TestChangedAddsAProductAndABias(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	for _, rank := range []int{16, 48} {
		const n, k = 48, 80
		bias, change := random(rng, 1, n).Data, random(rng, 1, n).Data
		w, left, right := weights(t, random(rng, n, k), bias), random(rng, n, rank), random(rng, rank, k)
		got := twins(t, "changed", func(u *Unit) (all []float32) {
			changed, _ := u.Changed(Pack(w), left, right, change)
			values, scales, bias := changed.Unpack()
			for i, v := range values {
				all = append(all, float32(v)*scales[i%n])
			}
			return slices.Concat(all, scales, bias)
		})
		for i, old := range w.Floats() {
			want, output, input := float64(old), i/k, i%k
			for r := range rank {
				want += float64(left.Row(output)[r] * right.Row(r)[input])
			}
			near(t, "weight", got[input*n+output], want, float64(got[n*k+output])*0.501)
			near(t, "bias", got[n*k+n+output], float64(bias[output]+change[output]), 0)
		}
	}
}

func TestWeightsPastSevenBitsAreRefused(t *testing.T) {
	for value, want := range map[int8]bool{63: true, -63: true, 64: false, -64: false, -128: false, 127: false} {
		q := Quantized{1, 16, make([]int8, 16), []float32{1}}
		q.Values[9] = value
		if _, ok := NewWeights(q, nil); ok != want {
			t.Errorf("weight %d: accepted = %v", value, ok)
		}
	}
}

func TestSelectPadsWithNever(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	w, x, rows := weights(t, random(rng, 64, 32), nil), random(rng, 1, 32), []int32{40, 3, 63}
	u, all, some := Available()[0].NewUnit(), NewMatrix(1, 64), NewMatrix(1, 16)
	p := Pack(w)
	u.Linear(all, x, p, None)
	p.Select(w, rows)
	u.Linear(some, x, p, None)
	want := append([]float32{all.Data[40], all.Data[3], all.Data[63]}, slices.Repeat([]float32{Never}, 13)...)
	if !slices.Equal(some.Data, want) {
		t.Errorf("got %v, want %v", some.Data, want)
	}
}

func TestActivations(t *testing.T) {
	inputs := make([]float32, 4000)
	for i := range inputs {
		inputs[i] = float32(i-2000) / 100
	}
	inputs[0], inputs[1] = -1e4, 1e4
	layer := Pack(weights(t, NewMatrix(len(inputs), 16), inputs))
	for act, exact := range map[Activation]func(float64) float64{
		ReLU:  func(x float64) float64 { return max(x, 0) },
		GELU:  func(x float64) float64 { return x * (1 + math.Erf(x/math.Sqrt2)) / 2 },
		Swish: func(x float64) float64 { return x / (1 + math.Exp(-x)) },
	} {
		got := twins(t, fmt.Sprint(act), func(u *Unit) []float32 {
			y := NewMatrix(1, len(inputs))
			u.Linear(y, NewMatrix(1, 16), layer, act)
			return y.Data
		})
		for i, x := range inputs {
			near(t, fmt.Sprint(act, x), got[i], exact(float64(x)), 5e-5)
		}
	}
}

func TestRowKernels(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, n := range []int{16, 32, 384} {
		x, gain, bias := random(rng, 2, n), random(rng, 1, n).Data, random(rng, 1, n).Data
		table := Quantize(random(rng, 5, n).Data, 5, n)
		got := twins(t, "rows", func(u *Unit) []float32 {
			y := NewMatrix(2, n)
			u.LayerNorm(y, x, gain, bias, 1e-5)
			u.AddEmbeddings(y, table, []int32{-1, 4})
			u.AddScaled(y.Data, x.Data, 0.5)
			return y.Data
		})
		for i, y := range got {
			row := x.Row(i / n)
			mean := dot(row, slices.Repeat([]float32{1}, n)) / float64(n)
			deviation := math.Sqrt(dot(row, row)/float64(n) - mean*mean + 1e-5)
			want := (float64(x.Data[i])-mean)/deviation*float64(gain[i%n]) + float64(bias[i%n]+x.Data[i]/2)
			near(t, "rows", y, want+float64(i/n)*float64(table.Floats()[4*n+i%n]), 1e-4)
		}
	}
}

func TestAttentionAtEveryTileEdge(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	const heads = 2
	for _, size := range []int{16, 32, 48, 64} {
		for _, count := range []int{1, 2, 15, 16, 17, 32, 33, 49} {
			for _, m := range []int{1, 2, 3, 4, 5, 9} {
				label, width := fmt.Sprint(size, count, m), heads*size
				q, cache := random(rng, m, width), random(rng, count, 2*width)
				k, v := cache.Columns(0, width), cache.Columns(width, 2*width)
				watched := make([]float32, m*Padded(count))
				full := twins(t, label, func(u *Unit) []float32 {
					y, keys := NewMatrix(m, width), make([]float32, width*Padded(count))
					Transpose(keys, k)
					u.Attend(y, q, keys, v, heads, 1, watched)
					return y.Data
				})
				var paths []int32
				for i := range m * count {
					paths = append(paths, int32((i+i/count)%count))
				}
				byPath := twins(t, label, func(u *Unit) []float32 {
					y := NewMatrix(m, width)
					u.AttendPaths(y, q, cache, paths, heads)
					return y.Data
				})
				for i := range full {
					r, c := i/width, i%width
					var sum, total, last float64
					for j := range count {
						last = math.Exp(dot(q.Row(r)[c/size*size:][:size], k.Row(j)[c/size*size:]) / math.Sqrt(float64(size)))
						sum, total = sum+last*float64(v.Row(j)[c]), total+last
					}
					near(t, label, full[i], sum/total, 1e-4)
					near(t, label, byPath[i], sum/total, 1e-4)
					if c == 0 {
						near(t, label, watched[r*Padded(count)+count-1], last/total, 1e-5)
					}
				}
			}
		}
	}
}

func TestMultiply(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for _, m := range []int{1, 4, 7} {
		a, b, columns := random(rng, m, 32), random(rng, 32, 48), NewMatrix(48, 32)
		Transpose(columns.Data, b)
		for i, got := range twins(t, "multiply", func(u *Unit) []float32 {
			c := NewMatrix(m, 48)
			u.Multiply(c, a, b)
			return c.Data
		}) {
			near(t, "multiply", got, dot(a.Row(i/48), columns.Row(i%48)), 1e-4)
		}
	}
}

func TestTopKKeepsTheFirstOfEquals(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, n := range []int{16, 32, 1040} {
		for _, k := range []int{1, 2, 8, 16} {
			x, order, total := NewMatrix(1, n), make([]int32, n), 0.0
			for i := range x.Data {
				x.Data[i], order[i] = float32(rng.IntN(40)-20), int32(i)
				total += math.Exp(float64(x.Data[i]))
			}
			slices.SortStableFunc(order, func(a, b int32) int { return int(x.Data[b] - x.Data[a]) })
			got := twins(t, "top k", func(u *Unit) []float32 {
				best, sums := make([]int32, k), make([]float32, 1)
				if u.TopK(x, best, sums); !slices.Equal(best, order[:k]) {
					t.Fatalf("got %v, want %v", best, order[:k])
				}
				return sums
			})
			near(t, "log sum", got[0], math.Log(total), 1e-5)
		}
	}
}

func TestLog(t *testing.T) {
	for x := float32(1e-6); x < 1e6; x *= 1.07 {
		near(t, "log", Log(x), math.Log(float64(x)), 2e-6)
	}
}

func TestChooseNamesWhatThereIs(t *testing.T) {
	if isa, err := Choose("SCALAR"); err != nil || isa.Name != "scalar" {
		t.Errorf("got %v, %v", isa, err)
	}
	if _, err := Choose("mmx"); err == nil {
		t.Error("an unknown instruction set was accepted")
	}
}

func BenchmarkLinear(b *testing.B) {
	rng := rand.New(rand.NewPCG(6, 6))
	for _, isa := range vectorSets() {
		for _, s := range [][3]int{{1, 1024, 384}, {4, 1024, 384}, {25, 1536, 384}, {384, 1152, 384}, {384, 384, 1536}} {
			b.Run(fmt.Sprintf("%s/%dx%dx%d", isa.Name, s[0], s[1], s[2]), func(b *testing.B) {
				u, x, y := isa.NewUnit(), random(rng, s[0], s[2]), NewMatrix(s[0], s[1])
				w := Pack(weights(b, random(rng, s[1], s[2]), nil))
				for b.Loop() {
					u.Linear(y, x, w, None)
				}
				b.ReportMetric(2*float64(s[0]*s[1]*s[2])*float64(b.N)/float64(b.Elapsed()), "Gop/s")
			})
		}
	}
}
