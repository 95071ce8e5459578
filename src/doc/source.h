#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/symbol.h"

namespace ksched::doc {

// A stream of bytes. Trouble throws InputError.
class Source {
 public:
  explicit Source(Symbol name) : name_(name) {}
  virtual ~Source() = default;

  Symbol name() const { return name_; }
  // Returns less than `size` only at the end.
  std::size_t read(char* out, std::size_t size);
  // The next bytes, which read() will still return.
  std::string_view peek(std::size_t size);

 protected:
  // Returns 0 only at the end.
  virtual std::size_t produce(char* out, std::size_t size) = 0;
  void rename(Symbol name) { name_ = name; }

 private:
  Symbol name_;
  std::string peeked_;
};

// `-` is standard input; gzip is unpacked. Bytes taken from the file are added to `bytesRead`.
std::unique_ptr<Source> openFile(const std::string& path, std::uint64_t* bytesRead = nullptr);
// `text` must outlive the Source.
std::unique_ptr<Source> openText(std::string_view text, std::string_view name);

// The text of `source` in UTF-8, if it starts with the byte order mark of UTF-16; else null.
std::unique_ptr<Source> fromUtf16(Source& source);

}  // namespace ksched::doc
