// How the core refuses a request. It throws nothing but std::bad_alloc.
#ifndef VORHALT_RESULT_H_
#define VORHALT_RESULT_H_

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace vorhalt {

struct Error {
  // The path of the field at fault, as the proto spells it: "weapon.projectile.mass".
  std::string field;
  // The rest of the sentence, with the value and the limit: "is -1; it must be from 0 to 1e+12".
  std::string problem;
  // Set where one row of a batch is at fault.
  std::optional<int> row = {};
  // The request is not at fault: CallOptions::cancel stopped the call.
  bool cancelled = false;

  std::string Message() const { return field + " " + problem; }
};

// A number as errors give it: the shortest text that reads back as `value`.
std::string NumberText(double value);

// An answer, or the reason why the request was refused. Check ok() before reading either.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}      // NOLINT(google-explicit-constructor)
  Result(Error error) : state_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  bool ok() const { return state_.index() == 0; }
  const Error& error() const { return std::get<Error>(state_); }

  const T& operator*() const& { return std::get<T>(state_); }
  T& operator*() & { return std::get<T>(state_); }
  T operator*() && { return std::get<T>(std::move(state_)); }
  const T* operator->() const { return &std::get<T>(state_); }
  T* operator->() { return &std::get<T>(state_); }

 private:
  std::variant<T, Error> state_;
};

}  // namespace vorhalt

#endif  // VORHALT_RESULT_H_
