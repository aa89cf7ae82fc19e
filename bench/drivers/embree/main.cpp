// Embree's side of the ray rows: embree WORK LAYOUT THREADS SCENE. Every shape is built once and instanced, all
// the terrain is one mesh, and every tree is built at high quality.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <embree3/rtcore.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "../scene.h"
#include "../serve.h"

using scene::Vec;
using Triangle = scene::Shape::Triangle;

class Rays : public Work {
public:
	explicit Rays(const scene::Scene &s) : s(s), out(s.queries.size() * answerSize) {
		std::vector<RTCScene> shapes;
		for (const scene::Shape &shape : s.shapes) {
			shapes.push_back(newScene());
			attach(shapes.back(), geometry(shape));
			rtcCommitScene(shapes.back());
		}
		for (const scene::Landblock &l : s.landblocks)
			for (const scene::Placement &p : l.statics) place(shapes[p.shape], l, p);
		attach(world, terrain());
		rtcCommitScene(world);
		if (rtcGetDeviceError(device) != RTC_ERROR_NONE) fail("Embree refused the scene");
	}

	double round() override {
		RTCIntersectContext context;
		rtcInitIntersectContext(&context);
		float *a = out.data();
		double start = now();
		for (const scene::Query &q : s.queries) {
			RTCRayHit r;
			r.ray = {q.from.x, q.from.y, q.from.z, 0, q.dir.x, q.dir.y, q.dir.z, 0, q.length, ~0u, 0, 0};
			r.hit.geomID = r.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
			rtcIntersect1(world, &context, &r);
			a[0] = r.hit.geomID != RTC_INVALID_GEOMETRY_ID;
			if (a[0]) {
				Vec n = normal(r.hit);
				a[1] = r.ray.tfar, a[2] = n.x, a[3] = n.y, a[4] = n.z;
			}
			a += answerSize;
		}
		return (now() - start) / s.queries.size();
	}

	std::vector<float> answers() override { return out; }

private:
	const scene::Scene &s;
	std::vector<float> out;
	RTCDevice device = rtcNewDevice("threads=1");
	RTCScene world = newScene();
	std::vector<scene::Quat> rotations; // by instance

	// Embree's normal is in the shape's axes and of any length.
	Vec normal(const RTCHit &hit) const {
		Vec n{hit.Ng_x, hit.Ng_y, hit.Ng_z};
		if (hit.instID[0] != RTC_INVALID_GEOMETRY_ID) n = rotate(rotations[hit.instID[0]], n);
		float k = 1 / std::sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
		return {n.x * k, n.y * k, n.z * k};
	}

	RTCScene newScene() {
		RTCScene made = rtcNewScene(device);
		rtcSetSceneBuildQuality(made, RTC_BUILD_QUALITY_HIGH);
		return made;
	}

	static void attach(RTCScene to, RTCGeometry g) {
		rtcCommitGeometry(g);
		rtcAttachGeometry(to, g);
		rtcReleaseGeometry(g);
	}

	template <class T> static void fill(RTCGeometry g, RTCBufferType type, RTCFormat format, const std::vector<T> &list) {
		memcpy(rtcSetNewGeometryBuffer(g, type, 0, format, sizeof(T), list.size()), list.data(), sizeof(T) * list.size());
	}

	RTCGeometry mesh(const std::vector<Vec> &vertices, const std::vector<Triangle> &triangles) {
		RTCGeometry g = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
		fill(g, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices);
		fill(g, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, triangles);
		return g;
	}

	RTCGeometry geometry(const scene::Shape &shape) {
		struct Ball { float x, y, z, radius; };
		float radius = shape.size.x, half = shape.size.y;
		if (shape.kind == scene::Sphere) {
			RTCGeometry g = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
			fill<Ball>(g, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, {{0, 0, 0, radius}});
			return g;
		}
		if (shape.kind == scene::Capsule) {
			RTCGeometry g = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE);
			fill<Ball>(g, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, {{0, -half, 0, radius}, {0, half, 0, radius}});
			fill<unsigned>(g, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, {0});
			return g;
		}
		return mesh(shape.vertices, shape.triangles);
	}

	void place(RTCScene shape, const scene::Landblock &l, const scene::Placement &p) {
		Vec columns[] = {rotate(p.rotation, {1, 0, 0}), rotate(p.rotation, {0, 1, 0}), rotate(p.rotation, {0, 0, 1}),
			{l.i * s.side + p.position.x, p.position.y, l.j * s.side + p.position.z}};
		RTCGeometry g = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
		rtcSetGeometryInstancedScene(g, shape);
		rtcSetGeometryTransform(g, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns);
		attach(world, g);
		rotations.push_back(p.rotation);
	}

	RTCGeometry terrain() {
		std::vector<Vec> vertices;
		std::vector<Triangle> triangles;
		for (const scene::Landblock &l : s.landblocks) {
			unsigned n = l.samples;
			float step = s.side / (n - 1);
			for (unsigned row = 0; row < n; row++)
				for (unsigned col = 0; col < n; col++) {
					unsigned at = vertices.size();
					vertices.push_back({l.i * s.side + col * step, l.heights[row * n + col], l.j * s.side + row * step});
					if (row + 1 < n && col + 1 < n)
						triangles.insert(triangles.end(), {{at, at + n + 1, at + 1}, {at, at + n, at + n + 1}});
				}
		}
		return mesh(vertices, triangles);
	}
};

int main(int argc, char **argv) {
	if (argc != 5 || strcmp(argv[1], "ray")) fail("usage: embree ray LAYOUT THREADS SCENE");
#ifdef __x86_64__
	_MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); // as Embree's manual advises
	_MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
	scene::Scene s(argv[4]);
	Rays rays(s);
	serve(rays);
}
