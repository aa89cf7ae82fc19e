//go:build !amd64

package wide

// kernel.AVX2 is false on these CPUs, so nothing calls these.

func prepareAVX2(*Bundle, *Step)   {}
func warmStartAVX2(*Bundle, *Step) {}
func pushAVX2(*Bundle, *Step)      {}
func relaxAVX2(*Bundle, *Step)     {}
func bounceAVX2(*Bundle, *Step)    {}
