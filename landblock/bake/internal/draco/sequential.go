package draco

// readSequential reads connectivity that is a list of indices.
func readSequential(in *stream) (*connectivity, error) {
	const compressed = 0
	faces := in.count(maxElements, "faces")
	c := &connectivity{points: in.count(maxElements, "points")}
	if in.byte() == compressed {
		c.indices = readIndexSteps(in, 3*faces)
	} else {
		c.indices = readPlainIndices(in, 3*faces, c.points)
	}
	for _, index := range c.indices {
		if index >= uint32(c.points) {
			in.fail(damaged("a face names point %d, but there are %d", index, c.points))
			break
		}
	}
	return c, in.err
}

// readIndexSteps reads each index as a step from the one before, with its sign in the lowest bit.
func readIndexSteps(in *stream, count int) []uint32 {
	indices, index := readIntegers(in, count, 1), uint32(0)
	for i, step := range indices {
		if step&1 == 0 {
			index += step >> 1
		} else {
			index -= step >> 1
		}
		indices[i] = index
	}
	return indices
}

// readPlainIndices reads indices in the narrowest form that can name every point.
func readPlainIndices(in *stream, count, points int) []uint32 {
	if count > len(in.rest) {
		in.fail(errTruncated)
	}
	if !in.afford(count, 4) {
		return nil
	}
	indices := make([]uint32, count)
	for i := range indices {
		switch {
		case points < 1<<8:
			indices[i] = in.fixed(1)
		case points < 1<<16:
			indices[i] = in.fixed(2)
		case points < 1<<21:
			indices[i] = in.varint()
		default:
			indices[i] = in.fixed(4)
		}
	}
	return indices
}
