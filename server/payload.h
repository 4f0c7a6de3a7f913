// The bytes of one request, as gRPC received them.
#ifndef VORHALT_SERVER_PAYLOAD_H_
#define VORHALT_SERVER_PAYLOAD_H_

#include <grpcpp/support/byte_buffer.h>

#include <cstdint>
#include <string_view>

namespace vorhalt::server {

class Payload {
 public:
  // Empties `buffer`.
  void Take(grpc::ByteBuffer& buffer) { pieces_.Swap(&buffer); }
  void Clear();

  std::int64_t size() const { return static_cast<std::int64_t>(pieces_.Length() + joined_.size()); }
  // Copies the bytes into one piece, unless they are in one. The view lasts until Clear.
  std::string_view Join();

  // The tick of a StreamInterceptsRequest, found without parsing or copying the rest. 0 if there is
  // none. Not after Join.
  std::int64_t PeekTick();

 private:
  grpc::ByteBuffer pieces_;
  grpc::Slice joined_;
};

// Whether bytes begin as gzip's or zlib's do. Only of those that cannot be parsed is that proof.
bool LooksCompressed(std::string_view bytes);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_PAYLOAD_H_
