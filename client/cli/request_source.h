// Gathers a request from the files and then the flags, and knows where its fields came from.
#ifndef VORHALT_CLIENT_CLI_REQUEST_SOURCE_H_
#define VORHALT_CLIENT_CLI_REQUEST_SOURCE_H_

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <iosfwd>
#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/table/table.h"
#include "vorhalt/v1/hit_chance.pb.h"

namespace vorhalt::cli {

class RequestSource {
 public:
  RequestSource(const Invocation& invocation, std::istream& in)
      : invocation_(invocation), options_(invocation.options), in_(in) {}

  absl::Status Fill(google::protobuf::Message* request);
  absl::Status Fill(v1::MaximizeHitChanceRequest* request);

  // The flag or line that set the field with which `error` begins, in brackets. May be empty.
  std::string Hint(const google::protobuf::Message& request, absl::string_view error) const;

  // Doubts about the files that Fill has read.
  std::vector<std::string> Warnings() const;

 private:
  absl::Status ReadRequest(google::protobuf::Message* request) const;
  absl::Status ReadHistory(v1::MaximizeHitChanceRequest* request);
  absl::Status ReadPath(google::protobuf::Message* request);
  // The path would otherwise start at the origin.
  absl::Status RequirePathStart(google::protobuf::Message* request) const;

  const Invocation& invocation_;
  const Options& options_;
  std::istream& in_;
  table::Table history_;
  table::Table path_;
};

}  // namespace vorhalt::cli

#endif  // VORHALT_CLIENT_CLI_REQUEST_SOURCE_H_
