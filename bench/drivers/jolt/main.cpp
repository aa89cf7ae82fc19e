// Jolt's side of every row: jolt WORK LAYOUT THREADS SCENE.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>
#include <cstdarg>
#include <memory>
#include <string>

#include "../scene.h"
#include "../serve.h"

using namespace JPH;

// Each of these builds on those before it.
#include "shapes.h"
#include "world.h"
#include "queries.h"
#include "streaming.h"
#include "walkers.h"
#include "solver.h"

static void trace(const char *format, ...) {
	va_list args;
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
}

static Layout layoutNamed(const std::string &name) {
	if (name == "compound") return Layout::Compound;
	if (name == "split") return Layout::Split;
	if (name == "bodies") return Layout::Bodies;
	fail("no such layout");
}

static Work *workNamed(const std::string &name, Setting &setting) {
	if (name == "swap") return new Swap(setting);
	if (name == "edit") return new Edit(setting);
	if (name == "prepare") return new Prepare(setting);
	if (name == "memory") return new Memory(setting);
	if (name == "ray") return new Queries<ray>(setting);
	if (name == "sweep") return new Queries<sweep>(setting);
	if (name == "overlap") return new Queries<overlap>(setting);
	if (name == "walk") return new Walkers(setting);
	if (name == "solve") return new Solver(setting);
	fail("no such work");
}

int main(int argc, char **argv) {
	if (argc != 5) fail("usage: jolt WORK LAYOUT THREADS SCENE");
	RegisterDefaultAllocator();
	Trace = trace;
	Factory::sInstance = new Factory;
	RegisterTypes();
	scene::Scene s(argv[4]);
	Setting setting{s, layoutNamed(argv[2]), atoi(argv[3])};
	serve(*workNamed(argv[1], setting));
}
