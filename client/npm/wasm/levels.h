// The levels that the module knows, by their ids.
#ifndef VORHALT_CLIENT_NPM_WASM_LEVELS_H_
#define VORHALT_CLIENT_NPM_WASM_LEVELS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "messages.h"
#include "vorhalt/level.h"
#include "vorhalt/result.h"

namespace vorhalt::wasm {

class Levels {
 public:
  // Builds the level in a .level file, and keeps it until it is removed. Returns its id.
  Result<std::string> Add(std::string_view data);
  void Remove(const std::string& id) { known_.erase(id); }

  // Gives each of a request's worlds its level, or its level_error. As in the service, one copy of
  // the data serves every world that names it, and an id without data refuses the whole request if
  // the level is not known.
  std::optional<Refusal> Resolve(std::span<WorldMessage* const> worlds);

 private:
  struct Entry {
    PreparedLevel level;
    bool added = false;
    std::uint64_t last_use = 0;
  };

  // Builds it if it is not known.
  Result<PreparedLevel> Get(const std::string& id, std::string_view data);
  // Drops the least recently used of the levels that came with requests, down to their budget.
  void Trim();

  std::map<std::string, Entry> known_;
  std::uint64_t uses_ = 0;
};

}  // namespace vorhalt::wasm

#endif  // VORHALT_CLIENT_NPM_WASM_LEVELS_H_
