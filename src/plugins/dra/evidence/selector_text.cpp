#include "plugins/dra/evidence/selector_text.h"

#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cel/lexer.h"

namespace ksched::plugins::dra {
namespace {

constexpr std::size_t kMostRespellings = 3;

std::size_t findEntry(std::string_view expression, std::string_view id, std::size_t from) {
  if (id.empty()) return std::string_view::npos;
  for (std::size_t at = expression.find(id, from); at != std::string_view::npos; at = expression.find(id, at + 1)) {
    const std::string_view after = expression.substr(at + id.size(), 1);
    if (std::string_view(".?'\"").find(expression[at - 1]) != std::string_view::npos &&
        (after.empty() || after.find_first_of(" \n.)'\"=!<>,&|") == 0)) {
      return at;
    }
  }
  return std::string_view::npos;
}

Respelling respelled(std::string_view expression, std::string_view typed, std::string_view meant) {
  std::string text(expression);
  for (std::size_t at = 1; (at = findEntry(text, typed, at)) != std::string::npos; at += meant.size()) {
    text.replace(at, typed.size(), meant);
  }
  return {std::string(typed), std::string(meant), std::move(text)};
}

// None if the text is outside our subset.
std::vector<cel::Token> tokensOf(std::string_view expression) {
  try {
    return cel::tokenize(expression);
  } catch (const cel::NotModelled&) {
    return {};
  }
}

// Those that are written as they read: in one pair of quotes, without an escape.
std::vector<std::string_view> quotedStrings(std::string_view expression) {
  std::vector<std::string_view> strings;
  for (const cel::Token& token : tokensOf(expression)) {
    const auto* value = token.literal.as<std::string>();
    if (value != nullptr && !value->empty() && value->size() + 2 == token.text.size()) {
      strings.push_back(token.text.substr(1, value->size()));
    }
  }
  return strings;
}

}  // namespace

std::string onOneLine(std::string_view expression) {
  const std::vector<cel::Token> tokens = tokensOf(expression);
  if (tokens.empty()) return std::string(expression);
  std::string line;
  std::size_t end = 0;
  for (const cel::Token& token : tokens) {
    if (!line.empty() && !token.text.empty() && token.offset > end) line += ' ';
    line += token.text;
    end = token.offset + token.text.size();
  }
  return line;
}

bool mentionsEntry(std::string_view expression, std::string_view id) {
  return findEntry(onOneLine(expression), id, 1) != std::string_view::npos;
}

std::vector<Respelling> respellStrings(std::string_view expression, const std::vector<std::string>& values) {
  std::vector<Respelling> found;
  for (const std::string_view typed : quotedStrings(expression)) {
    if (contains(values, typed)) continue;
    // Neither H100 nor A10 is a misspelling of A100, so only the case and the other words of a name may differ.
    for (const std::string& value : values) {
      const std::size_t at = lowerCase(value).find(lowerCase(typed));
      if (found.size() < kMostRespellings && at != std::string::npos && !isDigit(value[at + typed.size()])) {
        found.push_back(respelled(expression, typed, value));
      }
    }
  }
  return found;
}

std::vector<Respelling> respellKey(std::string_view expression, std::string_view key, const PoolDevice& device) {
  std::vector<std::string> ids;
  std::string_view domainWithKey;
  const auto collect = [&](const auto& entries) {
    for (const auto& entry : entries) {
      const api::QualifiedName name(entry.first, device.id.driver);
      ids.emplace_back(name.id);
      if (name.id == key) domainWithKey = name.domain;
    }
  };
  collect(device.spec->attributes);
  collect(device.spec->capacity);

  std::vector<Respelling> found;
  if (domainWithKey.empty()) {
    for (const std::string& id : nearSpellings(key, ids)) found.push_back(respelled(expression, key, id));
    return found;
  }
  for (const std::string_view typed : quotedStrings(expression)) {
    // The quotes of `['DOMAIN'].KEY`.
    const auto start = static_cast<std::size_t>(typed.data() - expression.data());
    if (typed == domainWithKey || !expression.substr(start + typed.size() + 1).starts_with(concat("].", key))) continue;
    found.push_back({std::string(typed), std::string(domainWithKey),
                     std::string(expression).replace(start, typed.size(), domainWithKey)});
  }
  return found;
}

}  // namespace ksched::plugins::dra
