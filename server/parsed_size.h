// How much memory a request will take once it is parsed, told from its bytes.
#ifndef VORHALT_SERVER_PARSED_SIZE_H_
#define VORHALT_SERVER_PARSED_SIZE_H_

#include <google/protobuf/descriptor.h>

#include <cstdint>
#include <string_view>

namespace vorhalt::server {

// An empty sub-message takes a hundred times its size on the wire. The count stops above `limit`,
// and at bytes that cannot be parsed.
std::int64_t ParsedSize(std::string_view bytes, const google::protobuf::Descriptor& type,
                        std::int64_t limit);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_PARSED_SIZE_H_
