// The scene file, as bench/internal/scene/write.go lays it out.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <vector>

[[noreturn]] inline void fail(const char *why) {
	fprintf(stderr, "%s\n", why);
	exit(1);
}

namespace scene {

struct Vec { float x, y, z; };
struct Quat { float x, y, z, w; };
enum Kind { Sphere, Capsule, Box, Hull, Mesh, Compound };
enum JointKind { Ball, Socket, Hinge };
constexpr int world = -1; // as a joint's parent

inline Vec cross(Vec a, Vec b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

inline Vec rotate(Quat q, Vec v) {
	Vec u{q.x, q.y, q.z}, t = cross(u, v), c = cross(u, t);
	return {v.x + 2 * (q.w * t.x + c.x), v.y + 2 * (q.w * t.y + c.y), v.z + 2 * (q.w * t.z + c.z)};
}

struct Placement { unsigned shape; Vec position; Quat rotation; float scale; };
struct Shape {
	Kind kind;
	Vec size;
	std::vector<Vec> vertices;
	struct Triangle { unsigned a, b, c; };
	std::vector<Triangle> triangles;
	std::vector<Placement> parts;
};
struct Landblock {
	int i, j;
	unsigned samples; // along a side
	std::vector<float> heights;
	std::vector<Placement> statics;
};
struct Query { Vec from, dir; float length; };
struct Joint { JointKind kind; int child, parent; Vec anchor, axis; float cone, low, high; };

struct Scene {
	float side;
	unsigned resident, probe, batch, batches, ticks, zigzag;
	float cell;
	unsigned tileCells;
	std::vector<Shape> shapes;
	std::vector<Landblock> landblocks;
	std::vector<Query> queries, walkers;
	std::vector<Placement> bodies;
	std::vector<Joint> joints;

	explicit Scene(const char *path) : file(fopen(path, "rb")) {
		if (!file) fail("cannot open the scene");
		read(side), read(resident), read(probe), read(batch), read(batches), read(ticks), read(zigzag), read(cell), read(tileCells);
		shapes.resize(count());
		for (Shape &s : shapes) read(s.kind), read(s.size), read(s.vertices), read(s.triangles), read(s.parts);
		landblocks.resize(count());
		for (Landblock &l : landblocks) read(l.i), read(l.j), read(l.samples), read(l.heights), read(l.statics);
		read(queries), read(walkers), read(bodies), read(joints);
		fclose(file);
	}

private:
	FILE *file;

	template <class T> void read(T *to, size_t n) {
		if (fread(to, sizeof(T), n, file) != n) fail("the scene is cut short");
	}
	template <class T> void read(T &value) { read(&value, 1); }
	template <class T> void read(std::vector<T> &list) {
		list.resize(count());
		read(list.data(), list.size());
	}
	unsigned count() {
		unsigned n;
		read(n);
		return n;
	}
};

} // namespace scene
