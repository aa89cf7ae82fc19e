package support

type waiting struct {
	strain float64
	member int32
}

func (w waiting) before(v waiting) bool {
	return w.strain < v.strain || w.strain == v.strain && w.member < v.member
}

// queue is a binary heap. container/heap would allocate for each item.
type queue []waiting

func (q *queue) push(w waiting) {
	*q = append(*q, w)
	for h, i := *q, len(*q)-1; i > 0 && h[i].before(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}

func (q *queue) pop() waiting {
	h := *q
	first, last := h[0], len(h)-1
	h[0], *q = h[last], h[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(h[i]) {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	return first
}
