#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Passes over raw text, most of them many bytes at a time.
namespace ksched::doc {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

inline bool isSpace(char letter) { return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t'; }

std::size_t countNewlines(std::string_view text);

// Of the first byte that is neither a newline nor printable ASCII; the size if there is none.
std::size_t findUnprintable(std::string_view text);

// Defined in reader.cpp, the one file that includes simdjson.
bool isUtf8(std::string_view text);
// Puts U+FFFD for each byte that is not UTF-8, as Go does.
void repairUtf8(std::string& text);

// Follows the nesting of JSON text without parsing it, 64 bytes at a time. The text may arrive in parts.
class JsonScanner {
 public:
  static constexpr std::size_t kSlackBytes = 64;

  // Moves `at` just past the first bracket that leaves the depth at `low` or less, or at `high` or more.
  // If there is none, returns false with `at` at the end. kSlackBytes past the end must be readable.
  bool scan(std::string_view text, std::size_t& at, int low, int high);
  int depth() const { return depth_; }

 private:
  int depth_ = 0;
  bool inString_ = false;
  bool escaped_ = false;
};

}  // namespace ksched::doc
