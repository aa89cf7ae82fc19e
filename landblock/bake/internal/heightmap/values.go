package heightmap

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// values says how the numbers that a file stores become heights.
type values struct {
	// voids mean no data. Any other number is multiplied by gain, and has bias added.
	voids      []float64
	gain, bias float64
	// bare is set if no number can be told from a height, as in an image that spans 0 to 65535.
	bare bool
	// suspect, unless it is empty, is the format's likeliest cause of heights that no ground has.
	suspect string
	summary *Summary
}

// isVoid allows for a header and samples that print the same single-precision value to different lengths, as with -9999.9.
func (v *values) isVoid(x float64) bool {
	if !(math.Abs(x) <= MaxHeight) {
		return true
	}
	for _, void := range v.voids {
		if float32(x) == float32(void) {
			return true
		}
	}
	return false
}

func (v *values) height(stored float64) float64 { return float64(stored*v.gain) + v.bias }

func (v *values) toHeights(row []float64) {
	for i, x := range row {
		if row[i] = v.height(x); v.isVoid(x) {
			row[i] = math.NaN()
		}
	}
}

func (v *values) setScale(gain, bias float64) error {
	if !(gain != 0 && math.Abs(gain) <= 1e6 && math.Abs(bias) <= MaxHeight) {
		return fmt.Errorf("its values are to be multiplied by %g and have %g added, which makes no sense", gain, bias)
	}
	v.gain, v.bias = gain, bias
	return nil
}

// voidMarks are what programs write for no data, often without saying so.
var voidMarks = [...]float32{
	-999, -999.9, -8888, -9999, -9999.9, -10000, -32767, -32768, -99999, -999999, -9999999, 9999, 32767, 32768, 65535, 99999, 999999,
}

// Summary describes all the samples of a map.
type Summary struct {
	// Min and Max leave out no-data samples, and are 0 if there are no others.
	Min, Max float64
	NoData   int64
}

// Summary reads every row, unless Open had to.
func (m *Map) Summary(ctx context.Context) (Summary, error) {
	if m.summary == nil {
		if err := m.survey(ctx); err != nil {
			return Summary{}, err
		}
	}
	return *m.summary, nil
}

// span is the least and the greatest of some numbers.
type span struct{ low, high float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s span) empty() bool { return s.low > s.high }

func (s span) holds(x float64) bool { return x >= s.low && x <= s.high }

func (s span) with(x float64) span { return span{min(s.low, x), max(s.high, x)} }

// isFarFrom reports whether a mark stands apart from the other values. One that does not is a height, as -9999 is on
// the side of an ocean trench.
func (s span) isFarFrom(mark float64) bool {
	return max(s.low-mark, mark-s.high) > max(500, (s.high-s.low)/8)
}

// survey reads every row, to sum them up and to find the no-data values that the file does not declare.
func (m *Map) survey(ctx context.Context) error {
	m.Rewind()
	defer m.Rewind()
	var s Summary
	var marked [len(voidMarks)]int64
	others, huge, row := emptySpan(), 0.0, make([]float64, m.Width)
	for range m.Height {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := m.readStored(row); err != nil {
			return err
		}
		for _, x := range row {
			if m.isVoid(x) {
				if s.NoData++; math.Abs(x) > MaxHeight {
					huge = x
				}
			} else if others.holds(x) {
				continue
			} else if i := slices.Index(voidMarks[:], float32(x)); i >= 0 && !m.bare {
				marked[i]++
			} else {
				others = others.with(x)
			}
		}
	}
	const undeclared = "%.7g is taken for no data, though the file does not say so"
	if huge != 0 && !slices.ContainsFunc(m.voids, func(void float64) bool { return math.Abs(void) > MaxHeight }) {
		m.note(undeclared, huge)
	}
	all := others
	for i, count := range marked {
		if mark := float64(voidMarks[i]); count > 0 && others.isFarFrom(mark) {
			m.voids, s.NoData = append(m.voids, mark), s.NoData+count
			m.note(undeclared, mark)
		} else if count > 0 {
			all = all.with(mark)
		}
	}
	if !all.empty() {
		a, b := m.height(all.low), m.height(all.high)
		s.Min, s.Max = min(a, b), max(a, b)
	}
	m.summary = &s
	return nil
}

// ground is the metres that the Earth's surface lies between, with room for error.
var ground = span{-11500, 9000}

func isGround(low, high float64) bool { return ground.holds(low) && ground.holds(high) }

// CheckHeights returns an error, with the likely cause, if the map has heights that no ground has. They are judged
// both in its own unit and with a scale and an offset, and may pass either way.
func (m *Map) CheckHeights(scale, offset float64) error {
	for _, part := range m.parts {
		if err := part.CheckHeights(scale*part.Unit/m.Unit, offset); err != nil {
			return err
		}
	}
	if m.Unitless || m.parts != nil {
		return nil
	}
	s := m.summary
	low, high := min(s.Min*m.Unit, s.Max*m.Unit), max(s.Min*m.Unit, s.Max*m.Unit)
	if isGround(low, high) || isGround(float64(s.Min*scale)+offset, float64(s.Max*scale)+offset) {
		return nil
	}
	return fmt.Errorf("%s: its heights run from %.7g to %.7g m, which no ground does: %s", m.Name, low, high, m.likelyCause(low, high))
}

func (m *Map) likelyCause(low, high float64) string {
	const foot = 0.3048
	declare := func(height float64) string {
		return fmt.Sprintf("%.7g may mean no data (give --no-data %.9g)", height, (height/m.Unit-m.bias)/m.gain)
	}
	switch {
	case m.suspect != "":
		return m.suspect
	case ground.holds(high) && high > ground.low/2:
		return declare(low) + ", or resampling may have mixed such a value into the ground"
	case m.Unit == 1 && isGround(low*foot, high*foot):
		return "they may be in feet (give --height-scale 0.3048) or in a smaller unit"
	case low < -30000 && high > 30000 && high-low < 1<<16:
		return "the bytes of its samples may be swapped, or it may span the range of 16 bits (give --height-scale)"
	}
	return "they may be in a small unit or span the range of an integer (give --height-scale), or " + declare(high)
}
