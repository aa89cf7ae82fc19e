package entity

// slotSet lists slots, each once.
type slotSet struct {
	slots []int32
	// place is by slot where it is in the list, counting from 1.
	place []int32
}

// add returns the slot's place in the list.
func (x *slotSet) add(slot int32) int32 {
	for int(slot) >= len(x.place) {
		x.place = append(x.place, 0)
	}
	if x.place[slot] == 0 {
		x.slots = append(x.slots, slot)
		x.place[slot] = int32(len(x.slots))
	}
	return x.place[slot] - 1
}

func (x *slotSet) pop() int32 {
	slot := x.slots[len(x.slots)-1]
	x.slots, x.place[slot] = x.slots[:len(x.slots)-1], 0
	return slot
}

func (x *slotSet) clear() {
	for _, slot := range x.slots {
		x.place[slot] = 0
	}
	x.slots = x.slots[:0]
}

func (x *slotSet) has(slot int32) bool { return int(slot) < len(x.place) && x.place[slot] != 0 }
