#pragma once

#include <cstddef>
#include <string_view>

#include "base/text.h"

namespace ksched {

// Takes the tokens of a small language off the front of a text. White space may stand between them.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  bool take(std::string_view token) {
    skipSpace();
    if (!rest_.starts_with(token)) return false;
    cut(token.size());
    return true;
  }

  // The longest run of these letters, which may be empty.
  std::string_view takeRunOf(std::string_view letters) {
    skipSpace();
    return cut(rest_.find_first_not_of(letters));
  }

  // All that comes before `mark`, white space included.
  std::string_view takeUntil(char mark) { return cut(rest_.find(mark)); }

  bool atEnd() {
    skipSpace();
    return rest_.empty();
  }

  std::string_view rest() const { return rest_; }

 private:
  void skipSpace() { cut(rest_.find_first_not_of(kWhiteSpace)); }

  std::string_view cut(std::size_t length) {
    const std::string_view front = rest_.substr(0, length);
    rest_.remove_prefix(front.size());
    return front;
  }

  std::string_view rest_;
};

}  // namespace ksched
