#include "client/src/level_uploads.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstddef>

#include "proto/wire/request_limit.h"

namespace vorhalt::internal {
namespace {

// What is left of a request beside the rest of an upload.
constexpr std::size_t kMaxUploadBytes = wire::kMaxRequestBytes - 256;

constexpr Clock::duration kFirstUploadPause = std::chrono::seconds(1);
constexpr Clock::duration kLongestUploadPause = std::chrono::seconds(32);
// After this long without an upload, the pauses start anew.
constexpr Clock::duration kHistoryLifetime = 4 * kLongestUploadPause;

constexpr std::size_t kMaxHeldBatches = 64;

absl::Status LevelNotSent(const std::string& id, const std::string& reason) {
  return absl::FailedPreconditionError(absl::StrCat("the service lacks level ", id, ", ", reason,
                                                    "; put its file in the server's --level_dir"));
}

}  // namespace

bool LevelUploads::Awaits(const Parcel& parcel, const std::string& replica) const {
  return running_ && parcel.world.level && running_->second == replica &&
         running_->first == parcel.world.level->serialized().id;
}

bool LevelUploads::ArrivedSince(const Parcel& parcel, const std::string& replica) const {
  const auto last = history_.find({parcel.world.level->serialized().id, replica});
  return last != history_.end() && last->second.status.ok() && last->second.ended > parcel.sent;
}

absl::Status LevelUploads::Start(const SerializedLevel& level, const std::string& replica) {
  if (level.data.empty()) return LevelNotSent(level.id, "whose data this process does not have");
  if (level.data.size() > kMaxUploadBytes) {
    return LevelNotSent(
        level.id, absl::StrCat("whose ", level.data.size(), " bytes do not fit into a request of ",
                               wire::kMaxRequestBytes >> 20, " MiB"));
  }
  const Clock::time_point now = Clock::now();
  std::erase_if(history_,
                [&](const auto& entry) { return now > entry.second.ended + kHistoryLifetime; });
  Key key = {level.id, replica};
  if (const auto found = history_.find(key); found != history_.end()) {
    const LastUpload& last = found->second;
    if (now < last.ended + last.pause) {
      return LevelNotSent(level.id, last.status.ok()
                                        ? "which it took but did not keep within --level_cache_mib"
                                        : "whose upload failed with " + last.status.ToString());
    }
  }
  running_ = std::move(key);
  return absl::OkStatus();
}

void LevelUploads::Hold(Parcel parcel) {
  const Clock::time_point now = Clock::now();
  std::erase_if(held_, [&](const Parcel& held) { return held.Wanted(now) == nullptr; });
  if (held_.size() < kMaxHeldBatches) {
    held_.push_back(std::move(parcel));
  } else {
    parcel.Settle(Source::kUnavailable);
  }
}

std::vector<Parcel> LevelUploads::End(const absl::Status& status) {
  LastUpload& last = history_[*std::exchange(running_, std::nullopt)];
  last = {status, Clock::now(), std::clamp(2 * last.pause, kFirstUploadPause, kLongestUploadPause)};
  return std::exchange(held_, {});
}

void LevelUploads::NoteRestart(const std::string& replica) {
  std::erase_if(history_, [&](const auto& entry) {
    return entry.first.second == replica && entry.second.status.ok();
  });
}

}  // namespace vorhalt::internal
