package metrics

// Lagging is how many source words a simultaneous translation runs behind an ideal one of the
// given length (Ma et al. 2019). delays holds the words read before each unit of output. With the
// reference's length this is AL; with the longer of the output's and the reference's it is LAAL
// (Papi et al. 2022).
func Lagging(delays []int, sourceWords, length int) float64 {
	sum, counted := 0.0, 0
	for i, delay := range delays {
		if sum, counted = sum+float64(delay)-float64(i*sourceWords)/float64(max(1, length)), i+1; delay >= sourceWords {
			break
		}
	}
	return sum / float64(max(1, counted))
}
