#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "doc/source.h"

namespace ksched::doc {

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
  void skipEntry();
  std::string nameInEntry(char type);
  void take(char* out, std::size_t size);

  Source& tar_;
  std::uint64_t left_ = 0;     // of the current entry
  std::uint64_t padding_ = 0;  // after it
};

}  // namespace ksched::doc
