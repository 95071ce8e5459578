#include "doc/json_text.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

#include "base/utf8.h"

namespace ksched::doc {
namespace {

using Lanes = signed char __attribute__((vector_size(16)));

Lanes lanesAt(const char* bytes) {
  Lanes lanes;
  std::memcpy(&lanes, bytes, sizeof lanes);
  return lanes;
}

// One bit for each lane of a comparison.
std::uint64_t bitsOf(Lanes matches) {
#ifdef __SSE2__
  return static_cast<std::uint64_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(matches)));
#elif defined(__ARM_NEON)
  // Each lane keeps its own bit, and each half adds up to a byte.
  constexpr uint8x16_t kBits{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const uint8x16_t bits = vandq_u8(std::bit_cast<uint8x16_t>(matches), kBits);
  return vaddv_u8(vget_low_u8(bits)) | std::uint64_t{vaddv_u8(vget_high_u8(bits))} << 8;
#else
  std::uint64_t bits = 0;
  for (int lane = 0; lane < 16; ++lane) bits |= static_cast<std::uint64_t>(matches[lane] & 1) << lane;
  return bits;
#endif
}

// Sets each bit from an odd set bit up to the next one.
std::uint64_t prefixXor(std::uint64_t bits) {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

}  // namespace

std::size_t countNewlines(std::string_view text) {
  std::size_t count = 0;
  while (text.size() >= 64) {
    Lanes sums{};
    const std::size_t steps = std::min<std::size_t>(text.size() / 64, 31);  // what a lane can count
    for (const char* at = text.data(); at != text.data() + 64 * steps; at += 64) {
      sums -=
          (lanesAt(at) == '\n') + (lanesAt(at + 16) == '\n') + (lanesAt(at + 32) == '\n') + (lanesAt(at + 48) == '\n');
    }
    for (int lane = 0; lane < 16; ++lane) count += static_cast<unsigned char>(sums[lane]);
    text.remove_prefix(64 * steps);
  }
  return count + static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
}

std::size_t findUnprintable(std::string_view text) {
  std::size_t at = 0;
  for (; at + 16 <= text.size(); at += 16) {
    const Lanes bytes = lanesAt(text.data() + at);  // signed, so what is past ASCII is below a space
    if (bitsOf(((bytes < ' ') & (bytes != '\n')) | (bytes == 0x7f)) != 0) break;
  }
  while (at < text.size() && ((text[at] >= ' ' && text[at] <= '~') || text[at] == '\n')) ++at;
  return at;
}

void repairUtf8(std::string& text) {
  if (isUtf8(text)) return;
  std::string repaired;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t length = firstCharacter(rest).length;
    repaired += length == 0 ? "\xef\xbf\xbd" : rest.substr(0, length);
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  text.swap(repaired);
}

bool JsonScanner::scan(std::string_view text, std::size_t& at, int low, int high) {
  for (std::size_t block = at; block < text.size(); block += 64) {
    const std::size_t length = std::min<std::size_t>(64, text.size() - block);
    const std::uint64_t valid = ~std::uint64_t{0} >> (64 - length);
    std::uint64_t quotes = 0, backslashes = 0, brackets = 0;
#pragma GCC unroll 4
    for (std::size_t part = 0; part < 64; part += 16) {
      const Lanes bytes = lanesAt(text.data() + block + part);
      const Lanes folded = bytes | 0x20;  // [ and ] become { and }
      quotes |= bitsOf(bytes == '"') << part;
      backslashes |= bitsOf(bytes == '\\') << part;
      brackets |= bitsOf((folded == '{') | (folded == '}')) << part;
    }
    std::uint64_t escaped = escaped_ ? 1 : 0;
    escaped_ = false;
    for (backslashes &= valid; backslashes != 0; backslashes &= backslashes - 1) {
      const std::uint64_t bit = backslashes & -backslashes;
      if ((escaped & bit) != 0) continue;
      escaped |= bit << 1;
      escaped_ = bit >> (length - 1) != 0;
    }
    const std::uint64_t quoted = prefixXor(quotes & valid & ~escaped) ^ (inString_ ? ~std::uint64_t{0} : 0);
    inString_ = quoted >> 63 != 0;
    for (brackets &= valid & ~quoted; brackets != 0; brackets &= brackets - 1) {
      const std::size_t bracket = block + static_cast<std::size_t>(std::countr_zero(brackets));
      depth_ += (text[bracket] & 2) - 1;  // that bit is set in { and [ alone
      if (depth_ > low && depth_ < high) continue;
      inString_ = escaped_ = false;
      at = bracket + 1;
      return true;
    }
  }
  at = text.size();
  return false;
}

}  // namespace ksched::doc
