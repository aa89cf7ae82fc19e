package landblock

// Provenance says how a record came to be, so that a snapshot can name it and not store it. The zero value is that
// of a record that the game made.
type Provenance struct {
	// Streamed is the detail at which the source can be asked for the record again, or Absent if it cannot.
	Streamed Detail
	// Base is the record that overlays changed into this one, or nil. Stamp is then a hash of the base and of what they
	// did to it, and is never 0.
	Base  *Record
	Stamp uint64
}

// Provenance returns how r came to be.
func (r *Record) Provenance() Provenance { return r.provenance }

// Base returns r as it was before any overlay. r may be nil.
func (r *Record) Base() *Record {
	if r != nil && r.provenance.Base != nil {
		return r.provenance.Base
	}
	return r
}
