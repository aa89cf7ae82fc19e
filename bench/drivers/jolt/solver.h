// The solver rows, with Jolt's default solver settings. Nothing sleeps and nothing is damped.
#pragma once

class Solver : public Work {
	Setting &setting;
	World world{setting};
	std::vector<BodyID> ids;

public:
	explicit Solver(Setting &setting) : setting(setting) {
		world.fill();
		for (const scene::Placement &p : setting.scene.bodies) {
			BodyCreationSettings body(setting.shapes[p.shape], vec(p.position), quat(p.rotation), EMotionType::Dynamic, movingLayer);
			body.mFriction = friction;
			body.mLinearDamping = body.mAngularDamping = 0;
			body.mAllowSleeping = false;
			ids.push_back(world.create(body));
		}
		std::vector<BodyID> batch = ids; // which Jolt reorders
		BodyInterface::AddState state = world.bodies().AddBodiesPrepare(batch.data(), batch.size());
		world.bodies().AddBodiesFinalize(batch.data(), batch.size(), state, EActivation::Activate);
		world.system.OptimizeBroadPhase();
		// Settling is not timed, and ends the same on any number of threads, so it takes every core.
		JobSystemThreadPool everyCore(cMaxPhysicsJobs, cMaxPhysicsBarriers);
		for (unsigned t = 0; t < setting.scene.settle; t++) world.step(everyCore);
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
