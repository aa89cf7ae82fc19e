package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/cpu"
)

// sampleModule writes a module whose package wide has testdata's bundle, the real intrinsics and some more kernels.
func sampleModule(t *testing.T, kernels string) (dir string) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(text)
	}
	dir = t.TempDir()
	for name, text := range map[string]string{
		"go.mod":                    "module github.com/terrane/terrane\n\ngo 1.26.0\n",
		"main.go":                   read("testdata/compare.go"),
		"internal/kernel/kernel.go": "package kernel\n\nvar SIMD bool\n",
		"wide/sample.go":            read("testdata/sample.go"),
		"wide/intrinsic.go":         read("../../../../physics/rigid/internal/wide/intrinsic.go"),
		"wide/more.go":              "package wide\n" + kernels,
	} {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

// author writes random kernels, with more variables than there are registers and with branches among them.
type author struct {
	*rand.Rand
	strings.Builder
	variables int
	// flat keeps to what a flat kernel may do.
	flat bool
}

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) variable() string { return fmt.Sprintf("v[%d]", a.IntN(a.variables)) }

func (a *author) writable() string {
	return a.pick(a.variable(), a.variable(), a.variable(), fmt.Sprintf("c.f[%d]", a.IntN(10)), fmt.Sprintf("r.F[%d]", a.IntN(10)))
}

func (a *author) operand() string {
	body := fmt.Sprintf("s.Bodies[b.%s[l]].F[%d]", a.pick("a", "b"), a.IntN(12))
	return a.pick(a.writable(), a.writable(), a.writable(), a.pick(body, body, "s.Settings.F[1]", "float32(0)", "float32(1.5)"))
}

// expression keeps finite numbers finite, since a NaN soon hides all else.
func (a *author) expression() string {
	return fmt.Sprintf(a.pick("%[1]s", "%[1]s", "-%[1]s", "%[1]s + %[2]s", "%[1]s - %[2]s", "float32(%[1]s * lesser(abs(%[2]s), 1))",
		"float32(%[1]s / (1 + abs(%[2]s)))", "greater(%[1]s, %[2]s)", "sqrt(abs(%[1]s))", "ifAbove(%s, %s, %s)", "ifAboveElse(%s, %s, %s, %s)")+"%.0[4]s",
		a.operand(), a.operand(), a.operand(), a.operand())
}

func (a *author) condition() string {
	simple := func() string {
		return a.pick("s.On", fmt.Sprintf("b.flags&%d != 0", 1<<a.IntN(32)),
			fmt.Sprint(a.pick("b.count", "b.kind", "max(b.count, 2)"), a.pick("<", "<=", "==", "!=", ">", ">="), a.IntN(4)))
	}
	return a.pick(simple(), simple()+" && "+simple(), "!("+simple()+") || !("+simple()+") && "+simple())
}

func (a *author) statements(count, depth int) {
	for range count {
		switch kind := a.IntN(20); {
		case kind < 3 && depth > 0:
			fmt.Fprintf(a, "if %s {\n", a.condition())
			a.statements(a.IntN(12), depth-1)
			a.WriteString("} else {\n")
			a.statements(a.IntN(2)*a.IntN(12), depth-1)
			a.WriteString("}\n")
		case kind == 3 && depth > 1:
			a.WriteString("for range min(b.count, 3) {\n")
			a.statements(a.IntN(6), 1)
			a.WriteString("}\n")
		case kind == 5 && depth > 0 && !a.flat:
			a.divergent(depth, func() { fmt.Fprintf(a, "%s = %s\n", a.writable(), a.expression()) }, a.operand)
		case kind == 4:
			side := a.pick("a", "b")
			fmt.Fprintf(a, "if b.%s[l] < s.Movable {\nfor i := range %d {\ns.Bodies[b.%[1]s[l]].F[i+%[3]d] = v[i]\n}\n}\n", side, 1+a.IntN(5), a.IntN(7))
		case kind < 8:
			fmt.Fprintf(a, "%s, %s = %[2]s, %[1]s\n", a.writable(), a.writable())
		default:
			fmt.Fprintf(a, "%s = %s\n", a.writable(), a.expression())
		}
	}
}

