#include "doc/source.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <climits>
#include <cstring>
#include <filesystem>
#include <new>
#include <utility>

#include "base/input_error.h"
#include "doc/limits.h"

namespace ksched::doc {
namespace {

class FileSource final : public Source {
 public:
  explicit FileSource(const std::string& path)
      : Source(Symbol(path == "-" ? "<stdin>" : path)),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) throw InputError({name()}, std::strerror(errno));
  }
  ~FileSource() override { close(descriptor_); }

  std::uint64_t bytesTaken() const override { return taken_; }

 protected:
  std::size_t produce(char* out, std::size_t size) override {
    const ssize_t count = ::read(descriptor_, out, std::min<std::size_t>(size, INT_MAX));
    if (count < 0) throw InputError({name()}, std::strerror(errno));
    taken_ += static_cast<std::uint64_t>(count);
    checkUnpacked(*this, taken_);
    return static_cast<std::size_t>(count);
  }

 private:
  int descriptor_;
  std::uint64_t taken_ = 0;
};

// zlib's own gzread() would drop what was appended to the file, in silence.
class GzipSource final : public Source {
 public:
  explicit GzipSource(Source& packed, std::unique_ptr<Source> owned = nullptr)
      : Source(packed.name()), packed_(packed), owned_(std::move(owned)) {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&stream_); }

  static bool startsAt(Source& source) { return source.peek(2) == "\x1f\x8b"; }
  std::uint64_t bytesTaken() const override { return packed_.bytesTaken(); }

 protected:
  std::size_t produce(char* out, std::size_t size) override {
    const auto room = static_cast<uInt>(std::min<std::size_t>(size, INT_MAX));
    stream_.next_out = reinterpret_cast<Bytef*>(out);
    stream_.avail_out = room;
    while (stream_.avail_out == room && (!atMemberEnd_ || startNextMember())) {
      if (!hasInput()) throw InputError({name()}, "the gzip data stops short; was the file cut off?");
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END) throw InputError({name()}, "the gzip data is damaged");
      atMemberEnd_ = status == Z_STREAM_END;
    }
    checkUnpacked(*this, unpacked_ += room - stream_.avail_out);
    return room - stream_.avail_out;
  }

 private:
  bool hasInput() {
    if (stream_.avail_in == 0) {
      stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
      stream_.avail_in = static_cast<uInt>(packed_.read(input_.data(), input_.size()));
    }
    return stream_.avail_in != 0;
  }

  bool startNextMember() {
    // tar pads what it writes to a pipe with zeros.
    for (; hasInput() && *stream_.next_in == 0; --stream_.avail_in) ++stream_.next_in;
    if (!hasInput()) return false;
    if (*stream_.next_in != 0x1f) {
      throw InputError({name()}, "other text follows the gzip data; pass it as a file of its own");
    }
    return inflateReset(&stream_) == Z_OK;
  }

  Source& packed_;
  std::unique_ptr<Source> owned_;
  z_stream stream_{};
  std::array<char, 32U << 10> input_{};
  bool atMemberEnd_ = false;
  std::uint64_t unpacked_ = 0;
};

class TextSource final : public Source {
 public:
  TextSource(std::string_view text, std::string_view name) : Source(Symbol(name)), size_(text.size()), rest_(text) {}

  std::uint64_t bytesTaken() const override { return size_ - rest_.size(); }

 protected:
  std::size_t produce(char* out, std::size_t size) override {
    const std::size_t count = rest_.copy(out, size);
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::size_t size_;
  std::string_view rest_;
};

class Utf16Source final : public Source {
 public:
  explicit Utf16Source(Source& wide) : Source(wide.name()), wide_(wide), isBigEndian_(wide.peek(1) == "\xfe") {}

  std::uint64_t bytesTaken() const override { return wide_.bytesTaken(); }

 protected:
  std::size_t produce(char* out, std::size_t size) override {
    if (converted_.empty()) convertMore();
    const std::size_t count = converted_.copy(out, size);
    converted_.erase(0, count);
    return count;
  }

 private:
  // The byte order mark becomes that of UTF-8, which the readers pass over.
  void convertMore() {
    constexpr std::size_t kChunkUnits = 8U << 10;
    std::u16string units(kChunkUnits + 1, 0);
    const auto readUnits = [&](std::size_t at, std::size_t count) {
      const std::size_t bytes = wide_.read(reinterpret_cast<char*>(&units[at]), 2 * count);
      if (bytes % 2 != 0) throw damaged();
      for (std::size_t i = at; isBigEndian_ && i < at + bytes / 2; ++i)
        units[i] = std::rotl<std::uint16_t>(units[i], 8);
      return at + bytes / 2;
    };
    const std::size_t size = readUnits(0, kChunkUnits);
    const bool cutsPair = size > 0 && (units[size - 1] & 0xfc00) == 0xd800;
    units.resize(cutsPair ? readUnits(size, 1) : size);
    try {
      // The standard's one conversion from UTF-16 that is not deprecated. iconv needs files that a static binary lacks.
      converted_ = std::filesystem::path(units).string();
    } catch (const std::runtime_error&) {
      throw damaged();
    }
  }

  InputError damaged() const { return {{name()}, "the UTF-16 text is damaged"}; }

  Source& wide_;
  bool isBigEndian_;
  std::string converted_;
};

}  // namespace

std::size_t Source::read(char* out, std::size_t size) {
  std::size_t done = peeked_.copy(out, size);
  peeked_.erase(0, done);
  while (done < size) {
    const std::size_t count = produce(out + done, size - done);
    if (count == 0) break;
    done += count;
  }
  return done;
}

std::string_view Source::peek(std::size_t size) {
  if (peeked_.size() < size) {
    std::string next(size, '\0');
    next.resize(read(next.data(), size));
    peeked_.swap(next);
  }
  return std::string_view(peeked_).substr(0, size);
}

std::unique_ptr<Source> openFile(const std::string& path) {
  std::unique_ptr<Source> file = std::make_unique<FileSource>(path);
  Source& packed = *file;
  if (!GzipSource::startsAt(packed)) return file;
  return std::make_unique<GzipSource>(packed, std::move(file));
}

std::unique_ptr<Source> fromGzip(Source& source) {
  return GzipSource::startsAt(source) ? std::make_unique<GzipSource>(source) : nullptr;
}

void checkUnpacked(const Source& source, std::uint64_t bytes) {
  if (bytes > kMaxFileBytes) throw InputError({source.name()}, concat("holds more than ", kMaxFileBytes >> 30, " GiB"));
  if (bytes > kUnpackAllowanceBytes && bytes / kUnpackGrowth > source.bytesTaken()) {
    throw InputError({source.name()}, concat("unpacks to more than ", kUnpackGrowth, " times its size"));
  }
}

std::unique_ptr<Source> openText(std::string_view text, std::string_view name) {
  return std::make_unique<TextSource>(text, name);
}

std::unique_ptr<Source> fromUtf16(Source& source) {
  const std::string_view mark = source.peek(2);
  return mark == "\xff\xfe" || mark == "\xfe\xff" ? std::make_unique<Utf16Source>(source) : nullptr;
}

}  // namespace ksched::doc
