// A relay on loopback that stands for a failing network.
#ifndef VORHALT_TESTS_LOAD_SLOW_LINK_H_
#define VORHALT_TESTS_LOAD_SLOW_LINK_H_

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

namespace vorhalt::test {

// Of each connection it passes the caller's first `fast_bytes` at once, and a byte every 10 ms
// after that. The server's bytes all pass at once.
class SlowLink {
 public:
  // `server` is 127.0.0.1:PORT. Throws if it cannot listen.
  SlowLink(const std::string& server, std::int64_t fast_bytes);
  ~SlowLink();

  // For callers to connect to.
  const std::string& address() const { return address_; }
  // Closes every connection, now and from now on.
  void Cut() { stopping_ = true; }

 private:
  void Relay(int caller) const;

  const std::string server_;
  const std::int64_t fast_bytes_;
  const int listening_;
  std::string address_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

// A connected socket that sends nothing by itself, or -1. `address` is 127.0.0.1:PORT.
int ConnectOnLoopback(const std::string& address);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_LOAD_SLOW_LINK_H_
