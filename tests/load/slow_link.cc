#include "tests/load/slow_link.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <stdexcept>
#include <vector>

namespace vorhalt::test {
namespace {

sockaddr_in LoopbackPort(const std::string& address) {
  const std::string host = "127.0.0.1:";
  if (!address.starts_with(host)) throw std::invalid_argument(address + " is not 127.0.0.1:PORT");
  sockaddr_in port = {};
  port.sin_family = AF_INET;
  port.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  port.sin_port = htons(std::stoi(address.substr(host.size())));
  return port;
}

// Passes on up to `most` of the bytes that are waiting. Returns how many, or -1 at the end.
std::int64_t Pass(int from, int to, std::int64_t most) {
  std::array<char, 1 << 16> bytes;
  const ssize_t size = recv(from, bytes.data(), std::min(most, std::ssize(bytes)), MSG_DONTWAIT);
  if (size < 0 && errno == EAGAIN) return 0;
  return size > 0 && send(to, bytes.data(), size, MSG_NOSIGNAL) == size ? size : -1;
}

}  // namespace

int ConnectOnLoopback(const std::string& address) {
  const sockaddr_in port = LoopbackPort(address);
  const int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(connection, reinterpret_cast<const sockaddr*>(&port), sizeof(port)) == 0) {
    return connection;
  }
  close(connection);
  return -1;
}

SlowLink::SlowLink(const std::string& server, std::int64_t fast_bytes)
    : server_(server),
      fast_bytes_(fast_bytes),
      listening_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in port = LoopbackPort(server);
  port.sin_port = 0;
  socklen_t size = sizeof(port);
  auto* generic = reinterpret_cast<sockaddr*>(&port);
  if (bind(listening_, generic, size) != 0 || listen(listening_, SOMAXCONN) != 0 ||
      getsockname(listening_, generic, &size) != 0) {
    throw std::runtime_error("the slow link cannot listen");
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(port.sin_port));
  thread_ = std::thread([this] {
    std::vector<std::jthread> relays;
    for (int caller = 0; (caller = accept4(listening_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      relays.emplace_back(&SlowLink::Relay, this, caller);
    }
  });
}

SlowLink::~SlowLink() {
  stopping_ = true;
  shutdown(listening_, SHUT_RDWR);
  thread_.join();
  close(listening_);
}

void SlowLink::Relay(int caller) const {
  const int server = ConnectOnLoopback(server_);
  for (std::int64_t fast = fast_bytes_; server >= 0 && !stopping_;) {
    std::array<pollfd, 2> ends = {{{server, POLLIN, 0}, {caller, POLLIN, 0}}};
    poll(ends.data(), fast > 0 ? 2 : 1, 10);
    const std::int64_t sent = Pass(caller, server, std::max<std::int64_t>(fast, 1));
    if (sent < 0 || Pass(server, caller, 1 << 16) < 0) break;
    fast -= sent;
  }
  close(server);
  close(caller);
}

}  // namespace vorhalt::test
