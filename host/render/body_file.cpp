#include "host/render/body_file.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <span>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/render/appearance.hpp"

namespace tagalong::render {
namespace {

constexpr int kTextureSide = 512;
constexpr size_t kMaxFileBytes = 64 * kMiB;
constexpr unsigned kMaxTriangles = 200'000;
constexpr std::array<std::string_view, kJoints> kJointNames{
    "Hips",        "Spine",    "Spine2",     "Neck",         "Head",      "LeftArm",
    "LeftForeArm", "LeftHand", "RightArm",   "RightForeArm", "RightHand", "LeftUpLeg",
    "LeftLeg",     "LeftFoot", "RightUpLeg", "RightLeg",     "RightFoot"};

enum Garment : uint8_t { kBare, kTop, kTrousers };

// glTF has y up, and people face along z.
Vec3 ours(const aiVector3D& v) { return {v.z, v.x, v.y}; }

// kJoints for a name that is not one of ours.
Joint joint_named(const aiString& full) {
  std::string_view name = full.C_Str();
  name.remove_prefix(name.find(':') + 1);  // as in "mixamorig:Hips"
  return static_cast<Joint>(std::ranges::find(kJointNames, name) - kJointNames.begin());
}

// Fingers, toes and the like move with the nearest joint above them.
Joint joint_moving(const aiNode* node) {
  for (; node != nullptr; node = node->mParent) {
    if (const Joint joint = joint_named(node->mName); joint != kJoints) return joint;
  }
  return kHips;
}

Influence heaviest(std::array<float, kJoints> weights) {
  Influence influence;
  float sum = 0;
  for (size_t i = 0; i < influence.joints.size(); ++i) {
    float* most = std::ranges::max_element(weights);
    influence.joints[i] = static_cast<Joint>(most - weights.data());
    sum += influence.weights[i] = std::exchange(*most, 0.0F);
  }
  if (!(sum > 0)) return {{kHips}, {1}};
  for (float& weight : influence.weights) weight /= sum;
  return influence;
}

Body read_rig(const aiScene& scene, const aiMesh& mesh, const fs::path& path) {
  Body body;
  std::vector<std::array<float, kJoints>> weights(mesh.mNumVertices);
  std::array<bool, kJoints> found{};
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    if (const Joint joint = joint_named(bone->mName); joint != kJoints) {
      body.joints[joint] = ours(aiMatrix4x4(bone->mOffsetMatrix).Inverse() * aiVector3D());
      found[joint] = cv::checkRange(body.joints[joint]);
    }
    const Joint mover = joint_moving(scene.mRootNode->FindNode(bone->mName));
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
      weights[weight.mVertexId][mover] += weight.mWeight;
    }
  }
  if (const bool* missing = std::ranges::find(found, false); missing != found.end()) {
    throw Error("{}: its skeleton has no joint {}", path, kJointNames[missing - found.begin()]);
  }
  for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
    body.mesh.positions.push_back(ours(mesh.mVertices[i]));
    body.mesh.normals.push_back(ours(mesh.mNormals[i]));
    body.mesh.uvs.emplace_back(mesh.mTextureCoords[0][i].x, 1 - mesh.mTextureCoords[0][i].y);
    body.influences.push_back(heaviest(weights[i]));
  }
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    body.mesh.triangles.emplace_back(face.mIndices[0], face.mIndices[1], face.mIndices[2]);
  }
  return body;
}

// A mesh has no landmarks, so the ears are put where they lie from an adult's nose.
void measure(Body& body, const fs::path& path) {
  std::vector<Vec3> profile;
  for (size_t i = 0; i < body.influences.size(); ++i) {
    const Vec3& p = body.mesh.positions[i];
    body.height = std::max(body.height, p[2]);
    if (body.influences[i].weight_of(kHead) > 0.5F && std::abs(p[1]) < 0.015F) profile.push_back(p);
  }
  const float neck = body.joints[kHead][2];
  if (!(body.height > 1 && body.height < 2.5F && neck > 0.7F * body.height && neck < body.height) ||
      !cv::checkRange(body.mesh.positions, true, nullptr, -3, 3) ||
      !cv::checkRange(body.mesh.uvs, true, nullptr, -64, 64) || body.joints[kArm][1] <= 0) {
    throw Error("{}: not a person 1 to 2.5 m tall who stands on y = 0 and faces along z", path);
  }
  Vec3 nose = body.joints[kHead];
  for (const Vec3& p : profile) {
    if (p[2] < body.height - 0.125F && p[0] > nose[0]) nose = p;
  }
  float chin = nose[2] - 0.05F;
  for (const Vec3& p : profile) {
    if (p[0] > nose[0] - 0.045F) chin = std::min(chin, p[2]);
  }
  // Hair and hats add to the top.
  body.head_length = std::clamp(body.height - 0.01F - chin, 0.21F, 0.25F);
  body.head = nose + Vec3(-0.122F, -nose[1], 0.02F);
}

