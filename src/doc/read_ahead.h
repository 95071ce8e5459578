#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/input_error.h"
#include "doc/source.h"

namespace ksched::doc {

// The bytes of a Source that have been read and not yet dropped. Reading more ends the life of views, but offsets into
// text() stay valid.
class ReadAhead {
 public:
  explicit ReadAhead(Source& source) : source_(source) {}

  // A JsonScanner may be run on it.
  std::string_view text() const { return {buffer_.get() + begin_, end_ - begin_}; }
  // Of its first byte.
  Origin origin() const { return {source_.name(), line_}; }

  // Reads more; false at the end.
  bool fill();
  // These two read as far as they need. A line has its newline, or is cut at `limit` bytes, and is empty at the end.
  std::string_view lineAt(std::size_t at, std::size_t limit = SIZE_MAX);
  std::size_t skipSpace(std::size_t at);

  void drop(std::size_t size);

 private:
  Source& source_;
  std::unique_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool drained_ = false;
  std::uint32_t line_ = 1;
};

}  // namespace ksched::doc
