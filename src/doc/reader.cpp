#include "doc/reader.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <forward_list>
#include <limits>
#include <new>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/json_string.h"
#include "base/text.h"
#include "doc/json_number.h"
#include "doc/json_text.h"
#include "doc/limits.h"

namespace ksched::doc {
namespace {

constexpr std::string_view kCutOff = "the JSON stops short; was the file cut off?";

// JSON in which each value stands on the line that it was read from.
void appendOnItsLines(std::string& out, const Tree& tree, bool keyed, std::uint32_t& line) {
  for (; line < tree.origin().line; ++line) out += '\n';
  if (keyed) {
    appendJsonString(out, tree.key());
    out += ':';
  }
  if (tree.isString()) return appendJsonString(out, tree.text());
  if (!tree.isArray() && !tree.isObject()) return append(out, tree.isNull() ? "null" : std::string_view(tree.text()));
  out += tree.isArray() ? '[' : '{';
  for (const Tree& child : tree) {
    if (&child != tree.children().data()) out += ',';
    appendOnItsLines(out, child, tree.isObject(), line);
  }
  out += tree.isArray() ? ']' : '}';
}

bool hasEqualKeys(const std::vector<Tree>& members) {
  constexpr std::size_t kWorthHashing = 9;
  std::unordered_set<std::string_view> keys;
  for (auto member = members.begin(); member != members.end(); ++member) {
    const auto isTwin = [&](const Tree& earlier) { return earlier.key() == member->key(); };
    const bool repeats = members.size() < kWorthHashing ? std::any_of(members.begin(), member, isTwin)
                                                        : !keys.insert(member->key()).second;
    if (repeats) return true;
  }
  return false;
}

void keepLastOfEqualKeys(std::vector<Tree>& members) {
  if (!hasEqualKeys(members)) return;
  std::unordered_map<std::string, std::size_t> toCome;
  for (Tree& member : members) member.repeatsKey = ++toCome[member.key()] > 1;
  std::vector<Tree> kept;
  for (Tree& member : members) {
    if (--toCome[member.key()] == 0) kept.push_back(std::move(member));
  }
  members.swap(kept);
}

bool isJsonNumber(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || !isDigit(digits[0])) return false;
  // With a leading zero it is YAML, and octal.
  return parseInteger(text) ? digits[0] != '0' || digits.size() == 1 : doubleIn(text).has_value();
}

constexpr std::array<signed char, 256> kNesting = [] {
  std::array<signed char, 256> steps{};
  steps['{'] = steps['['] = 1;
  steps['}'] = steps[']'] = -1;
  return steps;
}();

}  // namespace

bool isUtf8(std::string_view text) { return simdjson::validate_utf8(text); }

void ValueError::within(std::string_view field) {
  path = concat(field, path.empty() || path.starts_with('[') ? "" : ".", path);
}

void ValueError::within(std::size_t index) { within(concat('[', index, ']')); }

InputError ValueError::about(std::string_view subject) const {
  return {origin, concat(subject, subject.empty() ? "" : ": ", path, path.empty() ? "" : ": ", cause)};
}

// simdjson's first stage finds where each token starts. Walking that index ourselves gives what its parsers do not:
// the line and the bytes of any value, and going back to one.
struct Reader::Index {
  std::unique_ptr<simdjson::internal::dom_parser_implementation> tokens;
  simdjson::dom::parser strings;
  std::forward_list<std::string> owned;  // texts that views point into
};

Reader::Reader() : index_(std::make_unique<Index>()) {}

Reader::Reader(const Tree& tree) : Reader() {
  std::string json;
  std::uint32_t line = tree.origin().line == 0 ? std::numeric_limits<std::uint32_t>::max() : tree.origin().line;
  appendOnItsLines(json, tree, false, line);
  repairUtf8(json);
  open(json, tree.origin());
  json_ = index_->owned.emplace_front(std::move(json));
}

Reader::~Reader() = default;

void Reader::open(std::string_view json, Origin start) {
  json_ = json;
  counted_ = start;
  countedTo_ = 0;
  token_ = lastToken_ = nullptr;
  index_->owned.clear();
  auto& tokens = index_->tokens;
  if (!tokens || tokens->capacity() < json.size()) {
    tokens.reset();
    const std::size_t capacity = json.size() + json.size() / 8 + 64;
    if (simdjson::get_active_implementation()->create_dom_parser_implementation(capacity, 1, tokens) != 0) {
      throw std::bad_alloc();
    }
  }
  const simdjson::error_code error =
      tokens->stage1(reinterpret_cast<const std::uint8_t*>(json.data()), json.size(), simdjson::stage1_mode::regular);
  if (error == simdjson::EMPTY) return;
  if (error != simdjson::SUCCESS) throw SyntaxError(start, simdjson::error_message(error));
  token_ = tokens->structural_indexes.get();
  lastToken_ = token_ + tokens->n_structural_indexes;  // holds the size of the text
}

Type Reader::type() const {
  switch (peek()) {
    case '{':
      return Type::Object;
    case '[':
      return Type::Array;
    case '"':
      return Type::String;
    case 't':
    case 'f':
      return Type::Bool;
    default:
      return isNull() ? Type::Null : Type::Number;
  }
}

Origin Reader::origin() {
  if (counted_.line == 0 || token_ == nullptr) return counted_;
  const std::size_t at = token_ < lastToken_ ? *token_ : lastToken_[-1];
  const auto [first, last] = std::minmax(at, countedTo_);
  const auto lines = static_cast<std::uint32_t>(countNewlines(json_.substr(first, last - first)));
  counted_.line = at >= countedTo_ ? counted_.line + lines : counted_.line - lines;
  countedTo_ = at;
  return counted_;
}

