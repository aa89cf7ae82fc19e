// A Jolt system that landblocks are streamed into as its manual advises: built and prepared off the update thread,
// then added and removed in batches.
#pragma once
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>

constexpr ObjectLayer fixedLayer = 0, movingLayer = 1;
constexpr float tick = 1.0f / 60, friction = 0.5f;

// Layout is how a landblock becomes bodies. The benchmark tries each, and keeps the best for the row.
enum class Layout {
	Compound, // one body: the terrain and the statics in one compound
	Split,    // two: the terrain, and a compound of the statics
	Bodies,   // the terrain, and a body for each static
};

// Setting is what all the work of one run shares.
struct Setting {
	const scene::Scene &scene;
	Layout layout;
	int threads;
	Shapes shapes = makeShapes(scene);
	TempAllocatorImpl scratch{256 << 20};
	std::unique_ptr<JobSystem> jobs{threads == 1 ? static_cast<JobSystem *>(new JobSystemSingleThreaded(cMaxPhysicsJobs))
		: new JobSystemThreadPool(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1)};
};

struct Layers {
	BroadPhaseLayerInterfaceTable broad{2, 2};
	ObjectLayerPairFilterTable pairs{2};
	std::unique_ptr<ObjectVsBroadPhaseLayerFilterTable> filter;

	Layers() {
		broad.MapObjectToBroadPhaseLayer(fixedLayer, BroadPhaseLayer(0));
		broad.MapObjectToBroadPhaseLayer(movingLayer, BroadPhaseLayer(1));
		pairs.EnableCollision(movingLayer, fixedLayer);
		pairs.EnableCollision(movingLayer, movingLayer);
		filter = std::make_unique<ObjectVsBroadPhaseLayerFilterTable>(broad, 2, pairs, 2);
	}
};

// Batch is the bodies of one landblock.
struct Batch {
	std::vector<BodyID> ids;
	BodyInterface::AddState state;
};

class World {
	Setting &setting;
	Layers layers;

public:
	PhysicsSystem system;

	explicit World(Setting &setting) : setting(setting) {
		const scene::Scene &s = setting.scene;
		size_t most = s.bodies.size(), contacts = 16;
		for (const scene::Placement &p : s.bodies) contacts += 16 + 4 * s.shapes[p.shape].parts.size();
		for (const scene::Landblock &l : s.landblocks)
			most += setting.layout == Layout::Bodies ? 1 + l.statics.size() : setting.layout == Layout::Split ? 2 : 1;
		// The broad phase sizes its pool of nodes by the most bodies, and a swap leaves nodes to be freed later.
		if (s.batch > 0) most = 2 * most + 1024;
		system.Init(most + 16, 0, 2 * contacts, contacts, layers.broad, *layers.filter, layers.pairs);
	}

	BodyInterface &bodies() { return system.GetBodyInterfaceNoLock(); }

	// prepare is all that may be done off the update thread.
	Batch prepare(const scene::Landblock &l) {
		Batch batch;
		float side = setting.scene.side;
		Vec3 origin(l.i * side, 0, l.j * side);
		StaticCompoundShapeSettings compound;
		auto add = [&](bool apart, const Shape *shape, Vec3 position, Quat rotation) {
			if (!apart) return compound.AddShape(position, rotation, shape);
			BodyCreationSettings body(shape, origin + position, rotation, EMotionType::Static, fixedLayer);
			body.mFriction = friction;
			batch.ids.push_back(create(body));
		};
		if (setting.layout == Layout::Bodies) batch.ids.reserve(l.statics.size() + 1);
		else compound.mSubShapes.reserve(l.statics.size() + 1);
		if (l.samples > 0) add(setting.layout != Layout::Compound, makeTerrain(l, side), Vec3::sZero(), Quat::sIdentity());
		for (const scene::Placement &p : l.statics)
			add(setting.layout == Layout::Bodies, scaled(setting.shapes, p), vec(p.position), quat(p.rotation));
		if (!compound.mSubShapes.empty()) add(true, created(compound.Create(setting.scratch)), Vec3::sZero(), Quat::sIdentity());
		batch.state = bodies().AddBodiesPrepare(batch.ids.data(), batch.ids.size());
		return batch;
	}

	BodyID create(const BodyCreationSettings &settings) {
		Body *body = bodies().CreateBody(settings);
		if (!body) fail("Jolt is out of bodies");
		return body->GetID();
	}

	void publish(Batch &b) { bodies().AddBodiesFinalize(b.ids.data(), b.ids.size(), b.state, EActivation::DontActivate); }
	void retire(Batch &b) { bodies().RemoveBodies(b.ids.data(), b.ids.size()); }
	void destroy(Batch &b) { bodies().DestroyBodies(b.ids.data(), b.ids.size()); }

	// fill publishes the resident landblocks and optimises the broad phase. It has a batch for every landblock.
	std::vector<Batch> fill() {
		const scene::Scene &s = setting.scene;
		std::vector<Batch> batches(s.landblocks.size());
		for (unsigned i = 0; i < s.resident; i++) {
			batches[i] = prepare(s.landblocks[i]);
			publish(batches[i]);
			if (i % 128 == 127) system.OptimizeBroadPhase(); // or the tree runs out of nodes
		}
		system.OptimizeBroadPhase();
		return batches;
	}

	void step() {
		if (system.Update(tick, 1, &setting.scratch, setting.jobs.get()) != EPhysicsUpdateError::None)
			fail("Jolt ran out of room for contacts");
	}
};
