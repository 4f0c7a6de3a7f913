// Where the service is, how to talk to it safely, and how long to wait for it.
#ifndef VORHALT_CLIENT_OPTIONS_H_
#define VORHALT_CLIENT_OPTIONS_H_

#include <chrono>
#include <string>

namespace vorhalt {

struct ClientOptions {
  // HOST:PORT, where each address of HOST is a replica, or any other gRPC target, such as
  // "ipv4:10.0.0.1:50051,10.0.0.2:50051". Empty: all is solved in process, with no thread or
  // socket, and no file is read.
  std::string server = {};

  // Each of the four options below turns this on too. Their files are PEM, and are read again
  // every second.
  bool tls = false;
  // The authorities that may vouch for the server. Empty: the system's.
  std::string tls_ca_file = {};
  // For mutual TLS: this client's certificate chain and its key, which has no password.
  std::string tls_cert_file = {};
  std::string tls_key_file = {};
  // The name that the server's certificate must bear. Empty: the host in `server`.
  std::string tls_server_name = {};
  // Its first line that is neither blank nor a # comment is the bearer token of every call and
  // stream. It is read again at most once a second. Without TLS, `server` must be on this machine.
  std::string token_file = {};

  // Each duration is from 1 ms to 24 hours.

  // How long a blocking method waits for the service before it solves in process.
  std::chrono::milliseconds call_timeout = std::chrono::seconds(1);
  // A replica counts as frozen when it leaves a new stream, or a batch that is past its deadline,
  // unanswered for this long from the sending.
  std::chrono::milliseconds stall_timeout = std::chrono::milliseconds(500);
  // The cap on the pause between attempts to reconnect, and on the pause after a refusal for
  // overload. At least 100 ms.
  std::chrono::milliseconds max_backoff = std::chrono::seconds(1);
  // How long a replica may take to receive and build a level. No batch or call waits for that
  // beyond its own deadline.
  std::chrono::milliseconds upload_timeout = std::chrono::seconds(60);
};

}  // namespace vorhalt

#endif  // VORHALT_CLIENT_OPTIONS_H_
