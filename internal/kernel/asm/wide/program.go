package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const directive = "//wide:kernel "

// program is the type-checked source of some packages, and of all that they import.
type program struct {
	positions *token.FileSet
	functions map[*types.Func]declaration
	files     []kernelFile
}

type declaration struct {
	*ast.FuncDecl
	pkg *packages.Package
}

// kernelFile is a source file with kernels. Each has generated files of its own.
type kernelFile struct {
	Path, Package string
	Kernels       []kernel
}

// kernel is a method of a bundle that works on one lane.
type kernel struct {
	declaration
	Lane, Method, Symbol string // its name, that of the generated method, and that of the assembly
	Bundle, Step         string // the types of its receiver and its parameter; Step may be empty
	StepImport           string // the package of Step, if it is another
	Width                width
	// Flat names the method of flat code that stands in for Lane, if it has one.
	Flat string
	// Padded names the arrays of pointers whose unused lanes the generated method fills.
	Padded []string
	// size is that of the bundle, and head that of the part before its rows, or 0 if it has none.
	size, head int64
}

func load(dir string, directories []string) (*program, error) {
	p := &program{positions: token.NewFileSet(), functions: map[*types.Func]declaration{}}
	if len(directories) == 0 {
		return nil, errors.New("name the directories of the packages that have kernels")
	}
	var patterns []string
	for _, d := range directories {
		path, err := filepath.Abs(filepath.Join(dir, d))
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, path)
	}
	roots, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: patterns[0], Fset: p.positions, ParseFile: parse,
		Env: append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0"),
	}, patterns...)
	if err != nil {
		return nil, err
	}
	for pkg := range packages.Postorder(roots) {
		// Type errors count only inside a kernel: other code may call a method that is about to be generated.
		if i := slices.IndexFunc(pkg.Errors, func(e packages.Error) bool { return e.Kind != packages.TypeError }); i >= 0 {
			return nil, pkg.Errors[i]
		}
		if pkg.Module == nil {
			continue
		}
		for _, file := range pkg.Syntax {
			if err := p.addFile(pkg, file, slices.Contains(roots, pkg)); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// parse reads only the package clause of a file that this command wrote, which may be out of date.
func parse(positions *token.FileSet, name string, text []byte) (*ast.File, error) {
	mode := parser.ParseComments | parser.SkipObjectResolution
	if bytes.Contains(text, []byte("// "+generatedBy)) {
		mode = parser.PackageClauseOnly
	}
	return parser.ParseFile(positions, name, text, mode)
}

func (p *program) addFile(pkg *packages.Package, file *ast.File, isRoot bool) error {
	out := kernelFile{Path: p.positions.File(file.Pos()).Name(), Package: pkg.Name}
	for _, d := range file.Decls {
		decl, ok := d.(*ast.FuncDecl)
		if !ok || decl.Body == nil {
			continue
		}
		f, ok := pkg.TypesInfo.Defs[decl.Name].(*types.Func)
		if !ok {
			continue
		}
		p.functions[f] = declaration{decl, pkg}
		if decl.Doc == nil || !isRoot {
			continue
		}
		for _, line := range decl.Doc.List {
			if words, ok := strings.CutPrefix(line.Text+" ", directive); ok {
				k, err := newKernel(p.functions[f], f.Signature(), strings.Fields(words))
				if err != nil {
					return fmt.Errorf("%s: %w", p.positions.Position(decl.Pos()), err)
				}
				out.Kernels = append(out.Kernels, k)
			}
		}
	}
	if out.Kernels != nil {
		p.files = append(p.files, out)
	}
	return nil
}

func newKernel(d declaration, signature *types.Signature, words []string) (kernel, error) {
	method, flat := strings.CutSuffix(strings.Join(words, " "), " flat")
	k := kernel{declaration: d, Lane: d.Name.Name, Method: method}
	errForm := errors.New("a kernel is written `" + directive + "Name [flat]` above `func (b *Bundle) name(s *Step, l int32)`; s is optional")
	params := signature.Params()
	if !token.IsIdentifier(method) || signature.Recv() == nil || signature.Results().Len() > 0 || params.Len() < 1 || params.Len() > 2 {
		return k, errForm
	}
	bundle := pointee(signature.Recv().Type())
	if bundle == nil || params.At(params.Len()-1).Type() != types.Typ[types.Int32] {
		return k, errForm
	}
	k.Bundle, k.Symbol = bundle.Name(), strings.ToLower(bundle.Name()[:1])+bundle.Name()[1:]+strings.ToUpper(method[:1])+method[1:]+"SIMD"
	if k.readLanes(bundle); flat {
		if k.Flat = k.Lane + "Flat"; k.Width != single || k.pkg.Name != "wide" {
			return k, errors.New("only a kernel of package wide, in single precision, can be flat")
		}
	}
	if params.Len() == 2 {
		step := pointee(params.At(0).Type())
		if step == nil {
			return k, errForm
		}
		k.Step = step.Name()
		if step.Pkg() != d.pkg.Types {
			k.Step, k.StepImport = step.Pkg().Name()+"."+step.Name(), step.Pkg().Path()
		}
	}
	return k, nil
}

// readLanes finds the layout of the kernel's bundle. Its width is double if it begins with an array of that length.
func (k *kernel) readLanes(bundle *types.TypeName) {
	k.Width, k.size = single, sizes.Sizeof(bundle.Type())
	fields, _ := bundle.Type().Underlying().(*types.Struct)
	for i := 0; fields != nil && i < fields.NumFields(); i++ {
		array, ok := fields.Field(i).Type().Underlying().(*types.Array)
		if !ok {
			continue
		}
		if i == 0 && array.Len() == int64(double) {
			k.Width = double
		}
		switch array.Elem().Underlying().(type) {
		case *types.Pointer:
			if k.Width == double {
				k.Padded = append(k.Padded, fields.Field(i).Name())
			}
		case *types.Struct:
			k.head = cmp.Or(k.head, offsetOf(fields, i))
		}
	}
}

// pointee returns the named type that t points at, or nil.
func pointee(t types.Type) *types.TypeName {
	if pointer, ok := t.(*types.Pointer); ok {
		if named, ok := pointer.Elem().(*types.Named); ok {
			return named.Obj()
		}
	}
	return nil
}
