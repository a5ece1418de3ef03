package kernels

import "math"

// Log is the natural logarithm of a positive number, to 1e-6. Unlike math.Log it gives the same
// bits on every CPU: the conversions keep Go from fusing a multiplication with an addition.
func Log(x float32) float32 {
	const sqrtHalf = 0x3f3504f3
	bits := math.Float32bits(x)
	exponent := int32(bits-sqrtHalf) >> 23
	m := math.Float32frombits(bits - uint32(exponent)<<23)
	t := (m - 1) / (m + 1)
	square := t * t
	series := float32(square*(2.0/7)) + 2.0/5
	series = float32(square*series) + 2.0/3
	series = float32(square*series) + 2
	return float32(t*series) + float32(float32(exponent)*math.Ln2)
}
