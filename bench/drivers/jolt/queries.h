// The query rows. Each asks for the nearest or deepest hit and its unit normal, on both faces, with no locks.
#pragma once
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

inline void hit(float *answer, float distance, Vec3 normal) {
	answer[0] = 1, answer[1] = distance;
	normal.StoreFloat3(reinterpret_cast<Float3 *>(answer + 2));
}

inline void ray(const PhysicsSystem &system, const Shape *, const scene::Query &q, float *answer) {
	RRayCast cast(vec(q.from), vec(q.dir) * q.length);
	RayCastResult result;
	if (!system.GetNarrowPhaseQueryNoLock().CastRay(cast, result)) return;
	const Body *body = system.GetBodyLockInterfaceNoLock().TryGetBody(result.mBodyID);
	hit(answer, result.mFraction * q.length, body->GetWorldSpaceSurfaceNormal(result.mSubShapeID2, cast.GetPointOnRay(result.mFraction)));
}

inline void sweep(const PhysicsSystem &system, const Shape *probe, const scene::Query &q, float *answer) {
	ShapeCastSettings settings;
	settings.mBackFaceModeTriangles = settings.mBackFaceModeConvex = EBackFaceMode::CollideWithBackFaces;
	settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
	settings.mUseShrunkenShapeAndConvexRadius = true; // the faster way to cast a capsule
	RShapeCast cast(probe, Vec3::sOne(), RMat44::sTranslation(vec(q.from)), vec(q.dir) * q.length);
	ClosestHitCollisionCollector<CastShapeCollector> nearest;
	system.GetNarrowPhaseQueryNoLock().CastShape(cast, settings, vec(q.from), nearest);
	if (nearest.HadHit()) hit(answer, nearest.mHit.mFraction * q.length, -nearest.mHit.mPenetrationAxis.NormalizedOr(Vec3::sZero()));
}

inline void overlap(const PhysicsSystem &system, const Shape *probe, const scene::Query &q, float *answer) {
	CollideShapeSettings settings;
	settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
	settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
	ClosestHitCollisionCollector<CollideShapeCollector> deepest;
	system.GetNarrowPhaseQueryNoLock().CollideShape(probe, Vec3::sOne(), RMat44::sTranslation(vec(q.from)), settings, vec(q.from), deepest);
	if (deepest.HadHit()) hit(answer, -deepest.mHit.mPenetrationDepth, -deepest.mHit.mPenetrationAxis.NormalizedOr(Vec3::sZero()));
}

// ask runs every query of the scene. A miss leaves its answer as it was.
template <auto query> void ask(const Setting &setting, const World &world, std::vector<float> &out) {
	out.resize(setting.scene.queries.size() * answerSize);
	const Shape *probe = setting.shapes[setting.scene.probe];
	float *answer = out.data();
	for (const scene::Query &q : setting.scene.queries) {
		query(world.system, probe, q, answer);
		answer += answerSize;
	}
}

template <auto query> class Queries : public Work {
	Setting &setting;
	World world{setting};
	std::vector<float> out;

public:
	explicit Queries(Setting &setting) : setting(setting) { world.fill(); }

	double round() override {
		double start = now();
		ask<query>(setting, world, out);
		return (now() - start) / setting.scene.queries.size();
	}

	std::vector<float> answers() override { return out; }
};
