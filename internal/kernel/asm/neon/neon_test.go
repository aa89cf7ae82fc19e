package neon

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/cpu"
)

// forms returns short sequences that have every instruction that is translated. Each letter is an operand, chosen at random:
// y, x, q and l are registers of 32, 16, 8 and 4 bytes, and their capitals may also be memory. m is memory, k any byte, s a shift and
// c a constant of four bytes. A number stands for itself.
func forms() []string {
	list := strings.Split(`VMOVUPS Y y,VMOVUPD X x,VMOVAPS y y,VMOVDQU y m,VMOVDQU x m,VMOVSS m x,VMOVSS x m,MOVSS x m,VMOVSD m x,VMOVSD x m,VMOVD L x,VMOVD x l,`+
		`VMOVQ Q x,VMOVQ x q,VMOVHPS m x x,VMOVHPD x m,VEXTRACTPS k x m,VPEXTRD k x l,VPEXTRB k x m,VPINSRB k L x x,VEXTRACTF128 k y m,VEXTRACTI128 k y x,`+
		`VBROADCASTSS X y,VPBROADCASTD X x,VBROADCASTSD X y,VBLENDVPS y Y y y,VBLENDVPD y Y y y,VCMPPS 1 y y y;VBLENDVPS y Y y y,VCMPPS 1 y y y;VBLENDVPD y Y y y,`+
		`VMAXPS Y y y,VMINPS Y y y,VMAXPD Y y y,VMINPD X x x,VMOVMSKPS y l,VMOVMSKPS x l,VPAND Y y y;VTESTPS y y;CMOVQEQ q q,VPAND Y y y;VPTEST x x;CMOVQNE q q,`+
		`VCVTPS2PD X y,VCVTPS2PD X x,VCVTDQ2PD X y,VPMOVZXWD X y,VPMOVZXBD X y,VPMOVZXBD X x,VCVTPD2PSY Y x,VCVTSD2SS X x x,VROUNDPS 9 Y y,VCVTDQ2PS Y y,VCVTTPS2DQ Y y,`+
		`VPSRLD 1 Y0 Y0;VSQRTPS Y0 y,VPSRLD 1 Y0 Y0;VSQRTPD Y0 y,VADDSUBPS X x x,VPERMD Y y y,VPERMPS Y y y,VPERMILPS Y y y,VPERMILPS X x x,`+
		`VINSERTF128 k X y y,VINSERTI128 k X y y,VPERM2F128 1 Y y y,VPERM2I128 49 Y y y,VPERM2F128 18 Y y y,VINSERTPS 16 m x x,VINSERTPS 224 X x x,`+
		`VPSRLD 23 Y0 Y0;VPCMPEQD Y1 Y1 Y1;VPGATHERDD Y1 gathered Y2,MOVQ Q q,MOVL L l,MOVL c l,MOVL l m,MOVQ q m,MOVL c m,LEAQ sum q,NOTQ q,NOTL l,`+
		`INCQ m;CMOVQEQ q q,DECL l;CMOVQMI q q,IMULQ Q q,IMUL3Q c Q q,IMUL3L 64 L l,POPCNTL L l,POPCNTQ Q q,TESTL c l;CMOVQEQ q q,TESTQ q q;CMOVQPL Q q,PREFETCHT0 m`, ",")
	add := func(names []string, operands ...string) {
		slices.Sort(names)
		for _, name := range names {
			for _, o := range operands {
				list = append(list, name+" "+o)
			}
		}
	}
	add(slices.Collect(maps.Keys(binaries)), "Y y y", "X x x")
	add(slices.Collect(maps.Keys(firstLanes)), "X x x")
	add(slices.Collect(maps.Keys(laneShifts)), "s y y")
	add([]string{"VSHUFPS", "VSHUFPD", "VBLENDPS", "VPBLENDD"}, "k Y y y", "k y y y", "k X x x")
	add([]string{"VPSHUFD", "VPERMILPS", "VPERMILPD"}, "k Y y", "177 y y", "78 y y", "170 x x")
	add([]string{"VUNPCKLPS", "VUNPCKHPS", "VUNPCKLPD", "VUNPCKHPD"}, "Y y y")
	add(slices.Collect(maps.Keys(extensions)), "m wide")
	add([]string{"ADDQ", "SUBQ", "ANDQ", "ORQ", "XORQ"}, "Q q;CMOVQMI q q", "c q")
	add([]string{"ADDL", "SUBL", "ANDL", "ORL", "XORL"}, "L l;CMOVQEQ q q", "c l;CMOVQMI q q", "l m")
	add([]string{"SHLQ", "SHRQ", "SARQ"}, "s q")
	add([]string{"SHLL", "SHRL", "SARL"}, "s l")
	for _, predicate := range slices.Sorted(maps.Keys(comparisons)) {
		add([]string{"VCMPPS", "VCMPPD"}, fmt.Sprint(predicate+16*(predicate%2), " Y y y"))
	}
	for _, condition := range slices.Sorted(maps.Keys(conditions)) {
		add([]string{"CMPQ q Q;", "CMPL L c;", "SUBL c l;"}, "J"+condition+" skip;VXORPS y y y;VBROADCASTSS m y")
	}
	return list
}

