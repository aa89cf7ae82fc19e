// Writes the files in this folder with Draco's own library (1.5.5):
//
//     g++ make.cc -ldraco -o /tmp/make && /tmp/make
//
// faces.txt is the mesh, as nine coordinates a line. Each .drc file is that mesh under other options, and decoded.txt
// has a hash of what Draco's decoder makes of each.
#include <draco/compression/decode.h>
#include <draco/compression/expert_encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <array>
#include <fstream>
#include <functional>

using namespace draco;
using Point = std::array<float, 3>;
using Face = std::array<Point, 3>;

// A ring with holes, a rough sheet with a fin, and a tetrahedron. Valence coding needs 1,000 faces.
std::vector<Face> shape() {
  std::vector<Face> faces;
  auto quads = [&](int width, int height, int holes, std::function<Point(int, int)> at) {
    for (int n = 0; n < width * height; n++) {
      int i = n % width, j = n / width;
      if (n % holes != 5) faces.push_back({at(i, j), at(i + 1, j), at(i, j + 1)});
      faces.push_back({at(i, j + 1), at(i + 1, j), at(i + 1, j + 1)});
    }
  };
  quads(24, 12, 97, [](int i, int j) {
    double a = i % 24 * M_PI / 12, b = j % 12 * M_PI / 6, r = 90 + 30 * cos(b);
    return Point{roundf(r * cos(a)), roundf(30 * sin(b)), roundf(r * sin(a))};
  });
  auto sheet = [](int i, int j) { return Point{float(7 * i), float(50 + i * i * j % 11), float(5 * j)}; };
  quads(16, 14, 61, sheet);
  Point a{0, 90, 0}, b{9, 90, 0}, c{0, 99, 0}, d{0, 90, 9};
  faces.insert(faces.end(), {{sheet(3, 3), sheet(4, 3), Point{20, 80, 20}}, {a, c, b}, {a, b, d}, {a, d, c}, {b, c, d}});
  return faces;
}

// Attribute 0 is the positions. With extras, they come after normals and texture coordinates, and before joints.
std::unique_ptr<Mesh> build(const std::vector<Face> &faces, bool extras) {
  TriangleSoupMeshBuilder builder;
  builder.Start(faces.size());
  if (extras) {
    builder.AddAttribute(GeometryAttribute::NORMAL, 3, DT_FLOAT32);
    builder.AddAttribute(GeometryAttribute::TEX_COORD, 2, DT_FLOAT32);
  }
  int position = builder.AddAttribute(GeometryAttribute::POSITION, 3, DT_FLOAT32);
  if (extras) builder.AddAttribute(GeometryAttribute::GENERIC, 4, DT_INT8);
  for (FaceIndex f(0); f < faces.size(); ++f) {
    auto &face = faces[f.value()];
    builder.SetAttributeValuesForFace(position, f, &face[0], &face[1], &face[2]);
    if (!extras) continue;
    Point normal{0, float(f.value() / 150 % 2), 1};
    int8_t joints[] = {int8_t(f.value() / 70), -1, 0, 0};
    builder.SetPerFaceAttributeValueForFace(0, f, &normal);
    builder.SetAttributeValuesForFace(1, f, &face[0], &face[1], &face[2]);
    builder.SetPerFaceAttributeValueForFace(3, f, joints);
  }
  auto mesh = builder.Finalize();
  mesh->attribute(0)->set_unique_id(position);
  mesh->attribute(position)->set_unique_id(0);
  if (extras) {
    auto metadata = std::make_unique<AttributeMetadata>();
    metadata->AddEntryString("name", std::string(200, 'x'));
    metadata->AddSubMetadata("branch", std::make_unique<Metadata>());
    mesh->AddAttributeMetadata(3, std::move(metadata));
  }
  return mesh;
}

// FNV-1a, over the indices and then the bits of attributes 0 and 3, a word at a time.
uint32_t hash(const EncoderBuffer &encoded) {
  DecoderBuffer buffer;
  buffer.Init(encoded.data(), encoded.size());
  auto mesh = Decoder().DecodeMeshFromBuffer(&buffer).value();
  uint32_t sum = 2166136261;
  auto add = [&](uint32_t word) { sum = (sum ^ word) * 16777619; };
  for (FaceIndex f(0); f < mesh->num_faces(); ++f)
    for (auto point : mesh->face(f)) add(point.value());
  for (int id : {0, 3}) {
    auto *attribute = mesh->GetAttributeByUniqueId(id);
    for (PointIndex p(0); attribute && p < mesh->num_points(); ++p) {
      float value[4];
      uint32_t bits[4];
      attribute->ConvertValue<float, 4>(attribute->mapped_index(p), value);
      memcpy(bits, value, sizeof bits);
      for (int k = 0; k < attribute->num_components(); k++) add(bits[k]);
    }
  }
  return sum;
}

int main() {
  auto faces = shape();
  std::ofstream source("faces.txt"), decoded("decoded.txt");
  for (auto &face : faces)
    for (int k = 0; k < 9; k++) source << int(face[k / 3][k % 3]) << (k < 8 ? " " : "\n");

  using Setting = std::function<void(ExpertEncoder &)>;
  auto write = [&](std::string name, bool extras, int speed, int bits, Setting set = [](auto &) {}) {
    auto mesh = build(faces, extras);
    ExpertEncoder encoder(*mesh);
    encoder.SetSpeedOptions(speed, speed);
    for (int i = 0; bits > 0 && i < (extras ? 3 : 1); i++) encoder.SetAttributeQuantization(i, extras && i < 2 ? 6 : bits);
    set(encoder);
    EncoderBuffer out;
    if (!encoder.EncodeToBuffer(&out).ok()) abort();
    std::ofstream(name + ".drc").write(out.data(), out.size());
    decoded << name << " " << hash(out) << "\n";
  };
  write("standard-parallelogram", false, 5, 10);
  write("standard-previous", false, 9, 10);
  write("standard-unpredicted", false, 5, 10, [](auto &e) { e.options().SetAttributeInt(0, "prediction_scheme", PREDICTION_NONE); });
  write("standard-uncompressed", false, 5, 10, [](auto &e) { e.SetUseBuiltInAttributeCompression(false); });
  write("standard-floats", false, 5, 0);
  write("standard-one-group-extras", true, 7, 10);
  write("valence-degree-average", false, 0, 22);
  write("valence-average-extras", true, 1, 10);
  write("valence-parallelogram-extras", true, 3, 10);
  write("sequential-extras", true, 10, 10);
  write("sequential-steps", false, 10, 0, [](auto &e) { e.options().SetGlobalBool("compress_connectivity", true); });
}
