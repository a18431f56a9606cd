package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// timeLimit ends a program that hangs.
const timeLimit = 5 * time.Minute

func (p *program) command(ctx context.Context) *exec.Cmd {
	process := exec.CommandContext(ctx, p.argv[0], p.argv[1:]...)
	process.Dir = p.dir
	process.Env = p.env
	return process
}

// runCost is what a program cost from its start to its exit.
type runCost struct {
	milliseconds, megabytes float64
}

// run waits for a program that must end with that exit code and print want.
// Its memory is the last that Linux told of it, or zero.
func (p *program) run(code int, want string) (cost runCost, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	var output bytes.Buffer
	process := p.command(ctx)
	process.Stdout = &output
	process.Stderr = &output
	start := time.Now()
	if err := process.Start(); err != nil {
		return cost, err
	}
	ended := make(chan error)
	go func() { ended <- process.Wait() }()
	for tick := time.Tick(5 * time.Millisecond); ; {
		select {
		case <-tick:
			megabytes, _ := peakMemory(process.Process.Pid) // It may just have ended.
			cost.megabytes = max(cost.megabytes, megabytes)
		case err := <-ended:
			cost.milliseconds = milliseconds(time.Since(start))
			if process.ProcessState.ExitCode() != code || !strings.Contains(output.String(), want) {
				return cost, errors.Join(fmt.Errorf("want exit code %d and %q, got: %.1000s", code, want, &output), err)
			}
			return cost, nil
		}
	}
}

// time is [program.run] for a success, of which only the time counts.
func (p *program) time(want string) (float64, error) {
	cost, err := p.run(0, want)
	return cost.milliseconds, err
}

// timeCall launches a server and returns the median time of a call that it
// answers several times, each with want in its text.
func (p *program) timeCall(tool, args, want string, calls int) (float64, error) {
	var times [][]float64
	err := p.drive(func(c *client) (err error) {
		times, err = sample(tool, []*client{c}, calls, func(c *client) (float64, error) {
			text, err := c.ask(tool, args)
			if err == nil && !strings.Contains(text, want) {
				err = fmt.Errorf("want %q in the result: %.600s", want, text)
			}
			return milliseconds(c.took), err
		})
		return err
	})
	if err != nil {
		return 0, err
	}
	return median(times[0]), nil
}
