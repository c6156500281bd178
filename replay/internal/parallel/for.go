package parallel

// For is [Each] for jobs that need no state.
func For(n int, do func(job int)) {
	Each(n, func() struct{} { return struct{}{} }, func(_ struct{}, job int) { do(job) })
}