// author writes functions that load three registers of each kind, run a form, and store them again.
type author struct {
	*rand.Rand
	*build.Context
	constants []Mem
}

var (
	rows     = []reg.VecPhysical{reg.Y0, reg.Y1, reg.Y2}
	integers = []reg.GPPhysical{reg.RAX, reg.RCX, reg.RDX}
)

func (a *author) operand(opcode, letter string) Op {
	row, integer := rows[a.IntN(3)], integers[a.IntN(3)]
	// Those near the start are among the results. RSI is 8.
	memory := []Mem{{Base: reg.RDI, Disp: 128 + 4*a.IntN(24)}, {Base: reg.RDI, Index: reg.RSI, Scale: 4, Disp: 128}, {Base: reg.RDI, Disp: 16 * a.IntN(500)}}
	if len(letter) == 1 && strings.Contains("YXQL", letter) {
		if a.IntN(2) == 0 {
			return append(memory, a.constants...)[a.IntN(5)]
		}
		letter = strings.ToLower(letter)
	}
	var number uint8
	if _, err := fmt.Sscan(letter, &number); err == nil {
		return U8(number)
	}
	wide := Op(integer)
	if strings.HasSuffix(opcode, "LZX") {
		wide = integer.As32()
	}
	return map[string]Op{
		"y": row, "x": row.AsX(), "q": integer, "l": integer.As32(), "wide": wide, "Y0": reg.Y0, "Y1": reg.Y1, "Y2": reg.Y2,
		"m": memory[a.IntN(3)], "sum": Mem{Base: integer, Index: integers[a.IntN(3)], Scale: 1 << a.IntN(4), Disp: a.IntN(9) - 4},
		"gathered": Mem{Base: reg.RDI, Index: reg.Y0, Scale: 4, Disp: 8}, "skip": LabelRef("skip"),
		"k": U8(a.Uint32()), "s": U8(1 + a.IntN(31)), "c": I32(int32(a.Uint32()) >> a.IntN(32)),
	}[letter]
}

// function returns the text of the instructions that it chose.
func (a *author) function(name, form string) (text string) {
	a.Function(name)
	a.SignatureExpr("func(m *byte)")
	a.Load(a.Param("m"), reg.RDI)
	a.MOVQ(U32(8), reg.RSI)
	for i := range 3 {
		a.VMOVUPS(Mem{Base: reg.RDI, Disp: 32 * i}, rows[i])
		a.MOVQ(Mem{Base: reg.RDI, Disp: 96 + 8*i}, integers[i])
	}
	if a.IntN(3) == 0 { // a copy, which may be bypassed
		a.VBROADCASTSS(reg.X0, rows[a.IntN(3)])
	}
	for instruction := range strings.SplitSeq(form, ";") {
		fields := strings.Fields(instruction)
		var ops []reflect.Value
		text += fields[0]
		for _, letter := range fields[1:] {
			op := a.operand(fields[0], letter)
			ops, text = append(ops, reflect.ValueOf(op)), text+" "+op.Asm()
		}
		reflect.ValueOf(a.Context).MethodByName(fields[0]).Call(ops)
		text += "; "
	}
	a.Label("skip")
	for i := range 3 {
		a.VMOVUPS(rows[i], Mem{Base: reg.RDI, Disp: 32 * i})
		a.MOVQ(integers[i], Mem{Base: reg.RDI, Disp: 96 + 8*i})
	}
	a.VZEROUPPER()
	a.RET()
	return text
}

