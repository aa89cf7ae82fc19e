// The streaming rows. Their answers are those of the scene's rays, cast at what the work left resident.
#pragma once
#include <malloc.h>

struct Streaming : Work {
	Setting &setting;
	const scene::Scene &s = setting.scene;
	std::unique_ptr<World> world;

	explicit Streaming(Setting &setting) : setting(setting) {}

	std::vector<float> answers() override {
		std::vector<float> out;
		ask<ray>(setting, *world, out);
		return out;
	}
};

// Swap retires the oldest landblock and publishes the one that has been absent longest. Building the new bodies and
// destroying the old ones are not timed, since a worker could do both.
struct Swap : Streaming {
	std::vector<Batch> batches;
	size_t oldest = 0;

	explicit Swap(Setting &setting) : Streaming(setting) {
		world = std::make_unique<World>(setting);
		batches = world->fill();
	}

	double round() override {
		double total = 0;
		size_t n = batches.size();
		for (unsigned b = 0; b < s.batches; b++) {
			for (unsigned k = 0; k < s.batch; k++) {
				size_t i = (oldest + s.resident + k) % n;
				batches[i] = world->prepare(s.landblocks[i]);
			}
			for (unsigned k = 0; k < s.batch; k++) total += swap(batches[(oldest + k) % n], batches[(oldest + s.resident + k) % n]);
			for (unsigned k = 0; k < s.batch; k++) world->destroy(batches[(oldest + k) % n]);
			oldest += s.batch;
		}
		return total / (s.batches * s.batch);
	}

	// swap returns the time of a swap and a step, less that of a step alone.
	double swap(Batch &leaving, Batch &arriving) {
		double start = now();
		world->retire(leaving);
		world->publish(arriving);
		world->step();
		double swapped = now();
		world->step();
		return (swapped - start) - (now() - swapped);
	}
};

// Edit removes the static bodies that it last added, and adds others, one at a time. The step that then rebuilds the
// broad phase is not timed.
struct Edit : Streaming {
	std::vector<BodyID> built;

	explicit Edit(Setting &setting) : Streaming(setting) {
		world = std::make_unique<World>(setting);
		world->fill();
	}

	double round() override {
		const scene::Landblock &l = s.landblocks[0];
		BodyInterface &bodies = world->bodies();
		double total = 0, calls = 0;
		for (unsigned b = 0; b < s.batches; b++) {
			Vec3 origin(l.i * s.side, 3 + b, l.j * s.side);
			double start = now();
			for (BodyID id : built) {
				bodies.RemoveBody(id);
				bodies.DestroyBody(id);
			}
			calls += built.size() + s.batch;
			built.clear();
			for (unsigned k = 0; k < s.batch; k++) {
				const scene::Placement &p = l.statics[k];
				built.push_back(world->create({setting.shapes[p.shape], origin + vec(p.position), quat(p.rotation), EMotionType::Static, fixedLayer}));
				bodies.AddBody(built.back(), EActivation::DontActivate);
			}
			total += now() - start;
			world->step();
		}
		return total / calls;
	}
};

struct Prepare : Streaming {
	using Streaming::Streaming;

	double round() override {
		double total = 0;
		for (unsigned b = 0; b < s.batches; b++) total += fill();
		return total / (s.batches * s.resident);
	}

	double fill() {
		world = nullptr;
		world = std::make_unique<World>(setting);
		double total = 0;
		for (unsigned i = 0; i < s.resident; i++) {
			double start = now();
			Batch batch = world->prepare(s.landblocks[i]);
			total += now() - start;
			world->publish(batch);
			if (i % 128 == 127) world->system.OptimizeBroadPhase();
		}
		return total;
	}
};

struct Memory : Streaming {
	using Streaming::Streaming;

	static double heap() {
		struct mallinfo2 m = mallinfo2();
		return m.uordblks + m.hblkhd;
	}

	double round() override {
		world = nullptr;
		double before = heap();
		world = std::make_unique<World>(setting);
		world->fill();
		return (heap() - before) / s.resident;
	}
};
