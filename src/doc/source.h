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

// The files of a tar archive, one after another.
class Archive final : public Source {
 public:
  explicit Archive(Source& tar) : Source(tar.name()), tar_(tar) {}

  static bool startsAt(Source& source);
  // Moves to the next regular file, which names the Source; false after the last.
  bool nextFile();

 protected:
  std::size_t produce(char* out, std::size_t size) override;

 private:
  void take(char* out, std::size_t size);

  Source& tar_;
  std::uint64_t left_ = 0;
  std::uint64_t padding_ = 0;
};

}  // namespace ksched::doc
