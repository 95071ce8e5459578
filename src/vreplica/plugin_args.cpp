#include "vreplica/plugin_args.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace ksched::vreplica {
namespace {

class ArgsScanner {
 public:
  explicit ArgsScanner(std::string_view json) : rest_(json) {}

  bool take(std::string_view token) {
    skipSpace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool takeKey(std::string_view key) {
    const auto sameLetter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    if (!take("\"")) return false;
    const std::string_view name = cut(rest_.find('"'));
    return std::equal(name.begin(), name.end(), key.begin(), key.end(), sameLetter) && take("\"") && take(":");
  }

  std::optional<std::int64_t> takeInteger() {
    skipSpace();
    const std::size_t sign = rest_.starts_with('-') ? 1 : 0;
    const std::string_view number = cut(rest_.find_first_not_of("0123456789", sign));
    if (number.size() > sign + 1 && number[sign] == '0') return std::nullopt;
    return parseInteger(number);
  }

 private:
  void skipSpace() { cut(rest_.find_first_not_of(" \t\r\n")); }

  std::string_view cut(std::size_t length) {
    const std::string_view front = rest_.substr(0, length);
    rest_.remove_prefix(front.size());
    return front;
  }

  std::string_view rest_;
};

}  // namespace

std::optional<std::int64_t> readArgument(std::string_view json, std::string_view key, std::int64_t max) {
  ArgsScanner in(json);
  if (in.take("null")) return 0;
  if (!in.take("{")) return std::nullopt;
  if (in.take("}")) return 0;
  std::optional<std::int64_t> value = 0;
  do {
    if (!in.takeKey(key)) return std::nullopt;
    if (!in.take("null")) value = in.takeInteger();
    if (!value || *value > max || *value < -max - 1) return std::nullopt;
  } while (in.take(","));
  return in.take("}") ? value : std::nullopt;
}

}  // namespace ksched::vreplica
