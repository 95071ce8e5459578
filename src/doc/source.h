#pragma once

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
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  Symbol name() const { return name_; }
  // Returns less than `size` only at the end.
  std::size_t read(char* out, std::size_t size);
  // The next bytes, which read() will still return.
  std::string_view peek(std::size_t size);
  // How much of the file behind it has been read, before any unpacking.
  virtual std::uint64_t bytesTaken() const = 0;

 protected:
  // Returns 0 only at the end.
  virtual std::size_t produce(char* out, std::size_t size) = 0;
  void rename(Symbol name) { name_ = name; }

 private:
  Symbol name_;
  std::string peeked_;
};

// `-` is standard input; gzip is unpacked.
std::unique_ptr<Source> openFile(const std::string& path);
// `text` must outlive the Source.
std::unique_ptr<Source> openText(std::string_view text, std::string_view name);
// What `source` unpacks to, if it is gzip; else null.
std::unique_ptr<Source> fromGzip(Source& source);
// The text of `source` in UTF-8, if it starts with the byte order mark of UTF-16; else null.
std::unique_ptr<Source> fromUtf16(Source& source);

// Throws InputError if `source`, having given this many bytes, is past the limits on size and on growth.
void checkUnpacked(const Source& source, std::uint64_t bytes);

}  // namespace ksched::doc
