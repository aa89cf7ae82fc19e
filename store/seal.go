package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"
)

// ChecksumBytes is what [Seal] adds.
const ChecksumBytes = 4

// Seal appends to a record's data the low 4 bytes of its XXH3, seeded with the id, least significant first. A store need not notice
// that data has changed.
func Seal(id uint64, data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, uint32(xxh3.HashSeed(data, id)))
}

// Unseal returns the data that [Seal] was given, or an error that wraps [ErrDamaged].
func Unseal(r Record) ([]byte, error) {
	end := len(r.Data) - ChecksumBytes
	if end < 0 || binary.LittleEndian.Uint32(r.Data[end:]) != uint32(xxh3.HashSeed(r.Data[:end], r.ID)) {
		return nil, fmt.Errorf("%w: %s %d: its checksum is wrong", ErrDamaged, r.Kind, r.ID)
	}
	return r.Data[:end], nil
}

// DamagedError is that of a scan which has yielded every record but some that are damaged. It wraps [ErrDamaged].
type DamagedError struct {
	// Records have only their Kind and ID.
	Records []Record
}

func (e *DamagedError) Error() string {
	first := e.Records[0]
	if len(e.Records) == 1 {
		return fmt.Sprintf("%v: the %s record %d does not match its checksum", ErrDamaged, first.Kind, first.ID)
	}
	return fmt.Sprintf("%v: the %s record %d and %d more do not match their checksums", ErrDamaged, first.Kind, first.ID, len(e.Records)-1)
}

func (*DamagedError) Unwrap() error { return ErrDamaged }

// ScanSealed yields the id and the unsealed data of each record of a kind. For one that is damaged it yields nil, and goes on.
func ScanSealed(ctx context.Context, from Reader, kind Kind, yield func(id uint64, data []byte)) error {
	err := from.Scan(ctx, kind, func(r Record) error {
		data, _ := Unseal(r)
		yield(r.ID, data)
		return nil
	})
	damaged, ok := errors.AsType[*DamagedError](err)
	if !ok {
		return err
	}
	for _, r := range damaged.Records {
		yield(r.ID, nil)
	}
	return nil
}