// Outstretched arms lift the shoulders, and the skeleton has no collarbone to let them down again.
void relax_shoulders(Body& body) {
  const Vec3 arm = body.joints[kArm];
  const float drop = 0.03F * unit(body.joints[kForeArm] - arm)[1];
  const auto lower = [&](Vec3& p) {
    p[2] -= drop * smooth_step(0.04F, arm[1], std::abs(p[1])) *
            smooth_step(arm[2] - 0.3F, arm[2] - 0.1F, p[2]);
  };
  for (size_t i = 0; i < body.influences.size(); ++i) {
    if (body.influences[i].weight_of(kHead) < 0.5F) lower(body.mesh.positions[i]);
  }
  std::ranges::for_each(body.joints, lower);
}

cv::Mat3b read_colours(const aiScene& scene, const aiMesh& mesh, const fs::path& path) {
  aiString name;
  scene.mMaterials[mesh.mMaterialIndex]->GetTexture(aiTextureType_BASE_COLOR, 0, &name);
  const aiTexture* packed = name.length > 0 ? scene.GetEmbeddedTexture(name.C_Str()) : nullptr;
  cv::Mat colours;
  if (packed != nullptr && packed->mHeight == 0 && packed->mWidth > 0) {
    colours = cv::imdecode(cv::Mat(1, packed->mWidth, CV_8U, packed->pcData), cv::IMREAD_COLOR);
  }
  if (colours.empty()) throw Error("{}: it holds no readable base colour texture", path);
  cv::resize(colours, colours, {kTextureSide, kTextureSide}, 0, 0, cv::INTER_AREA);
  return colours;
}

// The part of a triangle that lies below a height, in texels.
std::vector<cv::Point> texels_below(const Mesh& mesh, const cv::Vec3i& corners, float height) {
  std::vector<cv::Point> outline;
  for (int i = 0; i < 3; ++i) {
    const int from = corners[i], to = corners[(i + 1) % 3];
    const float over_from = mesh.positions[from][2] - height,
                over_to = mesh.positions[to][2] - height;
    const auto add = [&](float share) {
      outline.emplace_back(
          cv::Vec2i((mesh.uvs[from] * (1 - share) + mesh.uvs[to] * share) * kTextureSide));
    };
    if (over_from < 0) add(0);
    if ((over_from < 0) != (over_to < 0)) add(over_from / (over_from - over_to));
  }
  return outline;
}

cv::Mat1b map_garments(const Body& body, const cv::Mat3b& colours) {
  cv::Mat1b garments(colours.size(), kBare), hands(colours.size(), 0);
  for (const cv::Vec3i& corners : body.mesh.triangles) {
    const auto fill = [&](cv::Mat1b& map, float below, int value) {
      const std::vector<cv::Point> outline = texels_below(body.mesh, corners, below);
      if (!outline.empty()) cv::fillConvexPoly(map, outline, value);
    };
    const Joint joint = body.influences[corners[0]].joints[0];
    if (joint == kHand || joint == on_side(kHand, 1)) {
      fill(hands, body.height, 255);
    } else if (joint != kHead && joint != kNeck) {
      fill(garments, body.height, kTop);
      fill(garments, body.joints[kHips][2] - 0.03F, kTrousers);
    }
  }
  cv::dilate(garments, garments, {}, {-1, -1}, 2);
  // Whatever has the hands' colour is bare too.
  const cv::Scalar skin = cv::mean(colours, hands);
  cv::Mat1b bare;
  cv::inRange(colours, skin * 0.85 - cv::Scalar::all(8), skin * 1.15 + cv::Scalar::all(8), bare);
  cv::medianBlur(bare, bare, 5);
  garments.setTo(kBare, bare);
  return garments;
}

}  // namespace

BodyFile::BodyFile(const fs::path& path) {
  const std::string bytes = read_file(path, kMaxFileBytes);
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(
      bytes.data(), bytes.size(),
      aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_GenSmoothNormals, "glb");
  if (scene == nullptr)
    throw Error("{}: not a readable .glb file: {}", path, importer.GetErrorString());
  if (scene->mNumMeshes != 1) {
    throw Error("{}: it has {} meshes; join them into one, with one texture", path,
                scene->mNumMeshes);
  }
  const aiMesh& mesh = *scene->mMeshes[0];
  if (!mesh.HasTextureCoords(0) || !mesh.HasNormals() || mesh.mNumFaces > kMaxTriangles ||
      (mesh.mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE)) != 0) {
    throw Error("{}: its mesh must be at most {} textured triangles", path, kMaxTriangles);
  }
  body_ = read_rig(*scene, mesh, path);
  measure(body_, path);
  relax_shoulders(body_);
  colours_ = read_colours(*scene, mesh, path);
  grey_ = grey_of(colours_);
  garments_ = map_garments(body_, colours_);
}

Body BodyFile::dressed(cv::RNG& random) const {
  cv::Mat1b grey = grey_ * random.uniform(0.85, 1.2);
  for (const Garment garment : {kTop, kTrousers}) {
    if (chance(random, 0.25F)) continue;
    const cv::Mat1b where = garments_ == garment;
    const float tone = cloth_grey(random, garment == kTop ? 1.3F : 2.2F);
    const double mean = cv::mean(grey_, where)[0];
    const double contrast = random.uniform(0.4, 1.2) * std::min(1.5, tone / (mean + 1));
    cv::Mat1b(grey_ * contrast + (tone - mean * contrast)).copyTo(grey, where);
  }
  Body body = body_;
  body.texture = std::make_shared<Texture>(grey, colours_, kTextureSide / 8);
  return body;
}

}  // namespace tagalong::render
