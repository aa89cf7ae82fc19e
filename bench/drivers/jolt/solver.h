// The solver rows, with Jolt's default solver settings. Nothing sleeps and nothing is damped.
#pragma once
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

// jointSettings gives a joint the cheapest constraint that does its work. The parent is the first body.
inline Ref<TwoBodyConstraintSettings> jointSettings(const scene::Joint &j) {
	Vec3 anchor = vec(j.anchor);
	if (j.kind == scene::Ball) {
		auto *ball = new PointConstraintSettings;
		ball->mPoint1 = ball->mPoint2 = anchor;
		return ball;
	}
	Vec3 axis = vec(j.axis).Normalized(), across = axis.GetNormalizedPerpendicular();
	if (j.kind == scene::Hinge) {
		auto *hinge = new HingeConstraintSettings;
		hinge->mPoint1 = hinge->mPoint2 = anchor;
		hinge->mHingeAxis1 = hinge->mHingeAxis2 = axis;
		hinge->mNormalAxis1 = hinge->mNormalAxis2 = across;
		hinge->mLimitsMin = j.low, hinge->mLimitsMax = j.high;
		return hinge;
	}
	auto *socket = new SwingTwistConstraintSettings;
	socket->mPosition1 = socket->mPosition2 = anchor;
	socket->mTwistAxis1 = socket->mTwistAxis2 = axis;
	socket->mPlaneAxis1 = socket->mPlaneAxis2 = across;
	socket->mNormalHalfConeAngle = socket->mPlaneHalfConeAngle = j.cone;
	socket->mTwistMinAngle = j.low, socket->mTwistMaxAngle = j.high;
	return socket;
}

class Solver : public Work {
	Setting &setting;
	World world{setting};
	std::vector<BodyID> ids;

	// joinedPairs returns the filter that keeps the two bodies of a joint from colliding, if there are joints.
	Ref<GroupFilterTable> joinedPairs() {
		if (setting.scene.joints.empty()) return nullptr;
		Ref<GroupFilterTable> table = new GroupFilterTable(setting.scene.bodies.size());
		for (const scene::Joint &j : setting.scene.joints)
			if (j.parent != scene::world) table->DisableCollision(j.child, j.parent);
		return table;
	}

	// addJoints gives those nearer the root the higher priority, as Jolt's own ragdolls do.
	void addJoints() {
		unsigned priority = setting.scene.joints.size();
		for (const scene::Joint &j : setting.scene.joints) {
			Ref<TwoBodyConstraintSettings> settings = jointSettings(j);
			settings->mConstraintPriority = priority--;
			BodyID parent = j.parent == scene::world ? BodyID() : ids[j.parent];
			world.system.AddConstraint(world.bodies().CreateConstraint(settings, parent, ids[j.child]));
		}
	}

public:
	explicit Solver(Setting &setting) : setting(setting) {
		world.fill();
		Ref<GroupFilterTable> filter = joinedPairs();
		for (const scene::Placement &p : setting.scene.bodies) {
			BodyCreationSettings body(setting.shapes[p.shape], vec(p.position), quat(p.rotation), EMotionType::Dynamic, movingLayer);
			body.mFriction = friction;
			body.mLinearDamping = body.mAngularDamping = 0;
			body.mAllowSleeping = false;
			body.mCollisionGroup = CollisionGroup(filter, 0, ids.size());
			ids.push_back(world.create(body));
		}
		std::vector<BodyID> batch = ids; // which Jolt reorders
		BodyInterface::AddState state = world.bodies().AddBodiesPrepare(batch.data(), batch.size());
		world.bodies().AddBodiesFinalize(batch.data(), batch.size(), state, EActivation::Activate);
		addJoints();
		world.system.OptimizeBroadPhase();
	}

	double round() override {
		double start = now();
		for (unsigned t = 0; t < setting.scene.ticks; t++) world.step();
		return (now() - start) / setting.scene.ticks;
	}

	// answers are the bodies' positions and rotations.
	std::vector<float> answers() override {
		std::vector<float> out;
		for (BodyID id : ids) {
			Vec3 p;
			Quat q;
			world.bodies().GetPositionAndRotation(id, p, q);
			out.insert(out.end(), {p.GetX(), p.GetY(), p.GetZ(), q.GetX(), q.GetY(), q.GetZ(), q.GetW()});
		}
		return out;
	}
};
