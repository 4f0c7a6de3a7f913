#include "client/cli/convert/obj.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <istream>
#include <span>
#include <streambuf>
#include <utility>

#include "client/cli/convert/polygon.h"

namespace vorhalt::convert {
namespace {

// Hands the library one statement at a time, and checks it first. The library would read "nan",
// "1,5" or a missing coordinate as some number without a word, and it counts no lines.
class ObjStatements : public std::streambuf {
 public:
  ObjStatements(absl::string_view text, const OnProgress& progress)
      : size_(text.size()), rest_(text), progress_(progress) {}

  // Of the statement that was handed out last.
  int line() const { return line_; }
  // The text ends early if this is not OK.
  const absl::Status& status() const { return status_; }
  bool has_free_form_surfaces() const { return has_free_form_surfaces_; }

 private:
  int_type underflow() override {
    while (!rest_.empty() && status_.ok()) {
      if (!TakeStatement()) continue;
      statement_ += '\n';
      setg(statement_.data(), statement_.data(), statement_.data() + statement_.size());
      return traits_type::to_int_type(statement_[0]);
    }
    return traits_type::eof();
  }

  absl::string_view TakeLine() {
    if (++line_ % 4096 == 0) progress_(1 - static_cast<double>(rest_.size()) / size_);
    const absl::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return absl::StripAsciiWhitespace(line);
  }

  // Returns whether it is one for the library.
  bool TakeStatement() {
    const absl::string_view line = TakeLine();
    const absl::string_view keyword = line.substr(0, line.find_first_of(" \t"));
    has_free_form_surfaces_ |= keyword == "surf";
    if (keyword == "o" || keyword == "g") {
      // The library overlooks a keyword that no space follows.
      statement_ = absl::StrCat(line, " ");
      return true;
    }
    if (keyword != "v" && keyword != "f") return false;
    statement_ = std::string(line.substr(0, line.find('#')));
    while (statement_.ends_with('\\')) {
      statement_.back() = ' ';
      const absl::string_view more = TakeLine();
      absl::StrAppend(&statement_, more.substr(0, more.find('#')));
    }
    status_ = Check(keyword == "v", absl::string_view(statement_).substr(1));
    return status_.ok();
  }

  absl::Status Check(bool is_vertex, absl::string_view words) const {
    const char* const hint = rest_.empty() ? " (the file may be cut short)" : "";
    std::size_t count = 0;
    for (const absl::string_view word :
         absl::StrSplit(words, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
      ++count;
      if (double number = 0;
          is_vertex && count <= 3 && !(absl::SimpleAtod(word, &number) && std::isfinite(number))) {
        return Fault("line ", line_, ": a coordinate is '", Excerpt(word),
                     "'; it must be a finite number, as in -1.5", hint);
      }
      if (int index = 0;
          !is_vertex && !(absl::SimpleAtoi(word.substr(0, word.find('/')), &index) && index != 0)) {
        return Fault("line ", line_, ": a corner is '", Excerpt(word),
                     "'; it must be the number of a vertex, counted from 1", hint);
      }
    }
    if (count < 3) {
      return Fault("line ", line_, is_vertex ? ": a vertex has " : ": a face has ", count,
                   is_vertex ? " coordinates" : " corners", "; it needs 3", hint);
    }
    if (count > kMaxFaceCorners && !is_vertex) {
      return Fault("line ", line_, ": a face has ", count, " corners; the limit is ",
                   kMaxFaceCorners);
    }
    return absl::OkStatus();
  }

  const std::size_t size_;
  absl::string_view rest_;
  const OnProgress& progress_;
  std::string statement_;
  int line_ = 0;
  absl::Status status_;
  bool has_free_form_surfaces_ = false;
};

// What the library reports. Faces wait until the end, since one may come before its vertices.
struct ObjContent {
  struct Face {
    int line;
    int corner_count;
    // In `names`.
    std::size_t part;
    // A negative index counts back from here.
    std::int64_t vertices_before;
  };

  const ObjStatements& statements;
  std::vector<Position> vertices = {};
  std::vector<Face> faces = {};
  // Of all faces in turn, as the file writes them.
  std::vector<int> indices = {};
  std::vector<std::string> names = {""};
  std::string object = {};
};

tinyobj::callback_t ObjCallbacks() {
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* data, double x, double y, double z, double /*weight*/) {
    static_cast<ObjContent*>(data)->vertices.push_back({x, y, z});
  };
  callbacks.index_cb = [](void* data, tinyobj::index_t* corners, int count) {
    ObjContent& content = *static_cast<ObjContent*>(data);
    content.faces.push_back(
        {content.statements.line(), count, content.names.size() - 1, std::ssize(content.vertices)});
    for (int i = 0; i < count; ++i) content.indices.push_back(corners[i].vertex_index);
  };
  callbacks.object_cb = [](void* data, const char* name) {
    ObjContent& content = *static_cast<ObjContent*>(data);
    content.object = std::string(absl::StripAsciiWhitespace(name));
    content.names.push_back(content.object);
  };
  callbacks.group_cb = [](void* data, const char** words, int count) {
    ObjContent& content = *static_cast<ObjContent*>(data);
    const std::string group = absl::StrJoin(std::vector<std::string>(words, words + count), " ");
    content.names.push_back(
        absl::StrCat(content.object, content.object.empty() || group.empty() ? "" : "/", group));
  };
  return callbacks;
}

absl::StatusOr<Model> JoinFaces(const ObjContent& content) {
  Model model;
  std::optional<std::size_t> part;
  std::size_t triangles = 0;
  auto next_index = content.indices.begin();
  for (const ObjContent::Face& face : content.faces) {
    if (std::exchange(part, face.part) != face.part) model.parts.push_back({content.names[*part]});
    triangles += face.corner_count - 2;
    if (absl::Status status = CheckCounts(model.parts.size(), triangles); !status.ok()) {
      return status;
    }
    std::vector<Position> corners(face.corner_count);
    for (Position& corner : corners) {
      const int index = *next_index++;
      const std::int64_t place = index > 0 ? index - 1 : face.vertices_before + index;
      if (place < 0 || place >= std::ssize(content.vertices)) {
        return Fault("line ", face.line, ": a face uses vertex ", index, ", but there are ",
                     index > 0 ? absl::StrCat(content.vertices.size(), " in the file")
                               : absl::StrCat(face.vertices_before, " before it"));
      }
      corner = content.vertices[place];
    }
    Triangulate(std::move(corners), &model.parts.back().corners);
  }
  return model;
}

}  // namespace

absl::StatusOr<Model> ReadObj(absl::string_view text, const OnProgress& progress) {
  ObjStatements statements(text, progress);
  std::istream stream(&statements);
  ObjContent content = {statements};
  std::string error;
  if (!tinyobj::LoadObjWithCallback(stream, ObjCallbacks(), &content, nullptr, nullptr, &error)) {
    return Fault(Excerpt(error));
  }
  if (!statements.status().ok()) return statements.status();
  absl::StatusOr<Model> model = JoinFaces(content);
  if (!model.ok()) return model;
  if (statements.has_free_form_surfaces()) {
    model->warnings.emplace_back("its free-form surfaces are left out; export them as polygons");
  }
  // OBJ has no other sign of its end, and exporters end every line.
  if (!absl::EndsWith(text, "\n")) {
    model->warnings.emplace_back("its last line has no line end, so the file may be cut short");
  }
  return model;
}

}  // namespace vorhalt::convert
