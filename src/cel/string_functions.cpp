#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "cel/functions.h"

namespace ksched::cel {
namespace {

// For functions that count code points, which only in ASCII are bytes.
const std::string& asciiText(const Arguments& in) {
  const std::string& text = in.text(0);
  if (std::any_of(text.begin(), text.end(), [](char byte) { return (byte & 0x80) != 0; })) {
    throw NotModelled("positions in text that is not ASCII");
  }
  return text;
}

// A search may compare the whole needle at every position.
void spendOnSearch(const Arguments& in) { in.budget.spendOnText(in.text(0).size() * in.text(1).size() / 8); }

Value outOfRange(std::int64_t index) { return errorValue(concat("index out of range: ", index)); }

Value containsText(const Arguments& in) {
  spendOnSearch(in);
  return {in.text(0).find(in.text(1)) != std::string::npos};
}

Value shiftCase(const Arguments& in, char from, char to) {
  std::string text = in.text(0);
  for (char& letter : text) {
    if (letter >= from && letter < from + 26) letter = static_cast<char>(letter - from + to);
  }
  return {std::move(text)};
}

Value charAt(const Arguments& in) {
  const std::string& text = asciiText(in);
  if (in.integer(1) < 0 || in.integer(1) > std::ssize(text)) return outOfRange(in.integer(1));
  return {text.substr(static_cast<std::size_t>(in.integer(1)), 1)};
}

Value substring(const Arguments& in) {
  const std::string& text = asciiText(in);
  const std::int64_t start = in.integer(1);
  const std::int64_t end = in.integerOr(2, std::ssize(text));
  if (in.values.size() > 2 && start > end) {
    return errorValue(concat("invalid substring range. start: ", start, ", end: ", end));
  }
  for (const std::int64_t index : {start, end}) {
    if (index < 0 || index > std::ssize(text)) return outOfRange(index);
  }
  return {text.substr(static_cast<std::size_t>(start), static_cast<std::size_t>(end - start))};
}

// The receiver is a list.
std::vector<std::int64_t> positionsInList(const Arguments& in, std::size_t most) {
  const std::vector<Value>& list = *in.values[0].get<ListPtr>();
  std::vector<std::int64_t> positions;
  for (std::size_t i = 0; i < list.size() && positions.size() < most; ++i) {
    if (equal(list[i], in.values[1], in.budget).value_or(false)) positions.push_back(static_cast<std::int64_t>(i));
  }
  return positions;
}

Value indexOf(const Arguments& in) {
  if (in.values[0].is<ListPtr>()) {
    const std::vector<std::int64_t> positions = positionsInList(in, 1);
    return {positions.empty() ? -1 : positions.front()};
  }
  spendOnSearch(in);
  const std::string& text = asciiText(in);
  const std::int64_t from = in.integerOr(2, 0);
  if (in.text(1).empty()) return {from};
  if (from < 0) return outOfRange(from);
  return {static_cast<std::int64_t>(text.find(in.text(1), static_cast<std::size_t>(from)))};
}

Value lastIndexOf(const Arguments& in) {
  if (in.values[0].is<ListPtr>()) {
    const std::vector<std::int64_t> positions = positionsInList(in, SIZE_MAX);
    return {positions.empty() ? -1 : positions.back()};
  }
  spendOnSearch(in);
  return {static_cast<std::int64_t>(asciiText(in).rfind(in.text(1)))};
}

Value trim(const Arguments& in) { return {std::string(trimmed(asciiText(in), " \t\n\v\f\r"))}; }

// Cuts the first argument at the second, at most `cuts` times unless that is negative. An empty separator is found
// between letters, and at both ends too if `atEnds`.
std::vector<std::string_view> pieces(const Arguments& in, std::int64_t cuts, bool atEnds) {
  const std::string& separator = in.text(1);
  spendOnSearch(in);
  std::vector<std::string_view> result;
  std::string_view rest = separator.empty() ? asciiText(in) : in.text(0);
  while (std::ssize(result) != cuts) {
    const std::size_t at = rest.find(separator, separator.empty() && !(atEnds && result.empty()) ? 1 : 0);
    if (at == std::string_view::npos || (at == rest.size() && !atEnds)) break;
    in.budget.spend(1);
    result.push_back(rest.substr(0, at));
    rest.remove_prefix(at + separator.size());
  }
  result.push_back(rest);
  return result;
}

Value splitText(const Arguments& in) {
  const std::int64_t most = in.integerOr(2, -1);
  std::vector<Value> items;
  if (most == 0 || (in.text(0).empty() && in.text(1).empty())) return listValue(items);
  for (const std::string_view piece : pieces(in, most < 0 ? -1 : most - 1, /*atEnds=*/false))
    items.push_back({std::string(piece)});
  return listValue(std::move(items));
}

Value replaceText(const Arguments& in) {
  const std::vector<std::string_view> kept = pieces(in, in.integerOr(3, -1), /*atEnds=*/true);
  in.budget.spendOnText(kept.size() * in.text(2).size());
  return {join(kept, in.text(2))};
}

Value joinTexts(const Arguments& in) {
  const std::string_view separator = in.values.size() > 1 ? in.text(1) : std::string_view();
  std::vector<std::string_view> parts;
  for (const Value& item : *in.values[0].get<ListPtr>()) {
    if (!item.is<std::string>()) throw NotModelled("join() of anything but strings");
    in.budget.spendOnText(Budget::kBytesInStep + item.get<std::string>().size() + separator.size());
    parts.emplace_back(item.get<std::string>());
  }
  return {join(parts, separator)};
}

// At most `most` matches, unless that is negative. An empty one that touches the match before it does not count.
std::vector<Value> matchesIn(const Arguments& in, std::int64_t most) {
  std::shared_ptr<const RE2> compiled;
  if (in.pattern == nullptr) {
    compiled = compilePattern(in.text(1));
    in.budget.spend(100 + static_cast<std::size_t>(compiled->ProgramSize()));
  }
  const RE2& pattern = compiled ? *compiled : *in.pattern;
  const std::string& text = most == 1 ? in.text(0) : asciiText(in);
  std::vector<Value> found;
  const char* previousEnd = nullptr;
  for (std::size_t at = 0; at <= text.size() && std::ssize(found) != most;) {
    in.budget.spendOnText(Budget::kBytesInStep + text.size() * static_cast<std::size_t>(pattern.ProgramSize()) / 8);
    re2::StringPiece match;
    if (!pattern.Match(text, at, text.size(), RE2::UNANCHORED, &match, 1)) break;
    if (!match.empty() || match.data() != previousEnd) found.push_back({std::string(match.begin(), match.end())});
    previousEnd = match.data() + match.size();
    at = static_cast<std::size_t>(previousEnd - text.data()) + (match.empty() ? 1 : 0);
  }
  return found;
}

Value firstMatch(const Arguments& in) {
  const std::vector<Value> found = matchesIn(in, 1);
  return found.empty() ? Value{std::string()} : found[0];
}

Value everyMatch(const Arguments& in) { return listValue(matchesIn(in, in.integerOr(2, -1))); }

constexpr auto kBare = Function::Mismatch::Bare;

constexpr auto kStringFunctions = std::to_array<Function>({
    {"contains", Style::Method, "ss", containsText, kBare},
    {"startsWith", Style::Method, "ss", [](const Arguments& in) { return Value{in.text(0).starts_with(in.text(1))}; },
     kBare},
    {"endsWith", Style::Method, "ss", [](const Arguments& in) { return Value{in.text(0).ends_with(in.text(1))}; },
     kBare},
    {"matches", Style::Either, "ss", [](const Arguments& in) { return Value{!matchesIn(in, 1).empty()}; }, kBare},
    {"find", Style::Method, "ss", firstMatch, kBare},
    {"findAll", Style::Method, "ss ssi", everyMatch, kBare},
    {"lowerAscii", Style::Method, "s", [](const Arguments& in) { return shiftCase(in, 'A', 'a'); }},
    {"upperAscii", Style::Method, "s", [](const Arguments& in) { return shiftCase(in, 'a', 'A'); }},
    {"charAt", Style::Method, "si", charAt},
    {"substring", Style::Method, "si sii", substring},
    {"indexOf", Style::Method, "ss ssi l*", indexOf},
    {"lastIndexOf", Style::Method, "ss l*", lastIndexOf},
    {"trim", Style::Method, "s", trim},
    {"split", Style::Method, "ss ssi", splitText},
    {"replace", Style::Method, "sss sssi", replaceText},
    {"join", Style::Method, "l ls", joinTexts},
});

}  // namespace

std::span<const Function> stringFunctions() { return kStringFunctions; }

std::shared_ptr<const RE2> compilePattern(const std::string& text) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_max_mem(1 << 20);
  auto pattern = std::make_shared<const RE2>(text, options);
  if (!pattern->ok()) throw NotModelled(concat("the regular expression ", goQuoted(text)));
  return pattern;
}

}  // namespace ksched::cel
