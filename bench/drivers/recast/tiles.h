// A tiled navigation mesh of a scene, built in the steps and with the settings that Recast's manual advises.
#pragma once
#include <algorithm>
#include <cmath>
#include <cstring>
#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>
#include <string>

#include "../scene.h"

using scene::Vec;

// The default character.
constexpr float agentRadius = 0.4f, agentHeight = 1.8f, agentStep = 0.4f, agentSlope = 50;

struct Corners { Vec a, b, c; };

// triangles returns those of a placed shape. A sphere or a capsule has 16 sides.
inline std::vector<Corners> triangles(const scene::Shape &shape, const scene::Placement &p, Vec origin) {
	std::vector<Corners> out;
	for (auto t : shape.triangles) out.push_back({shape.vertices[t.a], shape.vertices[t.b], shape.vertices[t.c]});
	auto round = [&](int side, int ring) {
		int upper = ring > 4;
		float lift = M_PI * (ring - upper) / 8, turn = M_PI * side / 8, radius = shape.size.x * std::sin(lift);
		return Vec{radius * std::cos(turn), (upper ? 1 : -1) * shape.size.y - shape.size.x * std::cos(lift), radius * std::sin(turn)};
	};
	for (int i = 0; i < 16 * 9 && shape.triangles.empty(); i++) {
		int side = i % 16, ring = i / 16;
		out.push_back({round(side, ring), round(side, ring + 1), round(side + 1, ring + 1)});
		out.push_back({round(side, ring), round(side + 1, ring + 1), round(side + 1, ring)});
	}
	for (Corners &t : out)
		for (Vec *v : {&t.a, &t.b, &t.c}) {
			Vec r = scene::rotate(p.rotation, *v);
			*v = {origin.x + p.position.x + r.x, p.position.y + r.y, origin.z + p.position.z + r.z};
		}
	return out;
}

class Tiles {
public:
	dtNavMesh *mesh = dtAllocNavMesh();

	// The triangles are sorted into tiles beforehand, which is not timed.
	Tiles(const scene::Scene &s, std::string regions) : regions(regions) {
		configure(s.cell, s.tileCells);
		const scene::Landblock &first = s.landblocks.front(), &last = s.landblocks.back();
		int perSide = std::lround(s.side / side);
		low = {first.i * s.side, 0, first.j * s.side}, cols = (last.i - first.i + 1) * perSide, rows = (last.j - first.j + 1) * perSide;
		inputs.resize(cols * rows);
		for (const scene::Landblock &l : s.landblocks) {
			Vec origin{l.i * s.side, 0, l.j * s.side};
			add(terrain(l, origin, s.side));
			for (const scene::Placement &p : l.statics) add(triangles(s.shapes[p.shape], p, origin));
		}
		dtNavMeshParams params{{low.x, 0, low.z}, side, side, cols * rows, 1024};
		if (dtStatusFailed(mesh->init(&params))) fail("Detour refused the size of the mesh");
	}

	// add sorts triangles into the tiles that they may change, and returns those, once for each triangle.
	std::vector<int> add(const std::vector<Corners> &list) {
		std::vector<int> touched;
		float border = config.borderSize * config.cs;
		auto index = [&](float x, int count) { return std::clamp(int(std::floor(x / side)), 0, count - 1); };
		for (const Corners &t : list) {
			auto [x0, x1] = std::minmax({t.a.x - low.x, t.b.x - low.x, t.c.x - low.x});
			auto [z0, z1] = std::minmax({t.a.z - low.z, t.b.z - low.z, t.c.z - low.z});
			for (int row = index(z0 - border, rows); row <= index(z1 + border, rows); row++)
				for (int col = index(x0 - border, cols); col <= index(x1 + border, cols); col++)
					inputs[row * cols + col].push_back(t), touched.push_back(row * cols + col);
		}
		return touched;
	}

	// remove undoes the last add.
	void remove(const std::vector<int> &touched) {
		for (int tile : touched) inputs[tile].pop_back();
	}

	void buildAll() {
		for (int tile = 0; tile < cols * rows; tile++) build(tile);
	}

	void build(int tile) {
		int col = tile % cols, row = tile / cols;
		mesh->removeTile(mesh->getTileRefAt(col, row, 0), nullptr, nullptr);
		if (inputs[tile].empty()) return;
		rcCompactHeightfield *floors = voxelise(inputs[tile], col, row);
		rcContourSet *contours = rcAllocContourSet();
		rcPolyMesh *polygons = rcAllocPolyMesh();
		rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
		const rcConfig &c = config;
		bool ok = rcErodeWalkableArea(&context, c.walkableRadius, *floors) && partition(*floors) &&
			rcBuildContours(&context, *floors, c.maxSimplificationError, c.maxEdgeLen, *contours);
		if (ok && contours->nconts > 0) {
			ok = rcBuildPolyMesh(&context, *contours, c.maxVertsPerPoly, *polygons) &&
				rcBuildPolyMeshDetail(&context, *polygons, *floors, c.detailSampleDist, c.detailSampleMaxError, *detail) &&
				(polygons->npolys == 0 || install(*polygons, *detail, col, row));
		}
		if (!ok) fail("Recast could not build a tile");
		rcFreeCompactHeightfield(floors), rcFreeContourSet(contours), rcFreePolyMesh(polygons), rcFreePolyMeshDetail(detail);
	}

private:
	std::string regions;
	rcContext context{false};
	rcConfig config{};
	Vec low;
	float side;
	int cols, rows;
	std::vector<std::vector<Corners>> inputs;
	std::vector<int> indices;
	std::vector<unsigned char> areas;

