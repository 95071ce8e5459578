#include "cel/semver.h"

#include <charconv>
#include <optional>

#include "base/text.h"

namespace ksched::cel {
namespace {

constexpr std::string_view kWordLetters = "0123456789-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

bool madeOf(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == std::string_view::npos;
}

// Removes the first `mark` and all after it from `text`, and returns the latter.
std::optional<std::string_view> cutAt(std::string_view& text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}

// At the first two dots.
std::vector<std::string_view> versionParts(std::string_view text) {
  std::vector<std::string_view> parts;
  while (parts.size() < 2) {
    const std::optional<std::string_view> tail = cutAt(text, '.');
    if (!tail) break;
    parts.push_back(text);
    text = *tail;
  }
  parts.push_back(text);
  return parts;
}

// Each reader returns its error, or nothing.
std::string readVersionNumber(std::string_view digits, std::string_view title, std::uint64_t& out) {
  if (digits.size() > 1 && digits[0] == '0')
    return concat(title, " must not contain leading zeroes ", goQuoted(digits));
  if (std::from_chars(digits.data(), digits.data() + digits.size(), out).ec == std::errc()) return "";
  return concat("strconv.ParseUint: parsing ", goQuoted(digits),
                digits.empty() ? ": invalid syntax" : ": value out of range");
}

std::string readPrerelease(std::string_view text, Semver& out) {
  for (const std::string_view word : split(text, ".")) {
    if (word.empty()) return "Prerelease is empty";
    if (!madeOf(word, kWordLetters)) return concat("Invalid character(s) found in prerelease ", goQuoted(word));
    if (!madeOf(word, kDigits)) {
      out.prerelease.emplace_back(std::string(word));
      continue;
    }
    std::uint64_t number = 0;
    if (std::string error = readVersionNumber(word, "Numeric PreRelease version", number); !error.empty()) return error;
    out.prerelease.emplace_back(number);
  }
  return "";
}

std::string readSemver(std::string_view text, Semver& out) {
  if (text.empty()) return "Version string empty";
  std::vector<std::string_view> parts = versionParts(text);
  if (parts.size() < 3) return "No Major.Minor.Patch elements found";
  const std::optional<std::string_view> build = cutAt(parts[2], '+');
  const std::optional<std::string_view> prerelease = cutAt(parts[2], '-');

  constexpr std::array<std::string_view, 3> kNames{"major number", "minor number", "patch number"};
  constexpr std::array<std::string_view, 3> kTitles{"Major number", "Minor number", "Patch number"};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!madeOf(parts[i], kDigits)) {
      return concat("Invalid character(s) found in ", kNames[i], ' ', goQuoted(parts[i]));
    }
    if (std::string error = readVersionNumber(parts[i], kTitles[i], out.numbers[i]); !error.empty()) return error;
  }
  if (std::string error = prerelease ? readPrerelease(*prerelease, out) : ""; !error.empty()) return error;
  if (!build) return "";
  for (const std::string_view word : split(*build, ".")) {
    if (word.empty()) return "Build meta data is empty";
    if (!madeOf(word, kWordLetters)) return concat("Invalid character(s) found in build meta data ", goQuoted(word));
  }
  return "";
}

std::string readLenientSemver(std::string_view text, Semver& out) {
  std::vector<std::string_view> parts = versionParts(text.substr(text.starts_with('v') ? 1 : 0));
  if (parts.size() < 3 && parts.back().find_first_of("+-") != std::string_view::npos) {
    return "short version cannot contain PreRelease/Build meta data";
  }
  parts.resize(3, "0");
  std::vector<std::string> tidy;
  for (std::string_view part : parts) {
    while (part.size() > 1 && part[0] == '0' && isDigit(part[1])) part.remove_prefix(1);
    tidy.push_back(concat(part.size() > 1 && !isDigit(part[0]) ? "0" : "", part));
  }
  return readSemver(join(tidy, "."), out);
}

}  // namespace

std::strong_ordering compare(const Semver& a, const Semver& b) {
  if (a.numbers != b.numbers) return a.numbers <=> b.numbers;
  if (a.prerelease.empty() || b.prerelease.empty()) return a.prerelease.empty() <=> b.prerelease.empty();
  return a.prerelease <=> b.prerelease;
}

std::variant<Semver, std::string> parseSemver(std::string_view text, bool lenient) {
  Semver version;
  std::string error = lenient ? readLenientSemver(text, version) : readSemver(text, version);
  if (!error.empty()) return error;
  return version;
}

}  // namespace ksched::cel
