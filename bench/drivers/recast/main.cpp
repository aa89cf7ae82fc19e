// Recast and Detour's side of the navigation rows: recast WORK REGIONS THREADS SCENE.
#include <memory>
#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <set>

#include "../serve.h"
#include "tiles.h"

// Mapped is a scene with its mesh. Its answers are the lengths in plan of the queries' paths, or 0 where there is none.
class Mapped : public Work {
public:
	Mapped(const scene::Scene &s, const char *regions) : s(s), tiles(s, regions) {
		tiles.buildAll();
		query->init(tiles.mesh, 65535);
	}

	std::vector<float> answers() override {
		std::vector<float> lengths;
		for (const scene::Query &q : s.queries) {
			float length = 0;
			for (int i = find(q) - 1; i > 0; i--) length += dtVdist2D(corners[i], corners[i - 1]);
			lengths.push_back(length);
		}
		return lengths;
	}

protected:
	const scene::Scene &s;
	Tiles tiles;
	dtNavMeshQuery *query = dtAllocNavMeshQuery();
	dtQueryFilter filter;

	static Vec goal(const scene::Query &q) { return {q.from.x + q.dir.x * q.length, q.from.y + q.dir.y * q.length, q.from.z + q.dir.z * q.length}; }

	dtPolyRef nearest(Vec to, float *point) {
		const float reach[3] = {0.75f, 1, 0.75f};
		dtPolyRef ref = 0;
		query->findNearestPoly(&to.x, reach, &filter, &ref, point);
		return ref;
	}

	// find returns the number of corners of a query's path.
	int find(const scene::Query &q) {
		float from[3], to[3];
		dtPolyRef first = nearest(q.from, from), last = nearest(goal(q), to);
		int length = 0, count = 0;
		if (first && last) query->findPath(first, last, from, to, &filter, corridor, &length, most);
		if (length > 0 && corridor[length - 1] == last) query->findStraightPath(from, to, corridor, length, corners[0], nullptr, nullptr, &count, most);
		return count;
	}

private:
	static constexpr int most = 4096;
	dtPolyRef corridor[most];
	float corners[most][3];
};

struct Builds : Mapped {
	using Mapped::Mapped;

	double round() override {
		double start = now();
		tiles.buildAll();
		return now() - start;
	}
};

// Edits puts each of the scene's bodies in as a static, and takes it away again, which is not timed.
struct Edits : Mapped {
	using Mapped::Mapped;

	double round() override {
		double total = 0;
		for (const scene::Placement &p : s.bodies) {
			std::vector<int> touched = tiles.add(triangles(s.shapes[p.shape], p, {}));
			std::set<int> dirty(touched.begin(), touched.end());
			double start = now();
			for (int tile : dirty) tiles.build(tile);
			total += now() - start;
			tiles.remove(touched);
			for (int tile : dirty) tiles.build(tile);
		}
		return total / s.bodies.size();
	}
};

struct Paths : Mapped {
	using Mapped::Mapped;

	double round() override {
		double start = now();
		for (const scene::Query &q : s.queries) find(q);
		return (now() - start) / s.queries.size();
	}
};

// Crowd has the agents of Recast's demo, with its cheapest avoidance. Its answers are where they are.
class Crowd : public Mapped {
public:
	Crowd(const scene::Scene &s, const char *regions) : Mapped(s, regions) {
		crowd->init(s.walkers.size(), agentRadius, tiles.mesh);
		dtObstacleAvoidanceParams avoidance = *crowd->getObstacleAvoidanceParams(0);
		avoidance.velBias = 0.5f, avoidance.adaptiveDivs = 5, avoidance.adaptiveRings = 2, avoidance.adaptiveDepth = 1;
		crowd->setObstacleAvoidanceParams(0, &avoidance);
		dtCrowdAgentParams agent{};
		agent.radius = agentRadius, agent.height = agentHeight, agent.maxAcceleration = 8, agent.maxSpeed = 3;
		agent.collisionQueryRange = 12 * agentRadius, agent.pathOptimizationRange = 30 * agentRadius;
		agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_OBSTACLE_AVOIDANCE;
		for (const scene::Query &w : s.walkers) {
			float to[3];
			dtPolyRef ref = nearest(goal(w), to);
			crowd->requestMoveTarget(crowd->addAgent(&w.from.x, &agent), ref, to);
		}
	}

	double round() override {
		double start = now();
		for (unsigned tick = 0; tick < s.ticks; tick++) crowd->update(1.f / 60, nullptr);
		return (now() - start) / s.ticks;
	}

	std::vector<float> answers() override {
		std::vector<float> out;
		for (size_t i = 0; i < s.walkers.size(); i++) out.insert(out.end(), crowd->getAgent(i)->npos, crowd->getAgent(i)->npos + 3);
		return out;
	}

private:
	dtCrowd *crowd = dtAllocCrowd();
};

int main(int argc, char **argv) {
	if (argc != 5) fail("usage: recast map|remap|path|crowd watershed|monotone|layers THREADS SCENE");
	scene::Scene s(argv[4]);
	std::string name = argv[1];
	std::unique_ptr<Work> work;
	if (name == "map") work = std::make_unique<Builds>(s, argv[2]);
	if (name == "remap") work = std::make_unique<Edits>(s, argv[2]);
	if (name == "path") work = std::make_unique<Paths>(s, argv[2]);
	if (name == "crowd") work = std::make_unique<Crowd>(s, argv[2]);
	if (!work) fail("there is no such work");
	serve(*work);
}
