#include "actors/knative/plugin_args.h"

#include "base/text.h"
#include "base/text_cursor.h"

namespace ksched::knative {
namespace {

bool takeKey(TextCursor& in, std::string_view key) {
  return in.take("\"") && equalIgnoringCase(in.takeUntil('"'), key) && in.take("\"") && in.take(":");
}

// JSON allows no leading zero.
std::optional<std::int64_t> takeInteger(TextCursor& in) {
  const std::string_view number = in.takeRunOf("-0123456789");
  const std::string_view digits = number.substr(number.starts_with('-') ? 1 : 0);
  if (digits.size() > 1 && digits.starts_with('0')) return std::nullopt;
  return parseInteger(number);
}

}  // namespace

std::optional<std::int64_t> readArgument(std::string_view json, std::string_view key, std::int64_t max) {
  TextCursor in(json);
  if (in.take("null")) return 0;
  if (!in.take("{")) return std::nullopt;
  if (in.take("}")) return 0;
  std::optional<std::int64_t> value = 0;
  do {
    if (!takeKey(in, key)) return std::nullopt;
    if (!in.take("null")) value = takeInteger(in);
    if (!value || *value > max || *value < -max - 1) return std::nullopt;
  } while (in.take(","));
  return in.take("}") ? value : std::nullopt;
}

}  // namespace ksched::knative
