#include "doc/archive.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/input_error.h"

namespace ksched::doc {
namespace {

constexpr std::size_t kTarBlock = 512;
constexpr std::size_t kLongestPath = 4096;

constexpr char kRegularFile = '0';
constexpr char kGnuLongName = 'L';
constexpr char kPaxRecords = 'x';

// The block before each entry.
struct TarHeader {
  std::string_view bytes;

  std::string_view name() const { return field(0, 100); }
  std::string_view octalSize() const { return field(124, 12); }
  char type() const { return bytes[156] == '\0' ? kRegularFile : bytes[156]; }
  std::string_view magic() const { return field(257, 5); }
  std::string_view folder() const { return field(345, 155); }

  std::string path() const { return concat(folder(), folder().empty() ? "" : "/", name()); }

  std::string_view field(std::size_t at, std::size_t size) const {
    const std::string_view padded = bytes.substr(at, size);
    return padded.substr(0, padded.find('\0'));
  }
};

}  // namespace

bool Archive::startsAt(Source& source) {
  const std::string_view block = source.peek(kTarBlock);
  // Text may happen to have the word there, but has no zero byte.
  return block.size() == kTarBlock && TarHeader{block}.magic() == "ustar" && block.find('\0') != std::string_view::npos;
}

bool Archive::nextFile() {
  std::array<char, kTarBlock> block{};
  const TarHeader header{{block.data(), block.size()}};
  std::string longName;
  for (;;) {
    skipEntry();
    take(block.data(), block.size());
    if (header.name().empty()) return false;
    const std::string_view size = header.octalSize();
    if (std::from_chars(size.begin(), size.end(), left_, 8).ec != std::errc()) {
      throw InputError({tar_.name()}, "cannot read this archive; unpack it and pass the folder");
    }
    padding_ = -left_ % kTarBlock;
    if (header.type() == kRegularFile) break;
    longName = nameInEntry(header.type());
  }
  rename(Symbol(concat(tar_.name(), '/', longName.empty() ? header.path() : longName)));
  return true;
}

std::size_t Archive::produce(char* out, std::size_t size) {
  const std::size_t count = std::min<std::uint64_t>(size, left_);
  take(out, count);
  left_ -= count;
  return count;
}

void Archive::skipEntry() {
  std::array<char, kTarBlock> unused{};
  while (read(unused.data(), unused.size()) != 0) continue;
  take(unused.data(), padding_);
}

// A name of over 100 bytes comes in an entry before the file: alone from GNU tar, as `path=` from others.
std::string Archive::nameInEntry(char type) {
  if (type != kGnuLongName && type != kPaxRecords) return "";
  std::string_view name = peek(kLongestPath);
  if (type == kPaxRecords) {
    constexpr std::string_view kLead = " path=";
    const std::size_t record = name.find(kLead);
    if (record == std::string_view::npos) return "";
    name.remove_prefix(record + kLead.size());
  }
  return std::string(name.substr(0, name.find_first_of(std::string_view("\n\0", 2))));
}

void Archive::take(char* out, std::size_t size) {
  if (tar_.read(out, size) != size) throw InputError({tar_.name()}, "the archive stops short; was the file cut off?");
}

}  // namespace ksched::doc
