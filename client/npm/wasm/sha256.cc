// As in FIPS 180-4, with its names.
#include "sha256.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace vorhalt::wasm {
namespace {

constexpr std::size_t kBlockBytes = 64;
using State = std::array<std::uint32_t, 8>;

// The standard's constants: the first 32 bits of the fractions of the first primes' roots.
template <std::size_t kCount, typename Root>
std::array<std::uint32_t, kCount> FractionsOfRoots(const Root& root) {
  std::array<std::uint32_t, kCount> words = {};
  int candidate = 2;
  for (std::size_t found = 0; found < kCount; ++candidate) {
    int divisor = 2;
    while (candidate % divisor != 0) ++divisor;
    if (divisor < candidate) continue;
    const double value = root(candidate);
    words[found++] = static_cast<std::uint32_t>((value - std::floor(value)) * 0x1p32);
  }
  return words;
}

void AddBlock(std::string_view block, State& hash) {
  static const auto kRounds = FractionsOfRoots<64>([](double x) { return std::cbrt(x); });
  using std::rotr;
  std::array<std::uint32_t, 64> w = {};
  for (std::size_t i = 0; i < kBlockBytes; ++i) {
    w[i / 4] = w[i / 4] << 8 | static_cast<std::uint8_t>(block[i]);
  }
  for (std::size_t t = 16; t < w.size(); ++t) {
    w[t] = (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ w[t - 2] >> 10) + w[t - 7] +
           (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 16];
  }
  State state = hash;
  for (std::size_t t = 0; t < w.size(); ++t) {
    const auto [a, b, c, d, e, f, g, h] = state;
    const std::uint32_t t1 =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + kRounds[t] + w[t];
    const std::uint32_t t2 =
        (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    state = {t1 + t2, a, b, c, d + t1, e, f, g};
  }
  for (std::size_t i = 0; i < hash.size(); ++i) hash[i] += state[i];
}

// Returns what is left over.
std::string_view AddBlocks(std::string_view data, State& hash) {
  for (; data.size() >= kBlockBytes; data.remove_prefix(kBlockBytes)) AddBlock(data, hash);
  return data;
}

}  // namespace

std::string Sha256(std::string_view data) {
  State hash = FractionsOfRoots<8>([](double x) { return std::sqrt(x); });
  std::string tail(AddBlocks(data, hash));
  tail += '\x80';
  while (tail.size() % kBlockBytes != kBlockBytes - 8) tail += '\0';
  const std::uint64_t bits = std::uint64_t{data.size()} * 8;
  for (int shift = 56; shift >= 0; shift -= 8) tail += static_cast<char>(bits >> shift);
  AddBlocks(tail, hash);

  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const std::uint32_t word : hash) {
    for (int shift = 28; shift >= 0; shift -= 4) hex += kDigits[word >> shift & 15];
  }
  return hex;
}

}  // namespace vorhalt::wasm
