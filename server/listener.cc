#include "server/listener.h"

#include <absl/strings/str_replace.h>
#include <linux/tcp.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <limits>
#include <memory>
#include <system_error>
#include <utility>

namespace vorhalt::server {
namespace {

// After a failed accept. The connection waits in the kernel's queue meanwhile.
constexpr std::chrono::milliseconds kAcceptPause(50);
// The kernel closes a connection that takes no bytes for this long, which frees its replies.
constexpr int kUnacknowledgedMilliseconds = 20'000;

void SetSocketOption(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof(value));
}

// In numbers. An IPv4 address has its own form, also on a socket for both versions.
Address AddressOf(const sockaddr_storage& address) {
  std::array<char, NI_MAXHOST> host = {};
  getnameinfo(reinterpret_cast<const sockaddr*>(&address), sizeof(address), host.data(),
              host.size(), nullptr, 0, NI_NUMERICHOST);
  // The port lies at the same place in both versions.
  return {absl::StrReplaceAll(host.data(), {{"::ffff:", ""}}),
          ntohs(reinterpret_cast<const sockaddr_in&>(address).sin_port)};
}

// Listens on `address` with this port, and writes back what was bound. -1 if it cannot, with errno.
int Listen(sockaddr_storage& address, int port) {
  const int listening = socket(address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (listening < 0) return -1;
  SetSocketOption(listening, SOL_SOCKET, SO_REUSEADDR, 1);
  if (address.ss_family == AF_INET6) SetSocketOption(listening, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  reinterpret_cast<sockaddr_in&>(address).sin_port = htons(port);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof(address);
  if (bind(listening, generic, size) == 0 && listen(listening, SOMAXCONN) == 0 &&
      getsockname(listening, generic, &size) == 0) {
    return listening;
  }
  const int error = errno;
  close(listening);
  errno = error;
  return -1;
}

std::vector<sockaddr_storage> Resolve(const std::string& host) {
  addrinfo hints = {};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) return {};
  std::vector<sockaddr_storage> addresses;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    sockaddr_storage address = {};
    std::memcpy(&address, entry->ai_addr, entry->ai_addrlen);
    const auto same = [&](const auto& other) {
      return AddressOf(other).host == AddressOf(address).host;
    };
    if (std::ranges::none_of(addresses, same)) addresses.push_back(address);
  }
  freeaddrinfo(found);
  return addresses;
}

int OpenFileLimit() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int>(std::min<rlim_t>(limit.rlim_cur, std::numeric_limits<int>::max()));
}

}  // namespace

void RaiseOpenFileLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

bool Listener::Bind(Address& address) {
  const auto bind_all = [&](const std::string& host) {
    for (sockaddr_storage& resolved : Resolve(host)) {
      const int listening = Listen(resolved, address.port);
      // A name may have an address that this machine lacks, as localhost has without IPv6.
      if (listening < 0 && errno == EADDRINUSE) return false;
      if (listening < 0) continue;
      listening_sockets_.push_back(listening);
      const Address bound = AddressOf(resolved);
      address.port = bound.port;
      if (bound.host != "::1" && !bound.host.starts_with("127.")) loopback_only_ = false;
    }
    return !listening_sockets_.empty();
  };
  const std::string host = absl::StrReplaceAll(address.host, {{"[", ""}, {"]", ""}});
  // Either wildcard is every interface, in both versions of IP where the machine has both.
  if (host == "0.0.0.0" || host == "::") return bind_all("::") || bind_all("0.0.0.0");
  return bind_all(host);
}

void Listener::Start(Handler handler) {
  thread_ = std::jthread([this, handler = std::move(handler)](const std::stop_token& stop) {
    std::vector<pollfd> ports;
    ports.reserve(listening_sockets_.size());
    for (const int listening : listening_sockets_) ports.push_back({listening, POLLIN, 0});
    while (!stop.stop_requested()) {
      if (poll(ports.data(), ports.size(), -1) < 0) std::this_thread::sleep_for(kAcceptPause);
      for (const pollfd& port : ports) {
        if (port.revents != 0 && !stop.stop_requested()) Accept(port.fd, handler);
      }
    }
  });
}

void Listener::Stop() {
  thread_.request_stop();
  // This ends the thread's poll.
  for (const int listening : listening_sockets_) shutdown(listening, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  for (const int listening : std::exchange(listening_sockets_, {})) close(listening);
}

void Listener::Accept(int listening_socket, const Handler& handler) {
  sockaddr_storage from = {};
  socklen_t size = sizeof(from);
  const int accepted = accept4(listening_socket, reinterpret_cast<sockaddr*>(&from), &size,
                               SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (accepted < 0) {
    // EINVAL comes from Stop.
    if (errno == EAGAIN || errno == ECONNABORTED || errno == EINTR || errno == EINVAL) return;
    spdlog::warn("cannot accept a connection for now: {}", std::generic_category().message(errno));
    return std::this_thread::sleep_for(kAcceptPause);
  }
  const std::string peer = AddressOf(from).ToString();
  // A new file gets the lowest free number, so the numbers above this line stay free for others.
  if (const int limit = OpenFileLimit(); accepted >= std::max(limit - spare_files_, limit / 2)) {
    metrics_.Count(Refusal::kConnections);
    close(accepted);
    spdlog::warn("closed the connection from {}: too near the limit of {} open files", peer, limit);
    return;
  }
  SetSocketOption(accepted, IPPROTO_TCP, TCP_NODELAY, 1);
  SetSocketOption(accepted, IPPROTO_TCP, TCP_USER_TIMEOUT, kUnacknowledgedMilliseconds);
  {
    const std::lock_guard lock(mutex_);
    const auto stale = socket_of_.find(std::exchange(peer_of_[accepted], peer));
    if (stale != socket_of_.end() && stale->second == accepted) socket_of_.erase(stale);
    socket_of_[peer] = accepted;
  }
  handler(listening_socket, accepted);
}

std::int64_t Listener::BytesReceived(const std::string& peer) const {
  // From "ipv4:127.0.0.1:80" or "ipv6:%5B::1%5D:80" to the form of AddressOf.
  const std::string name = absl::StrReplaceAll(
      peer.substr(peer.find(':') + 1),
      {{"%5B", ""}, {"%5D", ""}, {"[", ""}, {"]", ""}, {"::ffff:", ""}, {"%25", "%"}});
  const std::lock_guard lock(mutex_);
  const auto entry = socket_of_.find(name);
  if (entry == socket_of_.end()) return 0;
  tcp_info info = {};
  socklen_t size = sizeof(info);
  getsockopt(entry->second, IPPROTO_TCP, TCP_INFO, &info, &size);
  return static_cast<std::int64_t>(info.tcpi_bytes_received);
}

}  // namespace vorhalt::server
