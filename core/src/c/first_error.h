// Keeps the first fault that is found while reading the structs of a C caller.
#ifndef VORHALT_C_FIRST_ERROR_H_
#define VORHALT_C_FIRST_ERROR_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "vorhalt/result.h"

namespace vorhalt::internal::c {

class FirstError {
 public:
  bool ok() const { return !error_; }
  std::optional<Error> Take() { return std::exchange(error_, std::nullopt); }

  void Fail(std::string_view field, std::string problem) {
    if (ok()) error_ = Error{std::string(field), std::move(problem)};
  }

 private:
  std::optional<Error> error_;
};

}  // namespace vorhalt::internal::c

#endif  // VORHALT_C_FIRST_ERROR_H_
