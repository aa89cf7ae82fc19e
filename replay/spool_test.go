package replay_test

import (
	"bytes"
	"io"
	"os"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// breaking is a writer that works until it is given a fault.
type breaking struct {
	bytes.Buffer
	fault func() error
}

func (b *breaking) Write(p []byte) (int, error) {
	if b.fault != nil {
		return 0, b.fault()
	}
	return b.Buffer.Write(p)
}

func TestARecordingWhoseWriterBreaksFailsAtOnceAndTheGameGoesOn(t *testing.T) {
	for want, fault := range map[error]func() error{
		syscall.ENOSPC:    func() error { return syscall.ENOSPC },
		replay.ErrStalled: func() error { time.Sleep(time.Hour); return os.ErrDeadlineExceeded },
	} {
		synctest.Test(t, func(t *testing.T) {
			world := fixture.Must(terrane.New(nil, terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
			defer world.Close()
			run := func(ticks int) {
				for range ticks {
					require.NoError(t, world.Physics().Step())
				}
			}
			out, told := new(breaking), make(chan error, 2)
			recorder := fixture.Must(replay.Record(world, out, replay.Config{OnFailure: func(err error) { told <- err }}))
			run(60)
			require.NoError(t, recorder.Flush())

			out.fault = fault
			start := time.Now()
			run(5000)
			assert.Zero(t, time.Since(start), "no tick waited")
			require.ErrorIs(t, <-told, want)
			assert.Less(t, time.Since(start), 6*time.Second)
			require.ErrorIs(t, recorder.Err(), want)

			run(1)
			next := fixture.Must(replay.Record(world, io.Discard, replay.Config{}))
			require.ErrorIs(t, recorder.Close(), want)
			assert.NotNil(t, world.Root().Journal(), "closing the failed recording leaves the next one on")
			require.NoError(t, next.Close())
			assert.Equal(t, uint64(60), fixture.Must(replay.ReadRecording(&out.Buffer)).Ticks())
			time.Sleep(2 * time.Hour)
			assert.Empty(t, told)
		})
	}
}
