package judge

import (
	"fmt"

	"github.com/terrane/terrane/bench/internal/scene"
)

// A path differs if only one side finds it, or if ours is longer by over a tenth and a metre. The two meshes disagree about
// the tightest places, so some may.
const longerShare, longerMetres, oddPaths = 1.1, 1, 0.03

// Paths compares the lengths of paths. Of those that both sides find, ours may not be longer in all by over a hundredth.
func Paths(s *scene.Scene, our, their Answers) (Verdict, error) {
	v := Verdict{Compared: len(s.Queries)}
	var ourLength, theirLength float64
	for i, a := range our.Last {
		b := their.Last[i]
		if (a > 0) != (b > 0) || a > longerShare*b+longerMetres {
			v.Differing++
		}
		if a > 0 && b > 0 {
			v.Hits, ourLength, theirLength = v.Hits+1, ourLength+float64(a), theirLength+float64(b)
		}
	}
	if v.Hits == 0 {
		v.Void = "no path was found"
	} else if v.Lengths = ourLength / theirLength; v.Lengths > 1.01 {
		v.Void = fmt.Sprintf("our paths are %.3f times as long", v.Lengths)
	}
	return v.allowing(oddPaths)
}

// Crowds compares how much nearer to their goals the walkers got in the timed rounds. Ours may not be behind by over a twentieth.
func Crowds(s *scene.Scene, our, their Answers) (Verdict, error) {
	headway := func(a Answers) (metres float64) {
		for i := range s.Walkers {
			goal := s.Walkers[i].End()
			metres += (vec(a.First[3*i:]).Sub(goal).Len() - vec(a.Last[3*i:]).Sub(goal).Len()) / float64(len(s.Walkers))
		}
		return metres
	}
	v := Verdict{Compared: len(s.Walkers), Headway: headway(our) / headway(their)}
	if !(v.Headway >= 0.95) {
		v.Void = fmt.Sprintf("the walkers got %.1f m against %.1f m", headway(our), headway(their))
	}
	return v, nil
}
