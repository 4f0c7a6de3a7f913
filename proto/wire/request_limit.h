// The limit on a request's bytes, which the server enforces and the client keeps to.
#ifndef VORHALT_PROTO_WIRE_REQUEST_LIMIT_H_
#define VORHALT_PROTO_WIRE_REQUEST_LIMIT_H_

namespace vorhalt::wire {

// The largest batch, with every column full and a world at every limit, is 19 MB. A level of a
// million triangles that share no vertex is 46 MB.
inline constexpr int kMaxRequestBytes = 64 << 20;

}  // namespace vorhalt::wire

#endif  // VORHALT_PROTO_WIRE_REQUEST_LIMIT_H_
