package narrow

import "github.com/terrane/terrane/geom"

// thin is the width, in metres, below which a triangle or a tetrahedron is rounding and not shape.
const thin = 1e-11

// vertex is a point of the difference of two cores, with the point of b's that it came from.
type vertex struct{ w, b geom.Vec3 }

// simplex is up to four vertices, with the weights that give its point nearest the origin.
type simplex struct {
	v      [4]vertex
	weight [4]float64
	n      int
	// was holds where each vertex was before the last reduce.
	was [4]uint8
}

// nearestPoint is the point nearest the origin of some of a simplex's vertices.
type nearestPoint struct {
	point  geom.Vec3
	sq     float64
	weight [4]float64
}

func (s *simplex) add(v vertex) {
	s.v[s.n] = v
	s.n++
}

// witness returns the point of b's core that the weights give.
func (s *simplex) witness() geom.Vec3 {
	p := s.v[0].b
	for i := 1; i < s.n; i++ {
		p = p.AddScaled(s.v[i].b.Sub(s.v[0].b), s.weight[i])
	}
	return p
}

// reduce returns the point nearest the origin, and drops the vertices that it does not need. If four are left,
// they hold the origin.
func (s *simplex) reduce() geom.Vec3 {
	f := nearestPoint{sq: unlimited, weight: [4]float64{1}}
	switch s.n {
	case 1:
		s.was[0] = 0
		return s.v[0].w
	case 2:
		s.edge(0, 1, &f)
	case 3:
		s.face(0, 1, 2, &f)
	default:
		s.volume(&f)
	}
	kept := 0
	for i := range s.n {
		if f.weight[i] > 0 {
			s.v[kept], s.weight[kept], s.was[kept] = s.v[i], f.weight[i], uint8(i)
			kept++
		}
	}
	s.n = kept
	return f.point
}

// edge and face replace best if they come nearer.
func (s *simplex) edge(i, j int, best *nearestPoint) {
	p, e := s.v[i].w, s.v[j].w.Sub(s.v[i].w)
	ee := e.LenSq()
	u := fraction(-p.Dot(e), ee)
	if u == 1 {
		p = s.v[j].w
	} else if u > 0 {
		// Unlike p + u·e, this is square to the edge however short it is.
		p = e.Cross(p.Cross(e)).Scale(1 / ee)
	}
	if sq := p.LenSq(); sq < best.sq {
		best.point, best.sq, best.weight = p, sq, [4]float64{}
		best.weight[i], best.weight[j] = 1-u, u
	}
}

func (s *simplex) face(i, j, k int, best *nearestPoint) {
	p, q, r := s.v[i].w, s.v[j].w, s.v[k].w
	pq, qr, rp := q.Sub(p), r.Sub(q), p.Sub(r)
	n, nn, ok := stableNormal(pq, qr, rp)
	wp, wq, wr := q.Cross(qr).Dot(n), r.Cross(rp).Dot(n), p.Cross(pq).Dot(n)
	if ok && wp > 0 && wq > 0 && wr > 0 {
		point := n.Scale(n.Dot(p) / nn)
		if sq := point.LenSq(); sq < best.sq {
			per := 1 / (wp + wq + wr)
			best.point, best.sq, best.weight = point, sq, [4]float64{}
			best.weight[i], best.weight[j], best.weight[k] = float64(wp*per), float64(wq*per), float64(wr*per)
		}
		return
	}
	if !ok || wp <= 0 {
		s.edge(j, k, best)
	}
	if !ok || wq <= 0 {
		s.edge(k, i, best)
	}
	if !ok || wr <= 0 {
		s.edge(i, j, best)
	}
}

// stableNormal is areaNormal for the two shortest edges of a triangle, which lose the fewest digits.
func stableNormal(u, v, w geom.Vec3) (n geom.Vec3, nn float64, ok bool) {
	uu, vv, ww := u.LenSq(), v.LenSq(), w.LenSq()
	if uu > ww && uu >= vv {
		u, v, uu, vv = v, w, vv, ww
	} else if vv > ww {
		u, v, uu, vv = w, u, ww, uu
	}
	n = u.Cross(v)
	nn = n.LenSq()
	return n, nn, nn > 1e-20*uu*vv && uu > thin*thin && vv > thin*thin
}

func (s *simplex) volume(best *nearestPoint) {
	p := s.v[3].w
	u, v, w := s.v[0].w.Sub(p), s.v[1].w.Sub(p), s.v[2].w.Sub(p)
	vw, wu, uv := v.Cross(w), w.Cross(u), u.Cross(v)
	whole := u.Dot(vw)
	// The origin is beyond the face opposite each vertex whose weight is not positive.
	var weight [4]float64
	if sq := float64(whole * whole); sq > 1e-26*u.LenSq()*v.LenSq()*w.LenSq() && sq > thin*thin*(vw.LenSq()+wu.LenSq()+uv.LenSq()) {
		per := -1 / whole
		weight[0], weight[1], weight[2] = float64(p.Dot(vw)*per), float64(p.Dot(wu)*per), float64(p.Dot(uv)*per)
		weight[3] = 1 - weight[0] - weight[1] - weight[2]
	}
	inside := true
	for i := range weight {
		if !(weight[i] > 0) {
			s.face((i+1)&3, (i+2)&3, (i+3)&3, best)
			inside = false
		}
	}
	if inside {
		*best = nearestPoint{weight: weight}
	}
}
