package landblock

// Provenance says how a record's Base came to be, so that a snapshot can name it and not store it. The zero value is
// that of a record that the game made.
type Provenance struct {
	// Streamed is the detail at which the source can be asked for the record again, or Absent if it cannot.
	Streamed Detail
}

// Provenance returns how r came to be.
func (r *Record) Provenance() Provenance { return r.provenance }