void Reader::fail(std::string cause) { throw ValueError(origin(), std::move(cause)); }

void Reader::failSyntax(std::string_view cause) { throw SyntaxError(origin(), std::string(atEnd() ? kCutOff : cause)); }

// The text up to the next token, without the space before it.
std::string_view Reader::takeToken() {
  if (atEnd()) failSyntax(kCutOff);
  std::size_t end = token_[1];
  while (isSpace(json_[end - 1])) --end;
  const std::size_t start = *token_++;
  return {json_.data() + start, end - start};
}

std::string_view Reader::takeLiteral() {
  const std::string_view text = takeToken();
  if (isJsonNumber(text) || text == "true" || text == "false" || text == "null") return text;
  --token_;
  failSyntax("expected a JSON value");
}

std::string_view Reader::takeString() {
  const char* first = json_.data() + *token_ + 1;
  // The first stage has made sure that the string is closed.
  const char* last = first;
  while (*last != '"' && *last != '\\') ++last;
  if (*last == '"') {
    ++token_;
    return {first, last};
  }
  const std::string_view token = takeToken();
  std::string_view unescaped;
  if (index_->strings.parse(token.data(), token.size()).get(unescaped) != simdjson::SUCCESS) {
    --token_;
    failSyntax("a string has a bad escape");
  }
  return index_->owned.emplace_front(unescaped);
}

void Reader::expect(Type wanted) {
  const Type found = type();
  if (found == wanted) return;
  const Mark value = mark();
  std::string cause = concat("expected ", describe(wanted), ", found ", describe(found));
  if (found == Type::String) {
    cause += concat(": ", goQuoted(takeString().substr(0, kLongestQuote)));
  } else if (found == Type::Bool || found == Type::Number) {
    cause += concat(" (", takeLiteral(), wanted == Type::String ? "); put it in quotes" : ")");
  } else if (found == Type::Null) {
    takeLiteral();
  }
  rewind(value);
  fail(std::move(cause));
}

std::string_view Reader::string() {
  if (peek() != '"') expect(Type::String);
  return takeString();
}

bool Reader::boolean() {
  expect(Type::Bool);
  return takeLiteral() == "true";
}

std::int64_t Reader::integer() {
  expect(Type::Number);
  const std::string_view text = takeLiteral();
  if (const std::optional<std::int64_t> number = integerIn(text)) return *number;
  --token_;
  fail(concat(text, " is not an integer of 64 bits"));
}

double Reader::real() {
  expect(Type::Number);
  return doubleIn(takeLiteral()).value_or(0);
}

std::string_view Reader::stringOrNumber() {
  if (type() == Type::Bool) fail("expected a string or a number, found a boolean");
  return type() == Type::Number ? takeLiteral() : string();
}

std::string_view Reader::skip() {
  const char first = peek();
  if (first == '"') return takeToken();
  if (first != '{' && first != '[') return takeLiteral();
  const char* json = json_.data();
  const std::size_t start = *token_;
  Mark token = token_ + 1;
  for (int depth = 1; depth != 0; ++token) {
    if (token == lastToken_) {
      token_ = token;
      failSyntax(kCutOff);
    }
    depth += kNesting[static_cast<unsigned char>(json[*token])];
  }
  token_ = token;
  return {json + start, token[-1] + 1 - start};
}

bool Reader::enter(Type container) {
  if (peek() != (container == Type::Object ? '{' : '[')) expect(container);
  ++token_;
  if (peek() != (container == Type::Object ? '}' : ']')) return true;
  ++token_;
  return false;
}

std::string_view Reader::takeKey() {
  if (peek() != '"') failSyntax("expected a key in quotes");
  const std::string_view name = takeString();
  if (peek() != ':') failSyntax("expected a colon");
  ++token_;
  return name;
}

bool Reader::advance(Mark value, char closer) {
  if (token_ == value) skip();
  const char next = peek();
  if (next != ',' && next != closer) failSyntax(concat("expected a comma or ", closer));
  ++token_;
  return next == ',';
}

bool Reader::seek(std::string_view name) {
  const Mark start = mark();
  for (bool more = peek() == '{' && enter(Type::Object); more; more = advance(token_, '}')) {
    if (takeKey() == name) return true;
  }
  rewind(start);
  return false;
}

Tree Reader::tree() { return treeAtDepth(0, origin()); }

Tree Reader::treeAtDepth(std::size_t depth, Origin start) {
  if (depth > kMaxDepth) throw InputError(start, concat("values are nested more than ", kMaxDepth, " deep"));
  const Type found = type();
  if (found == Type::String) return Tree(found, std::string(takeString()), start);
  if (found != Type::Array && found != Type::Object) {
    const std::string_view text = takeLiteral();
    return Tree(found, std::string(found == Type::Null ? "" : text), start);
  }
  Tree container(found, "", start);
  for (bool more = enter(found); more; more = advance(nullptr, found == Type::Array ? ']' : '}')) {
    const Origin here = origin();  // a member's is that of its key
    const std::string_view name = found == Type::Object ? takeKey() : "";
    container.add(name, treeAtDepth(depth + 1, here));
  }
  if (container.empty()) return container;
  if (found == Type::Object) keepLastOfEqualKeys(container.children());
  container.children().shrink_to_fit();
  return container;
}

}  // namespace ksched::doc
