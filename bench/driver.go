package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// driver is a peer's native process. It times its own work, and sleeps while another side runs. The other end of
// the pipe is drivers/serve.h.
type driver struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  io.Reader
}

// startDriver returns once the driver has built its scene.
func startDriver(path string, args ...string) (d *driver, err error) {
	d = &driver{cmd: exec.Command(path, args...)}
	d.cmd.Stderr = os.Stderr
	if d.requests, err = d.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if d.replies, err = d.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	if err := d.cmd.Start(); err != nil {
		return nil, err
	}
	if _, err := d.ask(""); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *driver) ask(request string) (reply []float32, err error) {
	var n uint32
	if _, err = io.WriteString(d.requests, request); err == nil {
		err = binary.Read(d.replies, binary.LittleEndian, &n)
	}
	if err == nil {
		reply = make([]float32, n)
		err = binary.Read(d.replies, binary.LittleEndian, reply)
	}
	if err != nil {
		return nil, fmt.Errorf("%s stopped: %w", d.cmd, d.Close())
	}
	return reply, nil
}

func (d *driver) Round() (float64, error) {
	reply, err := d.ask("r")
	if err != nil {
		return 0, err
	}
	return float64(reply[0]), nil
}

func (d *driver) Answers() ([]float32, error) { return d.ask("a") }

func (d *driver) Close() error {
	_ = d.requests.Close() // which ends the driver; Wait says how
	return d.cmd.Wait()
}
