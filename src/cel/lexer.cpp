#include "cel/lexer.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

#include "base/text.h"

namespace ksched::cel {
namespace {

bool isHexDigit(char letter) { return std::isxdigit(static_cast<unsigned char>(letter)) != 0; }
bool isNameLetter(char letter) { return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0; }
bool isQuote(char letter) { return letter == '\'' || letter == '"'; }

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  Token next() {
    skipBlanks();
    start_ = at_;
    if (at_ == source_.size()) return token(Token::Kind::End);
    if (isDigit(peek()) || (peek() == '.' && isDigit(peek(1)))) return token(Token::Kind::Literal, number());
    if (isQuote(peek())) return token(Token::Kind::Literal, quoted(/*raw=*/false));
    if (isQuote(peek(1)) && (take("r") || take("R"))) return token(Token::Kind::Literal, quoted(/*raw=*/true));
    if (isNameLetter(peek())) return word();
    for (const std::string_view mark : {"&&", "||", "==", "!=", "<=", ">="}) {
      if (take(mark)) return token(Token::Kind::Mark);
    }
    ++at_;
    return token(Token::Kind::Mark);
  }

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0'; }
  bool take(std::string_view text) {
    if (!source_.substr(at_).starts_with(text)) return false;
    at_ += text.size();
    return true;
  }
  void skip(bool (*wanted)(char)) {
    while (wanted(peek())) ++at_;
  }
  std::string_view since(std::size_t start) const { return source_.substr(start, at_ - start); }
  Token token(Token::Kind kind, Value literal = {}) const { return {kind, since(start_), start_, std::move(literal)}; }

  void skipBlanks() {
    while (true) {
      at_ = std::min(source_.find_first_not_of(" \t\r\n\f", at_), source_.size());
      if (!take("//")) return;
      at_ = std::min(source_.find('\n', at_), source_.size());
    }
  }

  Token word() {
    skip(isNameLetter);
    const std::string_view text = since(start_);
    if (text == "true" || text == "false") return token(Token::Kind::Literal, {text == "true"});
    if (text == "null") return token(Token::Kind::Literal);
    return token(text == "in" ? Token::Kind::Mark : Token::Kind::Name);
  }

  double convertReal(std::string_view digits) const {
    const std::optional<double> number = parseDouble(digits);
    if (!number || !std::isfinite(*number)) throw badSyntax("the number", start_);
    return *number;
  }

  template <class Number>
  Number convert(std::string_view digits, int base = 10) const {
    Number number{};
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
    if (error != std::errc() || end != digits.data() + digits.size()) throw badSyntax("the number", start_);
    return number;
  }

  Value integer(std::string_view digits, int base) {
    if (take("u") || take("U")) return {convert<std::uint64_t>(digits, base)};
    return {convert<std::int64_t>(digits, base)};
  }

  Value number() {
    if (take("0x")) {
      skip(isHexDigit);
      return integer(since(start_ + 2), 16);
    }
    skip(isDigit);
    const std::size_t wholeEnd = at_;
    if (isDigit(peek(1)) && take(".")) skip(isDigit);
    if (take("e") || take("E")) {
      if (!take("+")) take("-");
      skip(isDigit);
    }
    return at_ == wholeEnd ? integer(since(start_), 10) : Value{convertReal(since(start_))};
  }

  Value quoted(bool raw) {
    const std::string fence(peek(1) == peek() && peek(2) == peek() ? 3 : 1, peek());
    at_ += fence.size();
    std::string text;
    while (!take(fence)) {
      if (at_ == source_.size() || peek() == '\r' || (peek() == '\n' && fence.size() == 1)) {
        throw badSyntax("the unclosed string", start_);
      }
      text += !raw && take("\\") ? escaped() : source_[at_++];
    }
    return {std::move(text)};
  }

  // Escapes that give more than one byte are outside the subset.
  char escaped() {
    constexpr std::string_view kLetters = "abfnrtv\\'\"`?";
    constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\'\"`?";
    if (const std::size_t simple = kLetters.find(peek()); simple != std::string_view::npos) {
      ++at_;
      return kMeanings[simple];
    }
    const std::size_t width = take("x") || take("X") ? 2 : take("u") ? 4 : take("U") ? 8 : 3;
    if (at_ + width > source_.size() || !isHexDigit(peek())) throw badSyntax("the escape", at_ - 1);
    const auto code = convert<std::uint32_t>(source_.substr(at_, width), width == 3 ? 8 : 16);
    if (code > 0x7f) throw badSyntax("the escape", at_ - 1);
    at_ += width;
    return static_cast<char>(code);
  }

  std::string_view source_;
  std::size_t start_ = 0;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  Lexer lexer(source);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Token::Kind::End) tokens.push_back(lexer.next());
  return tokens;
}

NotModelled badSyntax(std::string_view what, std::size_t offset) {
  return NotModelled(concat(what, " at character ", offset + 1));
}

}  // namespace ksched::cel
