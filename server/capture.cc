#include "server/capture.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <utility>

namespace vorhalt::server {
namespace {

constexpr std::array kReasonNames = {"refused", "undecided", "slow"};
// For each reason: this many files at once, and then so many a second.
constexpr double kBurstCaptures = 10;
constexpr double kCapturesPerSecond = 1;
// The largest batch fits. The data of a large level is not captured.
constexpr int kMaxQueuedCaptureBytes = 33 << 20;
// Only files with such a name are ever deleted.
constexpr char kCapturePattern[] = "[0-9]*T[0-9]*Z-[0-9]*-*-*Request.binpb";

// A file takes whole blocks of the disk.
std::int64_t OnDisk(std::uintmax_t bytes) {
  constexpr int kBlockBytes = 4096;
  return static_cast<std::int64_t>(bytes / kBlockBytes + 1) * kBlockBytes;
}

}  // namespace

// After Open, only the queue's thread changes it.
class Capture::Folder {
 public:
  Folder(std::filesystem::path path, std::int64_t max_bytes)
      : path_(std::move(path)), max_bytes_(max_bytes) {}

  absl::Status Open() {
    std::error_code error;
    std::filesystem::create_directories(path_, error);
    if (!error && access(path_.c_str(), R_OK | W_OK | X_OK) != 0) error = LastError();
    if (error) {
      return absl::InvalidArgumentError(
          absl::StrCat("--capture_dir is '", path_.string(),
                       "'; it must be a folder that can be written: ", error.message()));
    }
    for (const auto& entry : std::filesystem::directory_iterator(path_, error)) {
      const std::string name = entry.path().filename();
      if (fnmatch(kCapturePattern, name.c_str(), 0) != 0) continue;
      const std::uintmax_t size = entry.file_size(error);
      if (!error) bytes_ += files_[name] = OnDisk(size);
    }
    return absl::OkStatus();
  }

  bool Fits(std::size_t bytes) const { return OnDisk(bytes) <= max_bytes_; }

  void Write(const std::string& name, const std::string& bytes) {
    while (!files_.empty() && bytes_ + OnDisk(bytes.size()) > max_bytes_) {
      unlink((path_ / files_.begin()->first).c_str());
      bytes_ -= files_.extract(files_.begin()).mapped();
    }
    if (const std::error_code error = WriteWhole(name, bytes)) {
      ++dropped;
      spdlog::warn("cannot write {}: {}", (path_ / name).string(), error.message());
      return;
    }
    bytes_ += files_[name] = OnDisk(bytes.size());
    ++written;
    spdlog::info("captured {}", name);
  }

  std::atomic<std::int64_t> written = 0;
  std::atomic<std::int64_t> dropped = 0;

 private:
  static std::error_code LastError() { return {errno, std::generic_category()}; }

  // Under another name first, so that nobody replays half a request.
  std::error_code WriteWhole(const std::string& name, const std::string& bytes) const {
    const std::filesystem::path partial = path_ / ".partial";
    unlink(partial.c_str());
    const int file = open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0640);
    if (file < 0) return LastError();
    // What a short write means, which sets no errno.
    errno = ENOSPC;
    std::error_code error;
    if (write(file, bytes.data(), bytes.size()) != std::ssize(bytes)) error = LastError();
    if (close(file) != 0 && !error) error = LastError();
    if (!error) std::filesystem::rename(partial, path_ / name, error);
    if (error) unlink(partial.c_str());
    return error;
  }

  const std::filesystem::path path_;
  const std::int64_t max_bytes_;
  // Their sizes by name, which puts the oldest first.
  std::map<std::string, std::int64_t> files_;
  std::int64_t bytes_ = 0;
};

Capture::Capture(const Options& options)
    : slow_(options.capture_slow),
      folder_(std::make_shared<Folder>(options.capture_dir, options.capture_max_bytes)),
      queue_(kMaxQueuedCaptureBytes),
      rates_(kReasonNames.size(), {kBurstCaptures, kCapturesPerSecond}) {}

Capture::~Capture() { queue_.Flush(std::chrono::milliseconds(200)); }

absl::Status Capture::Open() { return folder_->Open(); }

void Capture::Keep(const google::protobuf::Message& request, Reason reason) {
  std::unique_lock lock(mutex_);
  const bool allowed = rates_[static_cast<int>(reason)].Take();
  const std::int64_t number = allowed ? ++number_ : 0;
  lock.unlock();
  if (allowed && folder_->Fits(request.ByteSizeLong())) {
    std::string name = absl::StrFormat(
        "%s-%06d-%s-%s.binpb",
        absl::FormatTime("%Y%m%dT%H%M%E3SZ", absl::Now(), absl::UTCTimeZone()), number,
        kReasonNames[static_cast<int>(reason)], request.GetDescriptor()->name());
    std::string bytes = request.SerializeAsString();
    const std::int64_t size = OnDisk(bytes.size());
    if (queue_.Push(size, [folder = folder_, name = std::move(name), bytes = std::move(bytes)] {
          folder->Write(name, bytes);
        })) {
      return;
    }
  }
  ++folder_->dropped;
}

std::int64_t Capture::written() const { return folder_->written; }
std::int64_t Capture::dropped() const { return folder_->dropped; }

}  // namespace vorhalt::server
