//go:build !amd64

package wide

// kernel.AVX2 is false on these CPUs, so nothing calls these.

func prepareAVX2(*Bundle, *Step)          {}
func warmStartAVX2(*Bundle, *Step)        {}
func solveAVX2(*Bundle, *Step)            {}
func relaxAVX2(*Bundle, *Step)            {}
func applyRestitutionAVX2(*Bundle, *Step) {}
func storeImpulsesAVX2(*Bundle, *Step)    {}
