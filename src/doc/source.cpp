#include "doc/source.h"

#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

#include "base/input_error.h"
#include "doc/limits.h"

namespace ksched::doc {
namespace {

class FileSource final : public Source {
 public:
  FileSource(const std::string& path, std::uint64_t* bytesRead)
      : Source(Symbol(path == "-" ? "<stdin>" : path)), bytesRead_(bytesRead) {
    const int descriptor = path == "-" ? dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) throw InputError({name()}, std::strerror(errno));
    file_ = gzdopen(descriptor, "rb");
    if (file_ == nullptr) throw std::bad_alloc();
    gzbuffer(file_, 32U << 10);
  }
  FileSource(const FileSource&) = delete;
  ~FileSource() override { gzclose(file_); }

 protected:
  std::size_t produce(char* out, std::size_t size) override {
    const int count = gzread(file_, out, static_cast<unsigned>(std::min<std::size_t>(size, 1U << 30)));
    int error = Z_OK;
    gzerror(file_, &error);
    if (error == Z_ERRNO) throw InputError({name()}, std::strerror(errno));
    if (error == Z_BUF_ERROR) throw InputError({name()}, "the gzip data stops short; was the file cut off?");
    if (error != Z_OK) throw InputError({name()}, "the gzip data is damaged");
    unpacked_ += static_cast<std::uint64_t>(count);
    if (unpacked_ > kMaxFileBytes) throw InputError({name()}, concat("holds more than ", kMaxFileBytes >> 30, " GiB"));
    const z_off_t offset = gzoffset(file_);  // a pipe has none
    const std::uint64_t taken = offset >= 0 ? static_cast<std::uint64_t>(offset) : unpacked_;
    if (unpacked_ > kGzipAllowanceBytes && unpacked_ / kGzipGrowth > taken) {
      throw InputError({name()}, concat("unpacks to more than ", kGzipGrowth, " times its size"));
    }
    if (bytesRead_ != nullptr) *bytesRead_ += taken - std::exchange(reported_, taken);
    return static_cast<std::size_t>(count);
  }

 private:
  gzFile file_ = nullptr;
  std::uint64_t* bytesRead_;
  std::uint64_t unpacked_ = 0;
  std::uint64_t reported_ = 0;
};

class TextSource final : public Source {
 public:
  TextSource(std::string_view text, std::string_view name) : Source(Symbol(name)), rest_(text) {}

 protected:
  std::size_t produce(char* out, std::size_t size) override {
    const std::size_t count = rest_.copy(out, size);
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view rest_;
};

class Utf16Source final : public Source {
 public:
  explicit Utf16Source(Source& wide) : Source(wide.name()), wide_(wide), converter_(iconv_open("UTF-8", "UTF-16")) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) throw InputError({name()}, "cannot convert UTF-16 here");
  }
  Utf16Source(const Utf16Source&) = delete;
  ~Utf16Source() override { iconv_close(converter_); }

 protected:
  std::size_t produce(char* out, std::size_t size) override {
    if (converted_.empty()) convertMore();
    const std::size_t count = converted_.copy(out, size);
    converted_.erase(0, count);
    return count;
  }

 private:
  void convertMore() {
    constexpr std::size_t kChunk = 16U << 10;
    const std::size_t kept = raw_.size();
    raw_.resize(kept + kChunk);
    const std::size_t added = wide_.read(raw_.data() + kept, kChunk);
    converted_.resize(2 * raw_.size());
    char* in = raw_.data();
    char* out = converted_.data();
    std::size_t inLeft = kept + added, outLeft = converted_.size();
    const bool failed = iconv(converter_, &in, &inLeft, &out, &outLeft) == static_cast<std::size_t>(-1);
    if (failed && (errno != EINVAL || added < kChunk)) throw InputError({name()}, "the UTF-16 text is damaged");
    converted_.resize(converted_.size() - outLeft);
    raw_ = std::string(in, inLeft);
  }

  Source& wide_;
  iconv_t converter_;
  std::string raw_;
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

std::unique_ptr<Source> openFile(const std::string& path, std::uint64_t* bytesRead) {
  return std::make_unique<FileSource>(path, bytesRead);
}

std::unique_ptr<Source> openText(std::string_view text, std::string_view name) {
  return std::make_unique<TextSource>(text, name);
}

std::unique_ptr<Source> fromUtf16(Source& source) {
  const std::string_view mark = source.peek(2);
  return mark == "\xff\xfe" || mark == "\xfe\xff" ? std::make_unique<Utf16Source>(source) : nullptr;
}

}  // namespace ksched::doc
