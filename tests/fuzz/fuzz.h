#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

// A fuzzer is one file that includes this and defines checkInput(). scripts/fuzz builds and runs it.
namespace ksched::fuzz {

void checkInput(std::string_view input);

inline void require(bool holds, const std::string& otherwise) {
  if (holds) return;
  std::fprintf(stderr, "broken property: %s\n", otherwise.c_str());
  std::abort();
}

}  // namespace ksched::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers, readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ksched::fuzz::checkInput({reinterpret_cast<const char*>(data), size});
  return 0;
}