	void configure(float cell, int tileCells) {
		rcConfig &c = config;
		c.cs = cell, c.ch = cell / 2, c.tileSize = tileCells, side = cell * tileCells;
		c.walkableHeight = std::ceil(agentHeight / c.ch), c.walkableClimb = std::floor(agentStep / c.ch);
		c.walkableRadius = std::ceil(agentRadius / c.cs), c.borderSize = c.walkableRadius + 3;
		c.width = c.height = c.tileSize + 2 * c.borderSize;
		c.maxEdgeLen = 12 / c.cs, c.maxSimplificationError = 1.3f, c.minRegionArea = 8 * 8, c.mergeRegionArea = 20 * 20;
		c.maxVertsPerPoly = 6, c.detailSampleDist = 6 * c.cs, c.detailSampleMaxError = c.ch;
	}

	static std::vector<Corners> terrain(const scene::Landblock &l, Vec origin, float side) {
		std::vector<Corners> out;
		unsigned n = l.samples;
		auto at = [&](unsigned col, unsigned row) { return Vec{origin.x + col * side / (n - 1), l.heights[row * n + col], origin.z + row * side / (n - 1)}; };
		for (unsigned row = 0; row + 1 < n; row++)
			for (unsigned col = 0; col + 1 < n; col++) {
				out.push_back({at(col, row), at(col + 1, row + 1), at(col + 1, row)});
				out.push_back({at(col, row), at(col, row + 1), at(col + 1, row + 1)});
			}
		return out;
	}

	rcCompactHeightfield *voxelise(const std::vector<Corners> &list, int col, int row) {
		rcConfig &c = config;
		const float *vertices = &list[0].a.x;
		int count = list.size();
		float border = c.borderSize * c.cs;
		rcCalcBounds(vertices, 3 * count, c.bmin, c.bmax);
		c.bmin[0] = low.x + col * side - border, c.bmax[0] = low.x + (col + 1) * side + border;
		c.bmin[2] = low.z + row * side - border, c.bmax[2] = low.z + (row + 1) * side + border;
		while (int(indices.size()) < 3 * count) indices.push_back(indices.size());
		areas.assign(count, 0);
		rcHeightfield *solid = rcAllocHeightfield();
		rcCompactHeightfield *floors = rcAllocCompactHeightfield();
		rcCreateHeightfield(&context, *solid, c.width, c.height, c.bmin, c.bmax, c.cs, c.ch);
		rcMarkWalkableTriangles(&context, agentSlope, vertices, 3 * count, indices.data(), count, areas.data());
		rcRasterizeTriangles(&context, vertices, areas.data(), count, *solid, c.walkableClimb);
		rcFilterLowHangingWalkableObstacles(&context, c.walkableClimb, *solid);
		rcFilterLedgeSpans(&context, c.walkableHeight, c.walkableClimb, *solid);
		rcFilterWalkableLowHeightSpans(&context, c.walkableHeight, *solid);
		rcBuildCompactHeightfield(&context, c.walkableHeight, c.walkableClimb, *solid, *floors);
		rcFreeHeightField(solid);
		return floors;
	}

	bool partition(rcCompactHeightfield &floors) {
		const rcConfig &c = config;
		if (regions == "monotone") return rcBuildRegionsMonotone(&context, floors, c.borderSize, c.minRegionArea, c.mergeRegionArea);
		if (regions == "layers") return rcBuildLayerRegions(&context, floors, c.borderSize, c.minRegionArea);
		return rcBuildDistanceField(&context, floors) && rcBuildRegions(&context, floors, c.borderSize, c.minRegionArea, c.mergeRegionArea);
	}

	bool install(rcPolyMesh &polygons, const rcPolyMeshDetail &detail, int col, int row) {
		std::fill_n(polygons.flags, polygons.npolys, 1);
		dtNavMeshCreateParams p{};
		p.verts = polygons.verts, p.vertCount = polygons.nverts, p.polys = polygons.polys, p.polyAreas = polygons.areas;
		p.polyFlags = polygons.flags, p.polyCount = polygons.npolys, p.nvp = polygons.nvp;
		p.detailMeshes = detail.meshes, p.detailVerts = detail.verts, p.detailVertsCount = detail.nverts;
		p.detailTris = detail.tris, p.detailTriCount = detail.ntris;
		p.walkableHeight = agentHeight, p.walkableRadius = agentRadius, p.walkableClimb = agentStep;
		p.tileX = col, p.tileY = row, p.cs = config.cs, p.ch = config.ch, p.buildBvTree = true;
		rcVcopy(p.bmin, polygons.bmin), rcVcopy(p.bmax, polygons.bmax);
		unsigned char *data;
		int size;
		return dtCreateNavMeshData(&p, &data, &size) && dtStatusSucceed(mesh->addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr));
	}
};
