#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <string_view>

#include "doc/source.h"

struct archive;

namespace ksched::doc {

// The files of a tar or zip archive, one after another. It also unpacks xz, zstd and bzip2.
class Archive final : public Source {
 public:
  explicit Archive(Source& packed);
  ~Archive() override;

  static bool startsAt(Source& source);

  // Moves to the next regular file, which names the Source; false after the last. It throws again whatever damage
  // reading the file before has met.
  bool nextFile();
  // The file's path inside the archive. Empty if there is no archive, but one file in xz, zstd or bzip2.
  const std::string& path() const { return path_; }
  std::uint64_t bytesTaken() const override { return packed_.bytesTaken(); }

 protected:
  std::size_t produce(char* out, std::size_t size) override;

 private:
  [[noreturn]] void fail();
  void open();
  bool leavesTextUnread() const;
  bool lacksEndMark() const;

  Source& packed_;
  archive* reader_;
  std::array<char, 64U << 10> input_{};
  std::string path_;
  bool inFile_ = false;
  std::int64_t supplied_ = 0;
  std::string_view lastSupplied_;  // in input_
  std::uint64_t unpacked_ = 0;
  std::exception_ptr failure_;
};

}  // namespace ksched::doc
