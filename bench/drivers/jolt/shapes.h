// The scene's shapes, as Jolt's. Each is built once and shared, with Jolt's default settings.
#pragma once
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

using Shapes = std::vector<ShapeRefC>;

inline Vec3 vec(scene::Vec v) { return Vec3(v.x, v.y, v.z); }
inline Quat quat(scene::Quat q) { return Quat(q.x, q.y, q.z, q.w); }

inline ShapeRefC created(const ShapeSettings::ShapeResult &result) {
	if (result.HasError()) fail(result.GetError().c_str());
	return result.Get();
}

inline ShapeRefC makeShape(const scene::Shape &s, const Shapes &earlier) {
	switch (s.kind) {
	case scene::Sphere: return new SphereShape(s.size.x);
	case scene::Capsule: return new CapsuleShape(s.size.y, s.size.x);
	case scene::Box: return new BoxShape(vec(s.size));
	case scene::Hull: {
		Array<Vec3> points;
		for (scene::Vec v : s.vertices) points.push_back(vec(v));
		return created(ConvexHullShapeSettings(points).Create());
	}
	case scene::Compound: {
		StaticCompoundShapeSettings compound;
		for (const scene::Placement &p : s.parts) compound.AddShape(vec(p.position), quat(p.rotation), earlier[p.shape]);
		return created(compound.Create());
	}
	default: {
		VertexList vertices;
		IndexedTriangleList triangles;
		for (scene::Vec v : s.vertices) vertices.push_back(Float3(v.x, v.y, v.z));
		for (auto t : s.triangles) triangles.push_back(IndexedTriangle(t.a, t.b, t.c, 0));
		return created(MeshShapeSettings(vertices, triangles).Create());
	}
	}
}

inline Shapes makeShapes(const scene::Scene &s) {
	Shapes shapes;
	for (const scene::Shape &shape : s.shapes) shapes.push_back(makeShape(shape, shapes));
	return shapes;
}

// scaled returns the shape of a placement. Jolt scales a shared shape by wrapping it.
inline const Shape *scaled(const Shapes &shapes, const scene::Placement &p) {
	return p.scale == 1 ? shapes[p.shape].GetPtr() : new ScaledShape(shapes[p.shape], Vec3::sReplicate(p.scale));
}

inline ShapeRefC makeTerrain(const scene::Landblock &l, float side) {
	float step = side / (l.samples - 1);
	return created(HeightFieldShapeSettings(l.heights.data(), Vec3::sZero(), Vec3(step, 1, step), l.samples).Create());
}
