#include "doc/read_ahead.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "doc/json_text.h"
#include "doc/limits.h"

namespace ksched::doc {
namespace {

constexpr std::size_t kReadSize = 64U << 10;

}  // namespace

bool ReadAhead::fill() {
  if (drained_) return false;
  const std::size_t size = end_ - begin_;
  if (size > kMaxPieceBytes) {
    throw InputError(origin(), concat("one document or item is larger than ", kMaxPieceBytes >> 20, " MiB"));
  }
  if (end_ + kReadSize > capacity_) {
    if (2 * size + kReadSize > capacity_) {
      capacity_ = std::min(4 * size, kMaxPieceBytes) + kReadSize;
      auto larger = std::make_unique_for_overwrite<char[]>(capacity_ + JsonScanner::kSlackBytes);
      text().copy(larger.get(), size);
      buffer_ = std::move(larger);
    } else {
      std::memmove(buffer_.get(), buffer_.get() + begin_, size);
    }
    begin_ = 0;
    end_ = size;
  }
  const std::size_t count = source_.read(buffer_.get() + end_, kReadSize);
  end_ += count;
  std::memset(buffer_.get() + end_, 0, JsonScanner::kSlackBytes);
  drained_ = count < kReadSize;
  return count != 0;
}

std::string_view ReadAhead::lineAt(std::size_t at, std::size_t limit) {
  for (std::size_t searched = 0;;) {
    const std::string_view rest = text().substr(at, limit);
    if (const std::size_t newline = rest.find('\n', searched); newline != std::string_view::npos)
      return rest.substr(0, newline + 1);
    searched = rest.size();
    if (searched == limit || !fill()) return text().substr(at, limit);
  }
}

std::size_t ReadAhead::skipSpace(std::size_t at) {
  while ((at < text().size() || fill()) && isSpace(text()[at])) ++at;
  return at;
}

void ReadAhead::drop(std::size_t size) {
  line_ += static_cast<std::uint32_t>(countNewlines(text().substr(0, size)));
  begin_ += size;
}

}  // namespace ksched::doc
