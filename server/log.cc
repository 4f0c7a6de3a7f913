#include "server/log.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/time/time.h>
#include <grpc/support/log.h>
#include <grpcpp/version_info.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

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
  struct TokenBucket {
    double lines = kBurstLines;
    std::chrono::steady_clock::time_point updated;
    // Lines dropped since the last one that was written. The next line reports this number.
    std::int64_t dropped = 0;
  };

  void sink_it_(const spdlog::details::log_msg& entry) override {
    TokenBucket& bucket = buckets_[entry.level];
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(bucket.updated, now);
    bucket.lines = std::min(kBurstLines, bucket.lines + kLinesPerSecond * passed.count());
    if (bucket.lines < 1) {
      ++bucket.dropped;
      ++dropped_lines;
      return;
    }
    --bucket.lines;
    const std::string line = Format(entry, std::exchange(bucket.dropped, 0));
    std::fwrite(line.data(), 1, line.size(), stderr);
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
  std::array<TokenBucket, spdlog::level::n_levels> buckets_;
};

// Never deleted, since gRPC's threads may log while the process exits.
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
  spdlog::set_default_logger(
      std::make_shared<spdlog::logger>("vorhalt", std::make_shared<StderrSink>(json)));
  spdlog::set_level(spdlog::level::from_str(level));
  grpc_log = new spdlog::logger("grpc", std::make_shared<StderrSink>(json));
  grpc_log->set_level(spdlog::get_level());
  RedirectGrpcLog();
}

std::int64_t DroppedLogLines() { return dropped_lines; }

}  // namespace vorhalt::server
