#include "server/log.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/time/time.h>
#include <grpc/support/log.h>
#include <grpcpp/version_info.h>
#include <poll.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include "server/output_queue.h"
#include "server/token_bucket.h"

#if GRPC_CPP_VERSION_MINOR >= 65
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink.h>
#include <absl/log/log_sink_registry.h>
#endif

namespace vorhalt::server {
namespace {

// The rate limit for each level: this many lines at once, and then so many a second.
constexpr double kBurstLines = 50;
constexpr double kLinesPerSecond = 5;
constexpr std::size_t kMaxMessageBytes = 2000;

std::atomic<std::int64_t> dropped_lines = 0;

// What waits for stderr, and how long an exit waits for that.
constexpr int kMaxQueuedLogBytes = 64 << 10;
constexpr std::chrono::milliseconds kLogFlushTimeout(200);
// Never deleted, since gRPC's threads may log while the process exits.
OutputQueue* log_queue = nullptr;

// Not through stdio, whose lock an exit would wait for.
void WriteToStderr(std::string_view line) {
  while (!line.empty()) {
    if (const ssize_t written = write(STDERR_FILENO, line.data(), line.size()); written >= 0) {
      line.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd output = {STDERR_FILENO, POLLOUT, 0};
      poll(&output, 1, -1);
    } else if (errno != EINTR) {
      ++dropped_lines;
      return;
    }
  }
}

// Messages quote text from callers, which must not be able to forge a log line or control a
// terminal.
std::string Escaped(std::string_view text, bool json) {
  std::string escaped;
  for (const unsigned char byte : text.substr(0, kMaxMessageBytes)) {
    if (byte < ' ' || byte > '~') {
      const char* prefix = !json ? "\\x" : byte < 0x80 ? "\\u00" : "\\\\x";
      absl::StrAppendFormat(&escaped, "%s%02x", prefix, byte);
      continue;
    }
    if (json && (byte == '"' || byte == '\\')) escaped += '\\';
    escaped += static_cast<char>(byte);
  }
  return escaped;
}

class StderrSink : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit StderrSink(bool json) : json_(json) {}

 private:
  struct Level {
    TokenBucket rate{kBurstLines, kLinesPerSecond};
    // Lines dropped since the last one that was written. The next line reports this number.
    std::int64_t dropped = 0;
  };

  void sink_it_(const spdlog::details::log_msg& entry) override {
    Level& level = levels_[entry.level];
    if (level.rate.Take()) {
      const std::string line = Format(entry, level.dropped);
      if (log_queue->Push(std::ssize(line), [line] { WriteToStderr(line); })) {
        level.dropped = 0;
        return;
      }
    }
    ++level.dropped;
    ++dropped_lines;
  }

  void flush_() override {}

  std::string Format(const spdlog::details::log_msg& entry, std::int64_t dropped) const {
    const std::string time =
        absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromChrono(entry.time), absl::UTCTimeZone());
    const char* level = spdlog::level::to_string_view(entry.level).data();
    const std::string message = Escaped({entry.payload.data(), entry.payload.size()}, json_);
    if (json_) {
      return absl::StrFormat(R"({"time":"%s","level":"%s","message":"%s"%s})"
                             "\n",
                             time, level, message,
                             dropped > 0 ? absl::StrCat(",\"dropped\":", dropped) : "");
    }
    return absl::StrCat(time, " ", level, " ", message,
                        dropped > 0 ? absl::StrCat(" [", dropped, " lines dropped]") : "", "\n");
  }

  const bool json_;
  std::array<Level, spdlog::level::n_levels> levels_;
};

// Never deleted either.
spdlog::logger* grpc_log = nullptr;

// gRPC's errors are logged as warnings, since most are a caller's fault, such as a failed
// handshake.
void LogForGrpc(bool error, std::string_view message) {
  grpc_log->log(error ? spdlog::level::warn : spdlog::level::info, "gRPC: {}", message);
}

#if GRPC_CPP_VERSION_MINOR >= 65
void RedirectGrpcLog() {
  static struct : absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      const bool error = entry.log_severity() >= absl::LogSeverity::kWarning;
      LogForGrpc(error, entry.text_message());
    }
  } sink;
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(&sink);
}
#else
void RedirectGrpcLog() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    LogForGrpc(entry->severity == GPR_LOG_SEVERITY_ERROR, entry->message);
  });
}
#endif

}  // namespace

void StartLog(const std::string& level, bool json) {
  log_queue = new OutputQueue(kMaxQueuedLogBytes);
  // A failed assertion logs why, and then aborts.
  std::signal(SIGABRT, [](int number) {
    FlushLog();  // NOLINT(bugprone-signal-handler): it only reads atomics and sleeps.
    std::signal(number, SIG_DFL);
    std::raise(number);
  });
  spdlog::set_default_logger(
      std::make_shared<spdlog::logger>("vorhalt", std::make_shared<StderrSink>(json)));
  spdlog::set_level(spdlog::level::from_str(level));
  grpc_log = new spdlog::logger("grpc", std::make_shared<StderrSink>(json));
  grpc_log->set_level(spdlog::get_level());
  RedirectGrpcLog();
}

void FlushLog() { log_queue->Flush(kLogFlushTimeout); }

std::int64_t DroppedLogLines() { return dropped_lines; }

}  // namespace vorhalt::server
