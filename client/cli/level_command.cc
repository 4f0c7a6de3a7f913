#include "client/cli/level_command.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <utility>

#include "client/cli/convert/gltf.h"
#include "client/cli/convert/obj.h"
#include "client/cli/files.h"
#include "client/cli/level_flags.h"
#include "client/cli/level_reference.h"
#include "client/cli/level_report.h"
#include "client/cli/progress.h"
#include "proto/wire/level_file.h"

namespace vorhalt::cli {
namespace {

// Joins the content of files into one level.
class LevelAssembly {
 public:
  LevelAssembly(const LevelSettings& settings, std::istream& in, Progress& progress)
      : settings_(settings), in_(in), progress_(progress) {}

  absl::Status Add(const LevelInput& input) {
    progress_.Start("Reading " + std::filesystem::path(input.path).filename().string());
    switch (input.format) {
      case LevelFormat::kLevel:
        return AddLevel(input.path);
      case LevelFormat::kGltf:
        return AddModel(input.path, convert::ReadGltf(input.path, Updates()));
      case LevelFormat::kObj: {
        const absl::StatusOr<std::string> text = ReadText(input.path, in_, kMaxModelBytes);
        return AddModel(input.path, text.ok() ? convert::ReadObj(*text, Updates()) : text.status());
      }
      default:
        return AddHeightmap(input);
    }
  }

  const Level& level() const { return level_; }
  // One for each mesh.
  const std::vector<std::string>& names() const { return names_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  // A single .level file keeps its bytes, and so its id, whichever program wrote it.
  SerializedLevel Serialize() {
    return settings_.inputs.size() == 1 && stored_ ? *std::move(stored_) : wire::Serialize(level_);
  }

 private:
  convert::OnProgress Updates() {
    return [this](double share) { progress_.Update(share); };
  }

  // An error of reading has the file's name already.
  static absl::Status Named(const std::string& path, const absl::Status& status) {
    if (absl::IsNotFound(status)) return status;
    return convert::Fault(path, ": ", status.message());
  }

  absl::Status AddModel(const std::string& path, const absl::StatusOr<convert::Model>& model) {
    if (!model.ok()) return Named(path, model.status());
    if (model->parts.empty()) return convert::Fault(path, ": it holds no triangles");
    progress_.Start("Making meshes");
    std::ranges::move(convert::ToMeshes(*model, settings_.frame, Updates()),
                      std::back_inserter(level_.meshes));
    for (const convert::Part& part : model->parts) names_.push_back(part.name);
    for (const std::string& text : model->warnings) {
      warnings_.push_back(absl::StrCat(path, ": ", text));
    }
    return absl::OkStatus();
  }

  absl::Status AddHeightmap(const LevelInput& input) {
    const absl::StatusOr<std::string> bytes = ReadBytes(input.path);
    if (!bytes.ok()) return bytes.status();
    const absl::StatusOr<convert::Heightmap> map =
        input.format == LevelFormat::kPng
            ? convert::ReadPng(*bytes)
            : convert::ReadRaw(*bytes, settings_.columns, settings_.big_endian);
    if (!map.ok()) return Named(input.path, map.status());
    convert::Placement placement = settings_.placement;
    if (const auto& size = settings_.size) {
      placement.spacing = {(*size)[0] / (map->columns - 1), (*size)[1] / (map->rows() - 1)};
    }
    level_.obstacles.push_back({convert::ToHeightField(*map, placement)});
    return SetUp(input.path, placement.up == convert::Up::kY ? Vec3{0, 1, 0} : Vec3{0, 0, 1});
  }

  absl::Status AddLevel(const std::string& path) {
    absl::StatusOr<LevelFile> file = ReadLevelFile(path);
    if (!file.ok()) return file.status();
    std::ranges::move(file->level.meshes, std::back_inserter(level_.meshes));
    std::ranges::move(file->level.obstacles, std::back_inserter(level_.obstacles));
    names_.resize(level_.meshes.size());
    stored_ = std::move(file->serialized);
    return file->level.up ? SetUp(path, *file->level.up) : absl::OkStatus();
  }

  absl::Status SetUp(const std::string& path, const Vec3& up) {
    if (level_.up.value_or(up) != up) {
      return convert::Fault(path, ": its up is ", up.x, ",", up.y, ",", up.z,
                            ", which is not that of the files before it");
    }
    level_.up = up;
    return absl::OkStatus();
  }

  const LevelSettings& settings_;
  std::istream& in_;
  Progress& progress_;
  Level level_;
  std::vector<std::string> names_;
  std::vector<std::string> warnings_;
  std::optional<SerializedLevel> stored_;
};

}  // namespace

absl::StatusOr<Output> MakeLevel(const Invocation& invocation, const Transport&, std::istream& in) {
  const Options& options = invocation.options;
  const absl::StatusOr<LevelSettings> settings = ReadLevelSettings(invocation.files, options);
  if (!settings.ok()) return settings.status();
  Progress progress(invocation.terminal);
  LevelAssembly assembly(*settings, in, progress);
  for (const LevelInput& input : settings->inputs) {
    if (absl::Status status = assembly.Add(input); !status.ok()) return status;
  }
  // As a server will, so that no file is written that it would refuse.
  progress.Start("Checking and indexing");
  const Result<PreparedLevel> prepared = PreparedLevel::Create(assembly.level());
  if (!prepared.ok()) return absl::InvalidArgumentError(prepared.error().Message());

  progress.Start("Writing");
  const SerializedLevel serialized = assembly.Serialize();
  if (!options.output_file.empty()) {
    absl::Status status = ReplaceFile(options.output_file, serialized.data);
    if (!status.ok()) return status;
  }
  std::string text = LevelSummary(assembly.level(), serialized);
  if (options.list) text += MeshList(assembly.level(), assembly.names());
  return Output{text, kExitOk, assembly.warnings()};
}

}  // namespace vorhalt::cli
