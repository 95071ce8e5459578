#include "doc/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <string>

#include "base/input_error.h"
#include "base/text.h"

namespace ksched::doc {

Archive::Archive(Source& packed) : Source(packed.name()), packed_(packed), reader_(nullptr) {}

Archive::~Archive() { archive_read_free(reader_); }

bool Archive::startsAt(Source& source) {
  constexpr std::size_t kTarBlock = 512, kTarMagicAt = 257;
  constexpr std::array<std::string_view, 3> kMagics{"PK\x03\x04", "\xfd\x37zXZ", "\x28\xb5\x2f\xfd"};
  const std::string_view block = source.peek(kTarBlock);
  if (std::ranges::any_of(kMagics, [block](std::string_view magic) { return block.starts_with(magic); })) return true;
  if (block.starts_with("BZh") && block.find("1AY&SY") == 4) return true;
  // Text may happen to have the word there, but has no zero byte.
  return block.size() == kTarBlock && block.substr(kTarMagicAt).starts_with("ustar") &&
         block.find('\0') != std::string_view::npos;
}

void Archive::open() {
  reader_ = archive_read_new();
  if (reader_ == nullptr) throw std::bad_alloc();
  for (const auto support :
       {archive_read_support_filter_xz, archive_read_support_filter_zstd, archive_read_support_filter_bzip2,
        archive_read_support_format_tar, archive_read_support_format_zip_streamable, archive_read_support_format_raw}) {
    support(reader_);
  }
  const auto supply = [](archive* /*reader*/, void* data, const void** bytes) -> la_ssize_t {
    auto& self = *static_cast<Archive*>(data);
    *bytes = self.input_.data();
    try {
      const auto count = static_cast<la_ssize_t>(self.packed_.read(self.input_.data(), self.input_.size()));
      self.supplied_ += count;
      if (count > 0) self.lastSupplied_ = {self.input_.data(), static_cast<std::size_t>(count)};
      return count;
    } catch (...) {
      self.failure_ = std::current_exception();  // it must not pass through C
      return -1;
    }
  };
  if (archive_read_open(reader_, this, nullptr, supply, nullptr) != ARCHIVE_OK) fail();
}

bool Archive::nextFile() {
  if (failure_) fail();
  if (reader_ == nullptr) open();
  for (;;) {
    // Reading, unlike skipping, counts against the limits.
    std::array<char, 16U << 10> unused{};
    while (inFile_ && read(unused.data(), unused.size()) != 0) continue;

    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader_, &entry);
    if (status == ARCHIVE_EOF && leavesTextUnread())
      throw InputError({packed_.name()}, "other text follows the packed data; pass it as a file of its own");
    if (status == ARCHIVE_EOF && !lacksEndMark()) return inFile_ = false;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
    inFile_ = true;
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) continue;
    if (archive_format(reader_) == ARCHIVE_FORMAT_RAW) return true;

    const char* path = archive_entry_pathname(entry);
    if (path == nullptr) path = archive_entry_pathname_utf8(entry);
    if (path == nullptr) fail();
    path_ = path;
    rename(Symbol(concat(packed_.name(), '/', path_)));
    return true;
  }
}

// libarchive stops in silence where bzip2 data ends.
bool Archive::leavesTextUnread() const {
  if (archive_format(reader_) != ARCHIVE_FORMAT_RAW) return false;
  const auto unread = static_cast<std::size_t>(supplied_ - archive_filter_bytes(reader_, -1));
  if (unread > lastSupplied_.size()) return true;
  const std::string tail = concat(lastSupplied_.substr(lastSupplied_.size() - unread), packed_.peek(input_.size()));
  constexpr std::string_view kPadding("\0 \t\r\n", 5);
  return tail.size() >= input_.size() || tail.find_first_not_of(kPadding) != std::string::npos;
}

// libarchive takes a tar that was cut between two files for a whole one.
bool Archive::lacksEndMark() const {
  return (archive_format(reader_) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
         archive_filter_bytes(reader_, 0) == archive_read_header_position(reader_);
}

std::size_t Archive::produce(char* out, std::size_t size) {
  const la_ssize_t count = archive_read_data(reader_, out, size);
  if (count < 0) fail();
  try {
    checkUnpacked(packed_, unpacked_ += static_cast<std::uint64_t>(count));
  } catch (const InputError&) {
    failure_ = std::current_exception();
    throw;
  }
  return static_cast<std::size_t>(count);
}

void Archive::fail() {
  if (!failure_) {
    const char* cause = archive_error_string(reader_);
    failure_ = std::make_exception_ptr(
        InputError({packed_.name()},
                   concat("cannot read the archive to its end",
                          cause != nullptr ? concat(" (", trimmed(cause), ')') : "", "; was the file cut off?")));
  }
  std::rethrow_exception(failure_);
}

}  // namespace ksched::doc