// divergent writes a branch that differs by lane, in a function that may return from within it.
func (a *author) divergent(depth int, assign func(), operand func() string) {
	test := func() string { return operand() + a.pick(" < ", " <= ", " == ", " != ", " > ", " >= ") + a.variable() }
	arm := func() {
		for range a.IntN(2) * a.IntN(12) {
			if a.IntN(8) == 0 && depth > 1 {
				a.divergent(depth-1, assign, operand)
			}
			assign()
		}
	}
	fmt.Fprintf(a, "func() {\nif %s {\n", a.pick(test(), test()+" && "+test(), "!("+test()+") || "+test()))
	arm()
	a.WriteString(a.pick("", "return\n") + "} else {\n")
	arm()
	a.WriteString("}\n")
	arm()
	a.WriteString("}()\n")
}

// doubleKernel writes one for four lanes, on records of every type that those can have.
func (a *author) doubleKernel(n int) {
	writable := func() string {
		return a.pick(a.variable(), a.variable(), fmt.Sprintf("r.F[%d]", a.IntN(5)), fmt.Sprintf("q.F[%d]", a.IntN(5)), "r.Last")
	}
	operand := func() string {
		return a.pick(writable(), writable(), writable(), a.pick("float64(r.Small)", "float64(q.Count)", "float64(r.Kind)", "s.Scale", "float64(0)"))
	}
	assign := func() {
		fmt.Fprintf(a, a.pick("r.Small = float32(%[2]s)", "r.On = %[1]s > %[2]s || !q.On && r.Kind != 1", "if r.On { %[1]s = %[2]s }", "on = !on && r.F != q.F",
			"%s = %s - %s", "%s = min(%s, %s)", "%s = max(%s, -%s)", "if %[3]s == %[3]s { %[1]s = math.Copysign(%[2]s, %[3]s) }", "%s = float64(%s / (1 + math.Sqrt(math.Abs(%s))))",
			"%s = float64(float32(%s)) + %s", "if on { %[1]s = float64(%[2]s * 0.75) }", "on = %[1]s < %[2]s", "if %[2]s > %[1]s { %[1]s = %[2]s }", "if %[2]s < %[1]s { %[1]s = %[2]s }")+"%.0[3]s\n", writable(), operand(), operand())
	}
	a.variables = 5 + a.IntN(30)
	fmt.Fprintf(a, "\n//wide:kernel Random%d\nfunc (b *Doubles) random%[1]d(s *Step, l int32) {\n", n)
	fmt.Fprintf(a, "r, q, on := b.first[l], b.second[l], false\nvar v [%d]float64\n", a.variables)
	for i := range a.variables {
		fmt.Fprintf(a, "v[%d] = %s\n", i, operand())
	}
	for range 8 {
		assign()
		a.divergent(3, assign, operand)
	}
	a.WriteString("for _, x := range v {\nr.Last = float64(r.Last*0.75) + x\n}\nq.On = on\n}\n")
}

func (a *author) kernel(n int) {
	a.variables, a.flat = 5+a.IntN(30), n%4 == 0
	if a.flat {
		fmt.Fprintf(a, "\nfunc init() {\nWritten[\"Random%d\"] = (*Bundle).random%[1]d\n}\n", n)
	}
	fmt.Fprintf(a, "\n//wide:kernel Random%d %s\nfunc (b *Bundle) random%[1]d(s *Step, l int32) {\n", n, map[bool]string{true: "flat"}[a.flat])
	fmt.Fprintf(a, "c, r := &b.rows[l], b.records[l]\nvar v [%d]float32\n", a.variables)
	for i := range a.variables {
		fmt.Fprintf(a, "v[%d] = %s\n", i, a.expression())
	}
	a.statements(30, 3)
	a.WriteString("for _, x := range v {\nr.Last = float32(r.Last*0.75) + x\n}\nc.f[11] = r.Last\n}\n")
}

