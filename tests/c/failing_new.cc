#include "tests/c/failing_new.h"

#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

int allocations_left = 0;
void (*failure)() = nullptr;

}  // namespace

void vorhalt::test::FailAllocationsAfter(int count, void (*fail)()) {
  allocations_left = count;
  failure = fail;
}

void* operator new(std::size_t size) {
  if (failure != nullptr && allocations_left-- <= 0) failure();
  if (void* memory = std::malloc(size > 0 ? size : 1)) return memory;
  throw std::bad_alloc();
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
