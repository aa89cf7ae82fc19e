// The character row: CharacterVirtual with stairs and floor sticking, sized as terrane's default character. The
// walkers do not see each other, which spares Jolt work that terrane does.
#pragma once
#include <Jolt/Physics/Character/CharacterVirtual.h>

class Walkers : public Work {
	static constexpr float radius = 0.4f, height = 1.8f, stepUp = 0.4f, maxSlope = 0.87f;
	Setting &setting;
	World world{setting};
	std::vector<Ref<CharacterVirtual>> walkers;
	unsigned rounds = 0;

public:
	explicit Walkers(Setting &setting) : setting(setting) {
		world.fill();
		CharacterVirtualSettings settings;
		settings.mShape = new CapsuleShape(height / 2 - radius, radius);
		settings.mShapeOffset = Vec3(0, height / 2, 0);
		settings.mMaxSlopeAngle = maxSlope;
		settings.mSupportingVolume = Plane(Vec3::sAxisY(), -radius);
		for (const scene::Query &w : setting.scene.walkers)
			walkers.push_back(new CharacterVirtual(&settings, vec(w.from), Quat::sIdentity(), &world.system));
	}

	double round() override {
		CharacterVirtual::ExtendedUpdateSettings stairs;
		stairs.mWalkStairsStepUp = Vec3(0, stepUp, 0);
		stairs.mStickToFloorStepDown = Vec3(0, -stepUp, 0);
		Vec3 gravity = world.system.GetGravity();
		bool aside = rounds++ & setting.scene.zigzag;
		double start = now();
		for (unsigned t = 0; t < setting.scene.ticks; t++)
			for (size_t i = 0; i < walkers.size(); i++) {
				CharacterVirtual &c = *walkers[i];
				const scene::Query &wish = setting.scene.walkers[i];
				bool grounded = c.GetGroundState() == CharacterVirtual::EGroundState::OnGround;
				Vec3 kept = grounded ? c.GetGroundVelocity() : Vec3(0, c.GetLinearVelocity().GetY(), 0);
				Vec3 heading = aside ? Vec3(-wish.dir.z, 0, wish.dir.x) : vec(wish.dir);
				c.SetLinearVelocity(kept + heading * wish.length + gravity * tick);
				c.ExtendedUpdate(tick, gravity, stairs, {}, {}, {}, {}, setting.scratch);
			}
		return (now() - start) / (setting.scene.ticks * walkers.size());
	}

	// answers are the walkers' feet.
	std::vector<float> answers() override {
		std::vector<float> out;
		for (const auto &c : walkers) {
			Vec3 p = c->GetPosition();
			out.insert(out.end(), {p.GetX(), p.GetY(), p.GetZ()});
		}
		return out;
	}
};