func TestEveryInstructionGivesTheBitsOfAVX2(t *testing.T) {
	if _, err := exec.LookPath("qemu-aarch64-static"); err != nil || !cpu.X86.HasAVX2 {
		t.Skip("it needs AVX2 and qemu-aarch64-static")
	}
	a := &author{Rand: rand.New(rand.NewPCG(1, 0)), Context: build.NewContext()}
	for _, period := range []int{4, 8} {
		a.constants = append(a.constants, a.StaticGlobal(fmt.Sprint("constant", period)))
		a.DataAttributes(attr.RODATA | attr.NOPTR)
		for lane := range 8 {
			a.AppendDatum(F32(1.25 - float32(lane%period)))
		}
	}
	var declarations, examples strings.Builder
	isArithmetic := regexp.MustCompile(`V(ADD|SUB|MUL|DIV|SQRT|CVT|ROUND)`)
	for i, form := range slices.Repeat(forms(), 6) {
		name := fmt.Sprint("f", i)
		fmt.Fprintf(&declarations, "//go:noescape\nfunc %s(m *memory)\n", name)
		fmt.Fprintf(&examples, "{%q, %s, %t},\n", a.function(name, form), name, isArithmetic.MatchString(form))
	}
	file, err := a.Result()
	require.NoError(t, err)
	file.Includes = []string{"textflag.h"}
	avx2, err := printer.NewGoAsm(printer.Config{}).Print(file)
	require.NoError(t, err)
	neon, err := Translate(file, Options{})
	require.NoError(t, err)
	program, err := os.ReadFile("testdata/run.go")
	require.NoError(t, err)

	dir := t.TempDir()
	for name, text := range map[string][]byte{
		"go.mod": []byte("module run\n\ngo 1.26.0\n"), "run.go": program, "cases_amd64.s": avx2, "cases_arm64.s": neon,
		"cases.go": fmt.Appendf(nil, "package main\n\n%svar examples = []example{\n%s}\n", &declarations, &examples),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o644))
	}
	run := func(arch string, flags ...string) []string {
		command := exec.Command("go", slices.Concat([]string{"run", "-C", dir}, flags, []string{"."})...)
		command.Env = append(os.Environ(), "GOARCH="+arch)
		out, err := command.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return strings.Split(strings.TrimSpace(string(out)), "\n")
	}
	want := run("amd64")
	require.Len(t, want, 6*len(forms()))
	assert.Equal(t, want, run("arm64", "-exec", "qemu-aarch64-static"))
}

func translate(write func(c *build.Context)) ([]byte, error) {
	c := build.NewContext()
	c.Function("f")
	write(c)
	c.RET()
	file, err := c.Result()
	if err != nil {
		return nil, err
	}
	return Translate(file, Options{})
}

func TestWhatCannotBeTranslatedIsRefused(t *testing.T) {
	for message, write := range map[string]func(c *build.Context){
		"f: VFMADD231PS: package neon has no translation": func(c *build.Context) { c.VFMADD231PS(reg.Y0, reg.Y1, reg.Y2) },
		"f: JB: package neon has no translation of its condition": func(c *build.Context) {
			c.ADDQ(reg.RAX, reg.RCX)
			c.JB(LabelRef("carry"))
		},
		"f: VPGATHERDD: its mask": func(c *build.Context) { c.VPGATHERDD(reg.Y0, Mem{Base: reg.RAX, Index: reg.Y1, Scale: 4}, reg.Y2) },
		"f: it needs more registers": func(c *build.Context) {
			keepAlive(17, func() reg.Register { return c.YMM() }, func(a, b Op) { c.VMOVUPS(a, b) })
		},
	} {
		_, err := translate(write)
		assert.ErrorContains(t, err, message)
	}
}

// keepAlive loads so many registers, and then stores them.
func keepAlive(count int, register func() reg.Register, move func(from, to Op)) {
	var all []reg.Register
	for i := range count {
		all = append(all, register())
		move(NewStackAddr(0), all[i])
	}
	for _, r := range all {
		move(r, NewStackAddr(0))
	}
}

func TestRegistersThatGoAndTheSystemsKeepAreNeverUsed(t *testing.T) {
	most := len(usable[general]) - 1 // one points at the stack
	text, err := translate(func(c *build.Context) { keepAlive(most, func() reg.Register { return c.GP64() }, c.MOVQ) })
	require.NoError(t, err)
	assert.Contains(t, string(text), "R26")
	assert.NotRegexp(t, `\bR(18|27|28|29|30)\b`, string(text))
	_, err = translate(func(c *build.Context) { keepAlive(most+1, func() reg.Register { return c.GP64() }, c.MOVQ) })
	assert.Error(t, err)
}
