#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>

#include "base/input_error.h"
#include "doc/tree.h"

namespace ksched::doc {

// A message quotes no more of a value than this.
inline constexpr std::size_t kLongestQuote = 80;

// A value of the wrong type or form. The path grows as the error leaves each field.
struct ValueError : std::exception {
  ValueError(Origin at, std::string why) : origin(at), cause(std::move(why)) {}

  void within(std::string_view field);
  void within(std::size_t index);
  // "FILE:LINE: SUBJECT: PATH: CAUSE", without the parts that are empty.
  InputError about(std::string_view subject) const;

  Origin origin;
  std::string path;
  std::string cause;
};

// Text that is not JSON.
class SyntaxError : public InputError {
 public:
  using InputError::InputError;
};

// A cursor in JSON text. Each reading function takes the value at the cursor or throws ValueError. Views stay valid
// until the next open(). A value that is skipped is checked only for balanced brackets.
class Reader {
 public:
  Reader();
  // Errors name the lines that the Tree came from.
  explicit Reader(const Tree& tree);
  ~Reader();

  // `json` must outlive the reading. Its first line is `start`.
  void open(std::string_view json, Origin start);

  Type type() const;
  bool isNull() const { return peek() == 'n'; }
  bool atEnd() const { return token_ == lastToken_; }
  Origin origin();
  [[noreturn]] void fail(std::string cause);

  std::string_view string();
  bool boolean();
  std::int64_t integer();
  double real();
  // A string's content or a number's digits.
  std::string_view stringOrNumber();
  Tree tree();
  // Returns the bytes that it passed.
  std::string_view skip();

  // Calls visit(name) with the cursor on each member's value. A value left unread is skipped.
  template <class Visit>
  void fields(Visit visit) {
    for (bool more = enter(Type::Object); more;) {
      const std::string_view name = takeKey();
      const Mark value = mark();
      try {
        visit(name);
      } catch (ValueError& error) {
        error.within(name);
        throw;
      }
      more = advance(value, '}');
    }
  }
  // Calls visit() with the cursor on each item.
  template <class Visit>
  void items(Visit visit) {
    std::size_t index = 0;
    for (bool more = enter(Type::Array); more; ++index) {
      const Mark item = mark();
      try {
        visit();
      } catch (ValueError& error) {
        error.within(index);
        throw;
      }
      more = advance(item, ']');
    }
  }
  // Moves into the object at the cursor, to the value of its first member of that name. Stays put if there is none.
  bool seek(std::string_view name);

  using Mark = const std::uint32_t*;
  Mark mark() const { return token_; }
  void rewind(Mark to) { token_ = to; }

 private:
  struct Index;

  char peek() const { return token_ < lastToken_ ? json_[*token_] : '\0'; }
  // These two return whether there is a member or an item to read. `value` is skipped if the cursor is still on it.
  bool enter(Type container);
  bool advance(Mark value, char closer);
  std::string_view takeKey();
  std::string_view takeToken();
  std::string_view takeString();
  std::string_view takeLiteral();
  void expect(Type wanted);
  Tree treeAtDepth(std::size_t depth, Origin start);
  [[noreturn]] void failSyntax(std::string_view cause);

  std::unique_ptr<Index> index_;
  std::string_view json_;
  Mark token_ = nullptr;
  Mark lastToken_ = nullptr;
  Origin counted_;  // the line of json_[countedTo_]
  std::size_t countedTo_ = 0;
};

}  // namespace ksched::doc