func TestCompiledKernelsGiveGosBits(t *testing.T) {
	const kernels = 16
	a := author{Rand: rand.New(rand.NewPCG(1, 0))}
	a.WriteString("import \"math\"\n")
	for n := range kernels {
		a.kernel(n)
		a.doubleKernel(n)
	}
	dir := sampleModule(t, a.String())
	require.NoError(t, generate(dir, []string{"wide"}))
	for arch, runs := range map[string]bool{"amd64": cpu.X86.HasAVX2, "arm64": runtime.GOARCH == "arm64"} {
		t.Run(arch, func(t *testing.T) {
			command := exec.Command("go", "run", "-C", dir, ".")
			if !runs {
				if _, err := exec.LookPath("qemu-aarch64-static"); err != nil || arch != "arm64" {
					t.Skip("this machine cannot run that assembly")
				}
				command = exec.Command("go", "run", "-C", dir, "-exec", "qemu-aarch64-static", ".")
			}
			command.Env = append(os.Environ(), "GOARCH="+arch)
			out, err := command.CombinedOutput()
			require.NoError(t, err, "%s", out)
			assert.Equal(t, fmt.Sprint(2*kernels+1), string(out))
		})
	}
}

func TestCodeOutsideTheSubsetIsRefusedWithItsPosition(t *testing.T) {
	cases := [][2]string{
		{"if r.Last > 0 { if s.On { r.Last = 0 } }", "cannot branch on what they share"},
		{"i := 0; if r.Last > 0 { i = 1 }; r.Last = r.F[i]", "depends on an earlier branch"},
		{"x := r.F[0] * r.F[1]; r.Last += x", "write float32(a*b)"},
		{"r.Last = float32(float64(r.Last))", "cannot convert a number to float64"},
		{"r.Last = float32(r.Name)", "only the float32s of a lane's record"},
		{"r.Last = r.F[b.count]", "expected a constant integer"},
		{"for range b.count { r.Last++ }", "needs a constant bound"},
		{"for i := 0; i < b.count; i++ { r.Last++ }", "needs a constant bound"},
		{"for range 2 { break }", "cannot use break"},
		{"for range 2 { return }", "cannot return from inside a loop"},
		{"i := 0; if s.On { i = 1 }; r.Last = r.F[i]", "depends on an earlier branch"},
		{"s.Settings.F[0] = r.Last", "can write only to its lane's"},
		{"s.Bodies[b.a[l]].F[0] = r.Last", "must be written under"},
		{"if b.a[l] < s.Movable { r.Last = 0 }", "only the record at that index"},
		{"r.Last = global", "the package's variable global"},
		{"defer twice(nil); r.Last = 0", "cannot have this statement"},
		{"r.Last = missing", "undefined: missing"},
		{"if r.Last > 0 { r.Last = 0 }", "a flat kernel cannot compare"},
		{"r.Last = min(r.Last, 0)", "a flat kernel cannot use min"},
	}
	var source strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&source, "//wide:kernel Bad%d\nfunc (b *Bundle) bad%[1]d(s *Step, l int32) { r := b.records[l]; _ = r; %s }\n", i, c[0])
	}
	program, err := load(sampleModule(t, source.String()+"var global float32\n"), []string{"wide"})
	require.NoError(t, err)
	for i, c := range cases {
		_, err := program.evaluate(program.files[0].Kernels[i], strings.Contains(c[1], "flat"))
		assert.ErrorContains(t, err, c[1], c[0])
		assert.ErrorContains(t, err, fmt.Sprintf("more.go:%d:", 2*i+3), c[0])
	}
}
